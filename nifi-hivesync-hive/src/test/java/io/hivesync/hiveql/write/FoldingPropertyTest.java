package io.hivesync.hiveql.write;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.types.FileFormat;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Change;
import io.hivesync.model.HiveName;
import io.hivesync.model.Operation;
import io.hivesync.model.Sequence;
import io.hivesync.store.MergePlan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Folded writes leave the table as the same writes do one by one. */
class FoldingPropertyTest {
    private static final TableColumn ID = new TableColumn("id", HiveType.of("int"), false);
    private static final TableColumn NAME = new TableColumn("name", HiveType.of("string"), false);
    private static final TableColumn NOTE = new TableColumn("note", HiveType.of("string"), false);
    private static final List<TableColumn> NAMED = List.of(ID, NAME);
    private static final UserTable TABLE = new UserTable(
            new HiveName("d", "t"),
            List.of(ID, NAME, NOTE),
            Set.of(),
            false,
            true,
            false,
            "",
            "",
            new FileFormat("", "", Map.of()));

    /** No statement names the note, so it shows whether a row was updated or made anew. */
    private record Stored(String name, String note) {}

    @Test
    void withoutSequencesTheLastToComeWins() {
        for (int seed = 0; seed < 1000; seed++) {
            List<RowWrite> history = history(new Random(seed), number -> null);
            Map<String, Stored> table = oldRows();
            List<RowWrite> batch = new ArrayList<>();
            for (RowWrite write : history) {
                if (!batch.isEmpty() && !new RowBatch(batch).accepts(write, Integer.MAX_VALUE)) {
                    apply(new Upsert(batch, NAMED).fold(), table);
                    batch = new ArrayList<>();
                }
                batch.add(write);
            }
            apply(new Upsert(batch, NAMED).fold(), table);

            assertThat(table).as("seed %d", seed).isEqualTo(oneByOne(history));
        }
    }

    @Test
    void withSequencesOrderAndRepeatsMakeNoDifference() {
        for (int seed = 0; seed < 1000; seed++) {
            Random random = new Random(seed);
            List<RowWrite> history = history(random, number -> new Sequence(1, number, 1));
            List<RowWrite> delivered = new ArrayList<>(history);
            history.stream().filter(write -> random.nextBoolean()).forEach(delivered::add);
            Collections.shuffle(delivered, random);
            MergePlan plan = new Upsert(delivered, NAMED).fold();
            Map<String, Stored> table = oldRows();
            apply(plan, table);

            assertThat(names(table)).as("seed %d", seed).isEqualTo(names(oneByOne(history)));
            assertThat(plan.tombstones()).as("seed %d", seed).hasSize((int) plan.rows().stream()
                    .filter(row ->
                            !table.containsKey(String.valueOf(row.change().row().get(0))))
                    .count());
        }
    }

    private interface Numbering {
        @Nullable
        Sequence of(int number);
    }

    private static List<RowWrite> history(Random random, Numbering numbering) {
        List<RowWrite> writes = new ArrayList<>();
        for (int i = 1; i <= 20; i++) {
            Value id = new Value(Value.Kind.NUMBER, String.valueOf(random.nextInt(8)));
            Value other = new Value(Value.Kind.NUMBER, String.valueOf(random.nextInt(8)));
            boolean upserts = random.nextInt(4) > 0;
            boolean deletes = !upserts || (random.nextInt(4) == 0 && !other.equals(id));
            Sequence sequence = numbering.of(i);
            writes.add(new RowWrite(
                    TABLE,
                    List.of(ID),
                    upserts ? NAMED : List.of(),
                    deletes ? List.of(List.of(other)) : List.of(),
                    upserts ? List.of(List.of(id, new Value(Value.Kind.TEXT, "v" + i))) : List.of(),
                    sequence == null ? null : new ChangeOrder(sequence, sequence)));
        }
        return writes;
    }

    private static Map<String, Stored> oldRows() {
        return new HashMap<>(Map.of("0", new Stored("old", "kept"), "1", new Stored("old", "kept")));
    }

    private static Map<String, Stored> oneByOne(List<RowWrite> history) {
        Map<String, Stored> table = oldRows();
        for (RowWrite write : history) {
            write.deletedKeys.forEach(key -> table.remove(key.get(0).text()));
            write.rows.forEach(
                    row -> upsert(table, row.get(0).text(), row.get(1).text()));
        }
        return table;
    }

    private static void apply(MergePlan plan, Map<String, Stored> table) {
        for (MergePlan.Shaped row : plan.rows()) {
            Change change = row.change();
            String id = String.valueOf(change.row().get(0));
            if (change.operation() == Operation.DELETE) {
                table.remove(id);
            } else {
                upsert(table, id, String.valueOf(change.row().get(1)));
            }
        }
    }

    private static void upsert(Map<String, Stored> table, String id, String name) {
        table.merge(id, new Stored(name, ""), (old, fresh) -> new Stored(name, old.note()));
    }

    private static Map<String, String> names(Map<String, Stored> table) {
        Map<String, String> names = new HashMap<>();
        table.forEach((id, row) -> names.put(id, row.name()));
        return names;
    }
}
