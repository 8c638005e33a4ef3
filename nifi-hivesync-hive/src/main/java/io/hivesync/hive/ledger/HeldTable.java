package io.hivesync.hive.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.FluentIterable;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.KeySearch;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableReader;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.BatchCodec;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;

/**
 * The housekeeping table of held batches, which is made when the first is held. A batch is two values, each in Base64 and cut into
 * rows. Its header is found under its table's id, and names the item under which its changes are found.
 */
public final class HeldTable implements HeldBatches {
    private static final List<String> COLUMNS = List.of("table_id", "batch", "item", "piece", "body");
    private static final int BATCH = COLUMNS.indexOf("batch");
    private static final int ITEM = COLUMNS.indexOf("item");
    private static final int PIECE = COLUMNS.indexOf("piece");
    private static final int BODY = COLUMNS.indexOf("body");
    // A direct read takes 10,000 rows at a time. The length is a multiple of three, so that Base64 adds no padding.
    private static final int PIECE_BYTES = 1536;
    private static final int TERMS_PER_STATEMENT = 200;

    /** @param changes the item of the changes */
    record Header(String changes, long heapBytes, Map<String, String> attributes) {}

    private final HiveSession hive;
    private final SinkSettings settings;
    private final HiveName name;
    private final Compactions compactions;
    private final Fallback fallback;
    private volatile int longestLiteral;
    private volatile boolean exists;

    public HeldTable(HiveSession hive, SinkSettings settings, Compactions compactions, Fallback fallback) {
        this.hive = hive;
        this.settings = settings;
        this.name = HeldBatches.nameIn(settings.housekeeping());
        this.compactions = compactions;
        this.fallback = fallback;
    }

    private BatchCodec codec() {
        return requireNonNull(settings.codec());
    }

    @Override
    public void add(List<Batch> batches) throws StoreException {
        if (longestLiteral == 0) {
            hive.ddl().createHousekeepingTable(name, COLUMNS);
            longestLiteral = hive.longestLiteral();
        }
        // A header comes after its changes, since the SQL path may take several statements.
        Iterable<List<String>> rows = FluentIterable.from(batches).transformAndConcat(batch -> {
            ByteArrayOutputStream changes = new ByteArrayOutputStream();
            Header header = new Header(
                    UUID.randomUUID().toString(),
                    batch.changes().stream().mapToLong(Change::heapBytes).sum(),
                    Uncheck.get(() -> codec().encode(batch, changes)));
            return Iterables.concat(
                    rowsOf(batch, header.changes(), header.changes(), changes.toByteArray()),
                    rowsOf(
                            batch,
                            batch.table().key(),
                            header.changes(),
                            Json.print(header).getBytes(UTF_8)));
        });
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        if (warehouse == null
                || fallback.tryDirectly(name, () -> TextRows.append(warehouse, name, rows, hive::isCancelled))
                        .isEmpty()) {
            insert(rows);
        }
        compactions.wrote(name);
    }

    /** A piece is named by its value's id, the number of pieces, and its place among them. */
    private static Iterable<List<String>> rowsOf(Batch batch, String item, String id, byte[] value) {
        int count = (value.length - 1) / PIECE_BYTES + 1;
        String table = batch.table().key();
        String number = sortable(batch.coverage().number());
        return () -> IntStream.range(0, count)
                .mapToObj(place -> List.of(
                        table,
                        number,
                        item,
                        id + " " + count + " " + place,
                        Base64.getEncoder()
                                .encodeToString(Arrays.copyOfRange(
                                        value,
                                        place * PIECE_BYTES,
                                        Math.min(value.length, (place + 1) * PIECE_BYTES)))))
                .iterator();
    }

    private static String sortable(long number) {
        return HexFormat.of().toHexDigits(number);
    }

    private void insert(Iterable<List<String>> rows) throws StoreException {
        PackedRows packed = new PackedRows(longestLiteral);
        for (List<String> row : rows) {
            PackedRows.Fields fields = new PackedRows.Fields();
            row.forEach(fields::plain);
            packed.add(fields);
        }
        for (String subquery :
                packed.subqueries(HiveQl.list(COLUMNS.size(), i -> PackedRows.field(i) + " " + COLUMNS.get(i)))) {
            hive.write("INSERT INTO " + name.quoted() + " SELECT b.* FROM " + subquery + " b");
        }
    }

    @Override
    public List<Entry> list(Map<TableId, Long> after) throws StoreException {
        List<Entry> entries = new ArrayList<>();
        exists = exists || longestLiteral > 0 || hive.ddl().exists(name);
        if (!exists) {
            return entries;
        }
        List<String> tables = after.keySet().stream().map(TableId::key).toList();
        try {
            for (byte[] value :
                    values(tables, Collections.min(after.values()) + 1).values()) {
                String json = new String(value, UTF_8);
                Header header = Json.parse(json, Header.class);
                entries.add(new Entry(codec().decodeHeader(header.attributes()), header.heapBytes(), json));
            }
        } catch (IOException e) {
            throw unreadable();
        }
        return entries;
    }

