package io.hivesync.order;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Naming;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A source table with a random history of rows, columns and names, and a capture of it that copies, repairs, crashes and loses batches. The batches come
 * from the real {@link BatchChain}; the expected rows come from plain lists.
 */
final class RandomHistory {
    private static final long EPOCH = 7;
    private static final int KEYS = 6;

    final List<Batch> batches = new ArrayList<>();

    private final Random random;
    private final List<List<Edit>> binlog = new ArrayList<>();
    private final List<Row> rows = new ArrayList<>();

    private TableName name;
    private TableDefinition definition;
    private BatchChain chain;
    private long number;
    private int read;
    private int cursor;
    private boolean copyWanted;
    private final Map<TableId, Long> repairAfter = new HashMap<>();
    private Deque<Row> snapshot = new ArrayDeque<>();
    private Stored stored;
    private final Set<Object> drifted = new HashSet<>();
    private final Set<Object> inRepair = new HashSet<>();
    private int readBeforeRepair;

    /** With a definition it is an ALTER, with a name a RENAME, and with nothing at all a TRUNCATE. */
    private record Edit(Row before, Row after, TableDefinition altered, TableName renamed) {
        Edit(Row before, Row after) {
            this(before, after, null, null);
        }
    }

    private record Stored(
            TableId id,
            TableDefinition definition,
            BatchChain.State chain,
            long number,
            int read,
            int cursor,
            boolean copyWanted) {}

    private static final class Crash extends Exception {
        private static final long serialVersionUID = 1;
    }

    RandomHistory(Random random, String database) {
        this(random, database, Target.mirror(new TableName(database, "t0")));
    }

    RandomHistory(Random random, String database, Target target) {
        this.random = random;
        List<Column> columns = List.of(Column.of(1, "id", ColumnType.INT), Column.of(2, "value", ColumnType.INT));
        definition = TableDefinition.of(columns, random.nextBoolean() ? List.of(0) : List.of());
        name = new TableName(database, "t0");
        chain = BatchChain.ofEmpty(
                new TableId("source", new Naming(name, target, new Sequence(EPOCH, 0, 0)), new Sequence(EPOCH, 0, 0)),
                definition);
        store();
        for (int step = random.nextInt(80); step > 0; step--) {
            attempt(true);
        }
        while (read < binlog.size() || needsCopy() || chain.isCopying() || !drifted.isEmpty()) {
            attempt(false);
        }
        batches.add(heartbeat());
    }

    TableId id() {
        return chain.id();
    }

    TableName name() {
        return name;
    }

    TableDefinition definition() {
        return definition;
    }

    List<Row> expectedRows() {
        return rows;
    }

    Batch heartbeat() {
        chain.announce();
        return chain.drain(++number, 0).orElseThrow();
    }

    private void attempt(boolean sourceIsActive) {
        try {
            int choice = random.nextInt(sourceIsActive ? 20 : 10);
            if (choice < 4 && read < binlog.size()) {
                readTransaction();
            } else if (choice < 6 && !drifted.isEmpty()) {
                repairStep();
            } else if (choice < 8) {
                copyStep();
            } else if (choice < 10) {
                flush();
            } else if (choice == 18 && definition.hasKey()) {
                drift();
            } else if (choice < 19) {
                commit();
            } else {
                edit();
                repairAfter.put(chain.id(), ++number);
            }
        } catch (Crash e) {
            chain = new BatchChain(stored.id(), stored.definition(), stored.chain());
            number = (stored.number() / 1000 + 1) * 1000;
            read = stored.read();
            cursor = stored.cursor();
            copyWanted = stored.copyWanted() || (chain.isCopying() && !definition.hasKey());
            snapshot = null;
            readBeforeRepair = binlog.size();
            store();
        }
    }

    private void commit() {
        List<Edit> transaction = new ArrayList<>();
        int kind = random.nextInt(25);
        if (kind == 0) {
            rows.clear();
            transaction.add(new Edit(null, null));
        } else if (kind < 3 && !chain.id().target().shards()) {
            name = new TableName(name.database(), "t" + random.nextInt(3));
            transaction.add(new Edit(null, null, null, name));
        } else if (kind < 7) {
            alter();
            transaction.add(new Edit(null, null, definition, null));
        } else {
            for (int count = 1 + random.nextInt(4); count > 0; count--) {
                transaction.add(edit());
            }
        }
        binlog.add(transaction);
    }

    /** Adds, drops or widens a column after the first. */
    private void alter() {
        List<Column> columns = new ArrayList<>(definition.columns());
        int place = 1 + random.nextInt(columns.size());
        int version = definition.version() + 1;
        Consumer<List<Object>> rewrite;
        if (place == columns.size() || random.nextBoolean()) {
            Integer initial = random.nextBoolean() ? null : 1;
            columns.add(
                    place,
                    new Column(version + 1, "c" + version, ColumnType.INT, 0, 0, "", Objects.toString(initial, null)));
            rewrite = values -> values.add(place, initial);
        } else if (definition.hasKey() && random.nextBoolean()) {
            columns.remove(place);
            rewrite = values -> values.remove(place);
        } else {
            Column old = columns.get(place);
            columns.set(place, new Column(old.id(), "c" + version, ColumnType.BIGINT, 0, 0, "", old.initial()));
            rewrite =
                    values -> values.set(place, values.get(place) instanceof Number number ? number.longValue() : null);
        }
        definition = new TableDefinition(version, columns, definition.key(), false, "");
        rows.replaceAll(row -> {
            List<Object> values = new ArrayList<>(row.values());
            rewrite.accept(values);
            return Row.of(values.toArray());
        });
    }

