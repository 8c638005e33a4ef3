package io.hivesync.hive.schema;

import io.hivesync.hive.jdbc.ExpectedSql;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.types.Comments;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import java.util.List;
import java.util.stream.Stream;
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
        List<String> present =
                BEFORE.slots().stream().map(MirrorLayout.Slot::name).toList();
        ExpectedSql.check(name, hive -> {
            if (changes.suffice(hive.session.dialect())) {
                for (String clause : Stream.concat(
                                changes.adding(present, Comments.EXACT).stream(),
                                changes.changing(present, Comments.EXACT).stream())
                        .toList()) {
                    hive.session.write("ALTER TABLE t " + clause);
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
