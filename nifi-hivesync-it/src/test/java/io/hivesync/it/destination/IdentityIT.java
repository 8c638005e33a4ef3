package io.hivesync.it.destination;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.schema.MaterializedViews;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.hive.Site;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.store.StoreException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A mirror stays the same Hive table through DDL and new copies, and its readers get only true answers meanwhile. */
@ExtendWith(LocalStack.class)
class IdentityIT {
    private static final Column ID = Column.of(1, "id", ColumnType.INT);
    private static final Column WORD = Column.of(2, "word", ColumnType.TEXT);

    private final HiveServer hive;

    IdentityIT(HiveServer hive) {
        this.hive = hive;
    }

    /** Repeats a query until it is closed. */
    private final class Reader implements AutoCloseable {
        final List<String> answers = new CopyOnWriteArrayList<>();
        final List<String> failures = new CopyOnWriteArrayList<>();
        private final AtomicBoolean closed = new AtomicBoolean();
        private final FutureTask<Void> polling;

        Reader(String query) {
            polling = new FutureTask<>(() -> {
                try (Connection connection = hive.connect();
                        Statement statement = connection.createStatement()) {
                    while (!closed.get()) {
                        ask(statement, query);
                    }
                }
                return null;
            });
            new Thread(polling).start();
        }

        private void ask(Statement statement, String query) {
            try (ResultSet rows = statement.executeQuery(query)) {
                List<String> values = new ArrayList<>();
                while (rows.next()) {
                    values.add(rows.getString(1));
                }
                answers.add(values.stream().sorted().collect(joining(",")));
            } catch (SQLException e) {
                failures.add(e.getMessage());
            }
        }

        @Override
        public void close() throws ExecutionException, InterruptedException {
            closed.set(true);
            polling.get();
        }
    }