    private Object value(Column column) {
        int value = random.nextInt(!definition.hasKey() ? 2 : column.id() == 1 ? KEYS : 1000);
        return column.type() == ColumnType.INT ? (Object) value : (Object) (long) value;
    }

    private Edit edit() {
        Row after = Row.of(definition.columns().stream().map(this::value).toArray());
        Row before = rows.isEmpty() || random.nextBoolean() ? null : rows.get(random.nextInt(rows.size()));
        for (Row row : rows) {
            if (definition.hasKey() && row.get(0).equals(after.get(0))) {
                before = row;
            }
        }
        rows.remove(before);
        if (before != null && random.nextInt(3) == 0) {
            return new Edit(before, null);
        }
        rows.add(after);
        return new Edit(before, after);
    }

    private void readTransaction() throws Crash {
        Sequence transaction = new Sequence(EPOCH, read + 1, 0);
        for (Edit edit : binlog.get(read)) {
            if (edit.renamed() != null) {
                chain.rename(new Naming(edit.renamed(), transaction));
                break;
            } else if (edit.altered() != null) {
                flush();
                assertThat(edit.altered().canFollow(chain.definition())).isTrue();
                chain.reshape(edit.altered());
                // A snapshot of the old shape is of no more use.
                snapshot = null;
                copyWanted |= chain.isCopying() && !definition.hasKey();
                break;
            } else if (edit.before() == null && edit.after() == null) {
                flush();
                chain.truncate(transaction);
                break;
            } else if (edit.before() == null) {
                chain.insert(transaction, edit.after());
            } else if (edit.after() == null) {
                chain.delete(transaction, edit.before());
            } else {
                chain.update(transaction, edit.before(), edit.after());
            }
            if (random.nextInt(4) == 0) {
                flush();
            }
        }
        read++;
    }

    private void catchUp() throws Crash {
        while (read < binlog.size()) {
            readTransaction();
        }
    }

    private boolean needsCopy() {
        return copyWanted
                || repairAfter.getOrDefault(chain.id(), 0L) > chain.state().copiedAfter();
    }

    private void copyStep() throws Crash {
        if (chain.isCopying() && (definition.hasKey() || snapshot != null)) {
            copyChunk();
        } else if (needsCopy()) {
            catchUp();
            flush();
            Sequence transaction = new Sequence(EPOCH, read, 0);
            chain = chain.id().target().shards()
                    ? BatchChain.ofCopied(
                            new TableId("source", chain.state().naming(), chain.nextCopy(transaction)), definition)
                    : chain.copyAgain(transaction, number);

            copyWanted = false;
            cursor = -1;
            List<Row> unordered = new ArrayList<>(rows);
            Collections.shuffle(unordered, random);
            snapshot = new ArrayDeque<>(unordered);
            flush();
            chain.announce();
        }
    }

    /** A change that the binlog does not hold, and whose keys are known. */
    private void drift() {
        Edit edit = edit();
        Stream.of(edit.before(), edit.after()).filter(Objects::nonNull).forEach(row -> {
            drifted.add(row.get(0));
            inRepair.remove(row.get(0));
        });
        readBeforeRepair = binlog.size();
    }

    private void repairStep() throws Crash {
        if (!chain.isRepairing()) {
            if (read >= readBeforeRepair) {
                chain.beginRepair(new Sequence(EPOCH, read, 0));
                inRepair.clear();
                inRepair.addAll(drifted);
                flush();
            }
            return;
        }
        boolean sameShape = chain.definition().equals(definition);
        catchUp();
        if (sameShape && chain.isRepairing()) {
            for (Object key : inRepair) {
                rows.stream()
                        .filter(row -> key.equals(row.get(0)))
                        .findFirst()
                        .ifPresentOrElse(
                                row -> chain.repaired(Operation.UPDATE, row),
                                () -> chain.repaired(Operation.DELETE, RowKey.parse(definition, key + ":")));
            }
            chain.endRepair();
            flush();
            drifted.removeAll(inRepair);
        }
        chain.endRepair();
    }

    private void copyChunk() throws Crash {
        List<Row> chunk = definition.hasKey()
                ? rows.stream()
                        .filter(row -> (int) row.get(0) > cursor)
                        .sorted(Comparator.comparing(row -> (int) row.get(0)))
                        .limit(2)
                        .toList()
                : snapshot.stream().limit(2).toList();
        catchUp();
        if (!chain.isCopying() || (snapshot == null && !definition.hasKey())) {
            return;
        }
        for (Row row : chunk) {
            chain.copied(row);
            cursor = (int) row.get(0);
            if (!definition.hasKey()) {
                snapshot.removeFirst();
            }
        }
        if (chunk.size() < 2) {
            chain.endCopy();
        }
    }

    private void flush() throws Crash {
        Optional<Batch> batch = chain.drain(++number, 0);
        if (batch.isPresent() && random.nextInt(40) == 0) {
            // Only a later batch shows that one was lost.
            repairAfter.put(chain.id(), number);
            batches.add(heartbeat());
        } else {
            batch.ifPresent(batches::add);
        }
        if (random.nextInt(10) == 0) {
            throw new Crash();
        }
        store();
    }

    private void store() {
        stored = new Stored(chain.id(), chain.definition(), chain.state(), number, read, cursor, copyWanted);
    }
}
