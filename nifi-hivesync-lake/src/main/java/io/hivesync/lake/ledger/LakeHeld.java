package io.hivesync.lake.ledger;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.TableId;
import io.hivesync.store.BatchCodec;
import io.hivesync.store.HeldBatches;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;

/** The held batches, in a table to which each call adds a file. A file goes once all of its batches are needless. */
record LakeHeld(HousekeepingTable table, BatchCodec codec) implements HeldBatches {
    static final List<Map.Entry<String, Type>> COLUMNS = List.of(
            Map.entry("table_id", Types.StringType.get()),
            Map.entry("batch", Types.LongType.get()),
            Map.entry("header", Types.StringType.get()),
            Map.entry("changes", Types.BinaryType.get()));

    /** @param id tells this row from another of the same batch */
    record Header(String id, long heapBytes, Map<String, String> attributes) {}

    /** Where an entry is. */
    record Address(String file, String id) {}

    @Override
    public void add(List<Batch> batches) throws StoreException {
        table.append(Lists.transform(batches, batch -> {
            ByteArrayOutputStream changes = new ByteArrayOutputStream();
            Header header = new Header(
                    UUID.randomUUID().toString(),
                    batch.changes().stream().mapToLong(Change::heapBytes).sum(),
                    Uncheck.get(() -> codec.encode(batch, changes)));
            return List.of(
                    batch.table().key(),
                    batch.coverage().number(),
                    Json.print(header),
                    ByteBuffer.wrap(changes.toByteArray()));
        }));
    }

    @Override
    public List<Entry> list(Map<TableId, Long> after) throws StoreException {
        Map<String, Long> bounds = byKey(after);
        List<Entry> entries = new ArrayList<>();
        table.read(state -> {
            for (RowFile file : table.files(state)) {
                file.readLive(table.schema().select("table_id", "batch", "header"), (row, position) -> {
                    if (row.get(1, Long.class) > bounds.getOrDefault(row.get(0, String.class), Long.MAX_VALUE)) {
                        Header header = headerOf(row.get(2, String.class));
                        entries.add(new Entry(
                                Uncheck.get(() -> codec.decodeHeader(header.attributes())),
                                header.heapBytes(),
                                Json.print(new Address(file.location(), header.id()))));
                    }
                });
            }
            return true;
        });
        return entries;
    }

    private static Map<String, Long> byKey(Map<TableId, Long> numbers) {
        return numbers.entrySet().stream()
                .collect(Collectors.toMap(one -> one.getKey().key(), Map.Entry::getValue, Math::min));
    }

    private static Header headerOf(String json) {
        return Uncheck.get(() -> Json.parse(json, Header.class));
    }

    @Override
    public List<Batch> read(List<Entry> entries) throws StoreException {
        List<Address> addresses = entries.stream()
                .map(entry -> Uncheck.get(() -> Json.parse(entry.address(), Address.class)))
                .toList();
        Set<Address> wanted = Set.copyOf(addresses);
        Set<String> files = addresses.stream().map(Address::file).collect(Collectors.toSet());
        Map<Address, Batch> found = new HashMap<>();
        table.read(state -> {
            for (RowFile file : Iterables.filter(table.files(state), one -> files.contains(one.location()))) {
                file.readLive(table.schema().select("header", "changes"), (row, position) -> {
                    Header header = headerOf(row.get(0, String.class));
                    Address address = new Address(file.location(), header.id());
                    if (wanted.contains(address)) {
                        byte[] changes = ByteBuffers.toByteArray(row.get(1, ByteBuffer.class));
                        found.put(address, Uncheck.get(() -> codec.decode(header.attributes(), changes)));
                    }
                });
            }
            return true;
        });
        if (found.size() < wanted.size()) {
            throw StoreException.retryable(
                    "Another writer has just committed the batches that " + table.name() + " held.");
        }
        return addresses.stream()
                .map(address -> requireNonNull(found.get(address)))
                .toList();
    }

    @Override
    public void discard(Map<TableId, Long> upTo) throws StoreException {
        Map<String, Long> bounds = byKey(upTo);
        Set<String> needless = new HashSet<>();
        table.read(state -> {
            for (RowFile file : table.files(state)) {
                AtomicBoolean needed = new AtomicBoolean();
                file.readLive(
                        table.schema().select("table_id", "batch"),
                        (row, position) -> needed.compareAndSet(
                                false, row.get(1, Long.class) > bounds.getOrDefault(row.get(0, String.class), 0L)));
                if (!needed.get()) {
                    needless.add(file.location());
                }
            }
            return true;
        });
        if (!needless.isEmpty()) {
            table.change(draft -> {
                // Another writer may have deleted some of them meanwhile.
                draft.replace(
                        table.files(draft).stream()
                                .filter(file -> needless.contains(file.location()))
                                .toList(),
                        TableDraft.Rows.NONE);
                return true;
            });
        }
    }
}