    @Override
    public List<Batch> read(List<Entry> entries) throws StoreException {
        try {
            List<Header> headers = new ArrayList<>();
            for (Entry entry : entries) {
                headers.add(Json.parse(entry.address(), Header.class));
            }
            long oldest = entries.stream()
                    .mapToLong(entry -> entry.header().coverage().number())
                    .min()
                    .orElse(0);
            Map<String, byte[]> changes =
                    values(headers.stream().map(Header::changes).toList(), oldest);
            List<Batch> batches = new ArrayList<>();
            for (Header header : headers) {
                byte[] content = changes.remove(header.changes());
                if (content == null) {
                    throw StoreException.retryable(
                            "Another writer has just committed the batches that " + name + " held.");
                }
                batches.add(codec().decode(header.attributes(), content));
            }
            return batches;
        } catch (IOException e) {
            throw unreadable();
        }
    }

    private StoreException unreadable() {
        return StoreException.permanent(
                "A batch in " + name + " cannot be read. If a newer HiveSync wrote it, install that version.");
    }

    /** Returns the whole values of these items by their ids, from this batch on. */
    private Map<String, byte[]> values(List<String> items, long oldest) throws StoreException {
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        Optional<List<List<String>>> read = warehouse == null
                ? Optional.empty()
                : fallback.tryDirectly(name, () -> readFiles(warehouse, items, oldest));
        Map<String, byte[][]> pieces = new HashMap<>();
        for (List<String> row : read.isPresent() ? read.get() : select(items, oldest)) {
            String[] piece = row.get(0).split(" ", -1);
            pieces.computeIfAbsent(piece[0], id -> new byte[Integer.parseInt(piece[1])][])[Integer.parseInt(piece[2])] =
                    Base64.getDecoder().decode(row.get(1));
        }
        pieces.values().removeIf(value -> Arrays.asList(value).contains(null));
        return new HashMap<>(Maps.transformValues(pieces, Bytes::concat));
    }

    private List<List<String>> select(List<String> items, long oldest) throws StoreException {
        List<List<String>> rows = new ArrayList<>();
        for (List<String> some : Lists.partition(items, TERMS_PER_STATEMENT)) {
            rows.addAll(hive.query("SELECT piece, body FROM " + name.quoted() + " WHERE batch >= "
                    + HiveQl.literal(sortable(oldest)) + " AND item IN (" + HiveQl.list(some, HiveQl::literal) + ")"));
        }
        return rows;
    }

    private List<List<String>> readFiles(Warehouse warehouse, List<String> items, long oldest) throws IOException {
        List<List<String>> rows = new ArrayList<>();
        Object first = KeySearch.text(sortable(oldest));
        try (AcidTransaction transaction = warehouse.begin(name, TableAccess.READ, hive::isCancelled);
                TableReader reader = new TableReader(transaction, warehouse.table(name), "", List.of(ITEM, BATCH))) {
            KeySearch search =
                    new KeySearch(items.size(), List.of(ITEM), (key, part) -> KeySearch.text(items.get(key)));
            reader.read(
                    reader.find(search, group -> group.mayReach(BATCH, first)),
                    List.of(PIECE, BODY),
                    (hit, columns) -> rows.add(Stream.of(columns)
                            .map(column -> String.valueOf(Vectors.key(column, hit.position())))
                            .toList()));
            transaction.commit();
        }
        return rows;
    }

    @Override
    public void discard(Map<TableId, Long> upTo) throws StoreException {
        if (upTo.isEmpty() || !hive.ddl().exists(name)) {
            return;
        }
        Map<String, String> bounds = new HashMap<>();
        upTo.forEach((table, number) -> bounds.put(table.key(), sortable(number)));
        List<String> conditions = new ArrayList<>();
        for (List<String> oldest :
                hive.query("SELECT table_id, MIN(batch) FROM " + name.quoted() + " GROUP BY table_id")) {
            String bound = bounds.getOrDefault(oldest.get(0), "");
            if (oldest.get(1).compareTo(bound) <= 0) {
                conditions.add("(table_id = " + HiveQl.literal(oldest.get(0)) + " AND batch <= " + HiveQl.literal(bound)
                        + ")");
            }
        }
        for (List<String> some : Lists.partition(conditions, TERMS_PER_STATEMENT)) {
            hive.write("DELETE FROM " + name.quoted() + " WHERE " + String.join(" OR ", some));
            // Only a major compaction frees the space, and removes the values from the files.
            compactions.emptied(name);
        }
    }
}
