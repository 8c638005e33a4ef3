package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rows that someone inserts into a mirror, and that the source then gets too. */
@ExtendWith(LocalStack.class)
class HandRowsIT {
    private static final String FOREIGN_SEQUENCE = "'0fffffffffff-000000000001-0000000000000001'";

    private final MySqlServer source;
    private final HiveServer hive;

    HandRowsIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    @ParameterizedTest
    @EnumSource(WritePath.class)
    void theSourcesRowTakesTheirPlaceWhateverTheirSequence(WritePath path) throws Exception {
        MadeUpTable table =
                new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT), Column.of(2, "v", ColumnType.TEXT));
        BatchApplier sink = table.newSink(Sinks.warehouse(hive, path));
        MadeUpTable.apply(sink, table.write(Row.of(0, "source")));
        table.hive("INSERT INTO t (id, v, `_hs_seq`) VALUES (1, 'hand', NULL), (2, 'hand', 'mine'), (3, 'hand', "
                + FOREIGN_SEQUENCE + "), (4, 'hand', NULL), (5, 'hand', NULL)");
        MadeUpTable.apply(
                sink,
                table.write(Row.of(1, "source"), Row.of(2, "source"), Row.of(3, "source")),
                table.delete(Row.of(4, "")));

        assertThat(table.hive("SELECT id, v FROM t"))
                .containsExactlyInAnyOrder("0\tsource", "1\tsource", "2\tsource", "3\tsource", "5\thand");
        assertThat(table.warnings).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(WritePath.class)
    @LongTest
    void soItDoesInEveryKindOfMirror(WritePath path) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, path)) {
            mirror.rules("""
                    - {table: '(parted|dated)', partition: v as p}
                    - {table: 's_\\d', target-table: s, shards: true}
                    """);
            mirror.run("""
                    CREATE TABLE plain (id INT PRIMARY KEY, v INT); CREATE TABLE parted LIKE plain; CREATE TABLE s_1 LIKE plain; CREATE TABLE s_2 LIKE plain;
                    CREATE TABLE dated (id DATE PRIMARY KEY, v INT); CREATE TABLE bytes (id VARBINARY(9) PRIMARY KEY, v INT);
                    CREATE TABLE bag (v INT); INSERT INTO bag VALUES (1); INSERT INTO s_2 VALUES (1, 7)""");
            String origin = "'" + source.address() + "/" + mirror.database + ".s_1'";
            // Hive 3 cannot vectorize the NULL of a map column that an INSERT leaves out.
            mirror.hive("""
                    SET hive.vectorized.execution.enabled=false;
                    INSERT INTO plain (id, v) VALUES (1, 0);
                    INSERT INTO parted PARTITION (p = '0') (id, v) VALUES (1, 0), (2, 0);
                    INSERT INTO dated PARTITION (p = '0') (id, v) VALUES ('2024-01-01', 0), ('2024-01-02', 0);
                    INSERT INTO bytes (id, v, `_hs_key`, `_hs_seq`) VALUES ('a', 0, 'mine', 'mine');
                    INSERT INTO s (id, v, `_hs_source`) VALUES (2, 0, NULL), (3, 0, %1$s), (4, 0, %1$s);
                    INSERT INTO bag (v, `_hs_key`) SELECT 0, `_hs_key` FROM bag""".formatted(origin));

            mirror.run("""
                    INSERT INTO plain VALUES (1, 1); INSERT INTO parted VALUES (1, 1), (2, 0); INSERT INTO dated VALUES ('2024-01-01', 1);
                    INSERT INTO bytes VALUES ('a', 1); INSERT INTO s_1 VALUES (1, 1), (2, 1), (3, 1); DELETE FROM bag""");
            mirror.run("INSERT INTO dated VALUES ('2024-01-02', 2)");

            assertThat(mirror.hive("SELECT id, v FROM plain")).containsExactly("1\t1");
            assertThat(mirror.hive("SELECT id, v, p FROM parted")).containsExactlyInAnyOrder("1\t1\t1", "2\t0\t0");
            assertThat(mirror.hive("SELECT v FROM dated")).containsExactlyInAnyOrder("1", "2");
            assertThat(mirror.hive("SELECT v FROM bytes")).containsExactly("1");
            assertThat(mirror.hive("SELECT id, v FROM s"))
                    .containsExactlyInAnyOrder("1\t7", "1\t1", "2\t1", "3\t1", "4\t0");
            assertThat(mirror.hive("SELECT v FROM bag")).containsExactly("0");

            mirror.run("TRUNCATE s_1; TRUNCATE bag");
            assertThat(mirror.hive("SELECT id, v FROM s")).containsExactly("1\t7");
            assertThat(mirror.hive("SELECT v FROM bag")).isEmpty();
        }
    }
}
