package io.hivesync.hive.schema;

import io.hivesync.columns.Comments;
import io.hivesync.hive.jdbc.ExpectedSql;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AlterSqlTest {
    private static final Column ID = Column.of(1, "id", ColumnType.INT);
    private static final MirrorLayout BEFORE =
            MirrorLayout.of(List.of(TableDefinition.of(List.of(ID, Column.of(2, "n", ColumnType.INT)), List.of(0))));

    /** A version of Hive whose section is empty in the expected file needs a rebuild. */
    private static void check(String name, Column... columns) throws Exception {
        TableDefinition next =
                new TableDefinition(BEFORE.table().version() + 1, List.of(columns), List.of(0), false, "");
        ColumnChanges changes = new ColumnChanges(BEFORE, BEFORE.following(List.of(next)));
        ExpectedSql.check(name, hive -> {
            if (changes.workIn(hive.session.dialect())) {
                List<List<MirrorLayout.Slot>> steps = new ArrayList<>(changes.steps());
                if (!changes.needsFilling()) {
                    steps.remove(changes.filling());
                }
                for (int step = 1; step < steps.size(); step++) {
                    Optional<String> clause = ColumnEditor.clause(steps.get(step - 1), steps.get(step), Comments.EXACT);
                    if (clause.isPresent()) {
                        hive.session.write("ALTER TABLE t " + clause.get());
                    }
                }
            }
        });
    }

    @Test
    void everyHiveAddsAColumnWithAHostileNameAndComment() throws Exception {
        check(
                "alter-add",
                ID,
                Column.of(2, "n", ColumnType.INT),
                new Column(3, ExpectedSql.HOSTILE, ColumnType.TEXT, 0, 0, ExpectedSql.HOSTILE, null));
    }

    @Test
    void onlyHiveFourRenamesWidensAndFillsInPlace() throws Exception {
        check(
                "alter-change",
                ID,
                Column.of(2, "count", ColumnType.BIGINT),
                new Column(3, "state", ColumnType.TEXT, 0, 0, "", "new"));
    }
}