    @Test
    void anOnlineSchemaChangeKeepsTheTableAndLeavesOnlyTheDroppedValuesBehind(MySqlServer source) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, Mirror.USUAL_PATH)) {
            mirror.run("CREATE TABLE t (id INT PRIMARY KEY, n INT, ssn TEXT, code TEXT, price DECIMAL(5,1));"
                    + " INSERT INTO t VALUES (1, 10, 'a', '7', 1.5), (2, 100, 'b', '8', 2.5)");
            mirror.hive("ALTER TABLE t SET TBLPROPERTIES ('team'='sales'); GRANT SELECT ON TABLE t TO ROLE public;"
                    + " CREATE MATERIALIZED VIEW total AS SELECT id, SUM(n) n FROM t GROUP BY id");
            Reader reader = new Reader("SELECT CONCAT(id, ':', n, ':', code) FROM " + mirror.database + ".t");
            try (reader) {
                mirror.run("ALTER TABLE t ADD COLUMN tier INT DEFAULT 3 AFTER id");
                mirror.run(
                        "CREATE TABLE _t_gho (id BIGINT PRIMARY KEY, tier INT, note TEXT, n INT, code INT, price DECIMAL(9,2));"
                                + " INSERT INTO _t_gho VALUES (1, 3, 'x', 10, 7, 1.5), (3, 3, 'y', 300, 9, 2.5);"
                                + " RENAME TABLE t TO _t_del, _t_gho TO t; DROP TABLE _t_del");
            }
            // The strict site lets no session alter a table beside its readers, and fails a query that meets the lock.
            boolean strict = hive.site() == Site.STRICT;
            assertThat(reader.failures).allMatch(failure -> strict && failure.contains("existing exclusive lock"));
            assertThat(Set.copyOf(reader.answers)).containsExactlyInAnyOrder("1:10:7,2:100:8", "1:10:7,3:300:9");
            assertThat(reader.answers).isSorted();
            mirror.run("INSERT INTO t VALUES (4, 1, 'z', 4, 4, 4)");
            assertThat(mirror.hive("SELECT id, SUM(n) FROM t GROUP BY id"))
                    .containsExactlyInAnyOrder("1\t10", "3\t300", "4\t4");
            assertThat(mirror.hive("SHOW TBLPROPERTIES t")).contains("team\tsales");
            assertThat(mirror.hive("SHOW GRANT ROLE public ON TABLE t"))
                    .singleElement()
                    .asString()
                    .contains("SELECT");
            assertThat(mirror.hive("SELECT * FROM t WHERE id = 1"))
                    .singleElement()
                    .asString()
                    .startsWith("1\t10\tNULL\tNULL\t1.50\t");
            mirror.hive("DROP MATERIALIZED VIEW total");
            mirror.assertEqual();
            List<String> left =
                    hive.run("SHOW TABLES IN " + mirror.housekeeping() + " LIKE '%" + mirror.database + "%'");
            assertThat(left).singleElement().asString().startsWith("dropped_");
            assertThat(hive.run("SELECT id, ssn FROM " + mirror.housekeeping() + "." + left.get(0)))
                    .containsExactlyInAnyOrder("1\ta", "2\tb");
        }
    }

    @Test
    @LongTest
    void aPartitionedTableIsFilledAndCopiedInPlace(MySqlServer source) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, Mirror.USUAL_PATH)) {
            mirror.rules("{table: t, partition: [land]}");
            mirror.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, land VARCHAR(9), old INT); INSERT INTO t VALUES (1, 'de', 1), (2, 'fr', 2)");
            mirror.hive("CREATE MATERIALIZED VIEW ids AS SELECT id FROM t WHERE id > 100");
            mirror.run("ALTER TABLE t ADD COLUMN tier INT DEFAULT 3 FIRST, DROP COLUMN old");
            assertThat(mirror.hive("SELECT tier, `_hs_dropped_old_3` FROM t")).containsExactly("3\tNULL", "3\tNULL");
            mirror.run("CREATE TABLE _t_gho LIKE t; INSERT INTO _t_gho VALUES (4, 1, 'it'), (4, 3, 'de');"
                    + " RENAME TABLE t TO _t_del, _t_gho TO t; DROP TABLE _t_del");
            mirror.run("UPDATE t SET land = 'fr' WHERE id = 1");
            assertThat(mirror.hive("SELECT id, land, tier FROM t")).containsExactlyInAnyOrder("1\tfr\t4", "3\tde\t4");
            mirror.run("CREATE TABLE _t_gho LIKE t; RENAME TABLE t TO _t_del, _t_gho TO t; DROP TABLE _t_del");
            assertThat(mirror.hive("SELECT id FROM t")).isEmpty();
        }
    }

    @Test
    void aMirrorShowsNeitherHalfACopyNorChangesOnTopOfOneThatTheBinlogLacks(MySqlServer source) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, Mirror.USUAL_PATH)) {
            mirror.probe.run(
                    "CREATE TABLE t (id INT PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2; INSERT INTO t VALUES (1), (2)");
            mirror.probe.catchUp();
            mirror.probe.run("ALTER TABLE t TRUNCATE PARTITION p0; INSERT INTO t VALUES (4)");
            mirror.probe.catchUp();
            List<String> seen = new ArrayList<>();
            for (Batch batch : mirror.probe.batches) {
                assertThat(mirror.apply(List.of(batch))).isEmpty();
                String state = hive.run("SELECT state FROM " + mirror.housekeeping() + ".`tables`")
                        .get(0);
                seen.add(state
                        + (mirror.hive("SHOW TABLES").contains("t")
                                ? mirror.hive("SELECT id FROM t").stream()
                                        .sorted()
                                        .toList()
                                : ""));
            }
            assertThat(seen)
                    .isSubsetOf("copying", "streaming[1, 2]", "stale[1, 2]", "copying[1, 2]", "streaming[1, 4]")
                    .contains("streaming[1, 2]", "stale[1, 2]")
                    .endsWith("streaming[1, 4]");
        }
    }

    @Test
    @LongTest
    void aCopyThatIsCutOffAtAnyStepIsPutInByTheNextWriter() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD, Column.of(3, "ssn", ColumnType.TEXT));
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one", "s")));
        Batch late = table.write(Row.of(9, "late", "s"));
        Batch copy = table.copy(List.of(ID, Column.of(2, "n", ColumnType.INT), WORD.withId(3)), Row.of(2, 20, "two"));
        for (String step : List.of(
                "ALTER TABLE `ledger.* SET .*install.with.*",
                "ALTER TABLE .*draft.* RENAME .*",
                "MERGE INTO .* row_group .*",
                "ALTER TABLE `made.* SET .*hivesync.layout.*",
                "ALTER TABLE .* REPLACE COLUMNS .*`n` INT.*",
                "DROP TABLE IF EXISTS `ledger_made_\\d+`.`made_.*",
                "ALTER TABLE `made.* SET TBLPROPERTIES \\('hivesync.install.with'='none'\\)")) {
            table.refuse(sql -> sql.matches(step));
            assertThat(table.newSink().apply(List.of(copy), Instant.now()))
                    .as(step)
                    .isNotEmpty();
            assertThat(table.hive("SELECT id, word FROM t"))
                    .as(step)
                    .singleElement()
                    .isIn("1\tone", "2\ttwo");
        }
        table.refuse(sql -> false);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(3, 30, "three")));
        MadeUpTable.apply(table.newSink(), late, copy);
        assertThat(table.hive("SELECT id, n, word FROM t")).containsExactlyInAnyOrder("2\t20\ttwo", "3\t30\tthree");
        assertThat(table.archived("id, ssn")).containsExactly("1\ts");
        assertThat(table.statements).noneMatch(sql -> sql.contains("`t` RENAME"));
    }

    @Test
    void aLateWriterThatInstallsTheCopyAgainLosesNoRow() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));
        Batch copy = table.copy(List.of(ID, WORD), Row.of(2, "two"));
        Batch next = table.write(Row.of(3, "three"));
        AtomicBoolean raced = new AtomicBoolean();
        table.refuse(sql -> {
            if (sql.contains("row_group") && !raced.getAndSet(true)) {
                assertThatCode(() -> MadeUpTable.apply(table.newSink(), next)).doesNotThrowAnyException();
            }
            return false;
        });
        assertThat(table.newSink().apply(List.of(copy), Instant.now()).values()).noneMatch(StoreException::isPermanent);
        assertThat(table.hive("SELECT word FROM t")).containsExactlyInAnyOrder("two", "three");
    }

    @Test
    void aSwapWaitsForAMaterializedViewToGoAndThenLetsNoQueryFindNoRows() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1, "one")));
        table.hive(
                "GRANT SELECT ON TABLE t TO ROLE public; CREATE MATERIALIZED VIEW ids AS SELECT id FROM t WHERE id > 100");
        Batch bucketed = table.bucket(2);
        assertThat(sink.apply(List.of(bucketed), Instant.now()).values())
                .singleElement()
                .satisfies(fault -> assertThat(fault).hasMessageContaining("Drop " + table.database + ".ids"));
        table.hive("DROP MATERIALIZED VIEW ids");
        Reader reader = new Reader("SELECT word FROM " + table.name());
        try (reader) {
            // A try fails where it has given way to the reader.
            for (int tries = 1; !sink.apply(List.of(bucketed), Instant.now()).isEmpty(); tries++) {
                assertThat(tries).isLessThan(10);
            }
        }
        assertThat(reader.answers).containsOnly("one");
        assertThat(table.hive("SHOW CREATE TABLE t")).anyMatch(line -> line.contains("2 BUCKETS"));
        if (Mirror.USUAL_PATH == WritePath.DIRECT) {
            assertThat(table.hive("SHOW GRANT ROLE public ON TABLE t"))
                    .singleElement()
                    .asString()
                    .contains("SELECT");
        }
    }

    @Test
    void aViewThatAnEarlierSwapLeftOnATableSetAsideIsReported() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, ID, WORD);
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1, "one")));
        table.hive("CREATE MATERIALIZED VIEW ids AS SELECT id FROM t WHERE id > 100");
        MaterializedViews views = new MaterializedViews(new HiveSession(Sinks.connections(hive), Mirror.PATIENCE));
        assertThat(views.misbound(table.housekeeping)).isEmpty();
        table.hive("ALTER TABLE t RENAME TO " + table.housekeeping + ".old_t");
        assertThat(views.misbound(table.housekeeping))
                .singleElement()
                .asString()
                .contains(table.database + ".ids is bound to");
        table.hive("DROP MATERIALIZED VIEW ids");
    }
}
