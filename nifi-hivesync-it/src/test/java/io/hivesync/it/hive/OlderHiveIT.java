package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.it.destination.TablesViewIT;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Loopback;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Lifetime;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sink on Hive 3.1 and 2.3. */
@LongTest
@Isolated
class OlderHiveIT {
    @ParameterizedTest
    @EnumSource(names = {"THREE", "TWO"})
    void createsMergesAddsRenamesAndRetypes(HiveLine line) throws Exception {
        Path folder = LocalStack.folder("hive-" + line);
        Stack stack = new Stack(folder, Lifetime.THIS_JVM);
        stack.purge();
        stack.choose(line);
        stack.chooseUnusualJvms();
        try {
            stack.hive().start();

            try (Connection connection = stack.hive().connect()) {
                assertThat(connection.getMetaData().getDatabaseProductVersion()).isEqualTo(line.version());
            }
            Loopback.assertListensOnlyThere(stack.hive().port());
            Loopback.assertListensOnlyThere(stack.hive().metastorePort());
            assertThatThrownBy(() -> stack.choose(HiveLine.FOUR)).hasMessageContaining("down --purge");
            follow(stack.hive(), line);
            copyAndDrop(stack.hive());
            ExistingTablesIT.adoptWithNoSource(stack.hive());
            TablesViewIT.keepLedgerWithNoTransactions(stack.hive());
        } finally {
            stack.hive().stop();
        }
    }

    private static void follow(HiveServer hive, HiveLine line) throws Exception {
        Column id = Column.of(1, "id", ColumnType.INT);
        Column at = Column.of(3, "at", ColumnType.DATETIME);
        Column note = Column.of(4, "note", ColumnType.TEXT);
        MadeUpTable table = new MadeUpTable(hive, id, Column.of(2, "word", ColumnType.TEXT), at);
        BatchApplier sink = table.newSink();
        String inClockChange = "2024-03-10 02:30:00";
        String early = "1960-01-01 00:00:00.0005";

        MadeUpTable.apply(
                sink, table.write(Row.of(1, "中", inClockChange), Row.of(2, "two", early), Row.of(3, "three", null)));
        MadeUpTable.apply(
                sink,
                table.delete(Row.of(3, "three", null)),
                table.alter(id, Column.of(2, "word", ColumnType.TEXT), at, note),
                table.write(Row.of(2, "2", early, "n")));
        assertThat(table.wasRebuilt()).isFalse();
        MadeUpTable.apply(
                sink,
                table.alter(
                        Column.of(1, "id", ColumnType.BIGINT),
                        Column.of(2, "label", ColumnType.TEXT),
                        at,
                        note,
                        MadeUpTable.added(5, "n", ColumnType.INT, "7")),
                table.write(Row.of(5_000_000_000L, "big", null, null, 8)),
                table.rename("u"));

        assertThat(table.hive("SELECT id, label, COALESCE(CAST(`at` AS STRING), `_hs_rescued`['at']), note, n FROM u"))
                .as("Hive %s", line)
                .containsExactlyInAnyOrder(
                        "1\t中\t" + inClockChange + "\tNULL\t7",
                        "2\t2\t" + early + "\tn\t7",
                        "5000000000\tbig\tNULL\tNULL\t8");
    }

    private static void copyAndDrop(HiveServer hive) throws Exception {
        Column id = Column.of(1, "id", ColumnType.INT);
        Column day = Column.of(2, "day", ColumnType.DATE);
        Column ssn = Column.of(3, "ssn", ColumnType.TEXT);
        MadeUpTable table = new MadeUpTable(hive, id, day, ssn);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, null, "a"), Row.of(2, null, "b")));
        table.hive("ALTER TABLE t SET TBLPROPERTIES ('team'='sales')");
        String select = "SELECT id, COALESCE(CONCAT(`day`, ''), `_hs_rescued`['day']) FROM t";

        MadeUpTable.apply(
                sink, table.copy(List.of(id, day, ssn), Row.of(2, "1500-01-01", "c"), Row.of(3, "0000-00-00", "d")));
        assertThat(table.hive(select)).containsExactlyInAnyOrder("2\t1500-01-01", "3\t0000-00-00");
        assertThat(table.statements).noneMatch(sql -> sql.contains("`t` RENAME"));

        MadeUpTable.apply(sink, table.alter(id, day));
        assertThat(table.hive("SELECT `_hs_dropped_ssn_3` FROM t")).containsExactly("NULL", "NULL");
        assertThat(table.hive(select)).containsExactlyInAnyOrder("2\t1500-01-01", "3\t0000-00-00");
        assertThat(table.archived("id, ssn")).containsExactlyInAnyOrder("2\tc", "3\td");

        MadeUpTable.apply(sink, table.copy(List.of(id, day, Column.of(3, "n", ColumnType.INT)), Row.of(4, null, 4)));
        assertThat(table.hive("SELECT id, n FROM t")).containsExactly("4\t4");
        assertThat(table.hive("SHOW TBLPROPERTIES t")).contains("team\tsales");
    }
}
