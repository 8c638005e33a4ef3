package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hive.WriteTrial;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableWriter;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.it.support.LiveMirror;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LogFlow;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.OnStrictSite;
import io.hivesync.it.support.ProbedMirror;
import io.hivesync.it.support.Sinks;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Row;
import io.hivesync.model.TableName;
import io.hivesync.order.BatchApplier;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.util.Check;
import io.hivesync.util.Digests;
import io.hivesync.verify.TableResult;
import io.hivesync.verify.Verifier;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Mirrors and change logs on a Hive that is set up as companies do it, written by a user with no special rights. */
@ExtendWith(LocalStack.class)
@OnStrictSite
class StrictSiteIT {
    private static final String PARTITIONED = "- table: days\n  partition: day(at) as dt\n";
    private static final String DAYS =
            "CREATE TABLE days (id INT PRIMARY KEY, at DATETIME); INSERT INTO days VALUES (1, '2024-01-01'), (2, '2024-01-02');";

    private static final Verifier.Settings VERIFY =
            new Verifier.Settings(Pattern.compile(".*"), 1_000_000, Mirror.PATIENCE, false);

    private final MySqlServer source;
    private final HiveServer hive;

    StrictSiteIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    @Test
    void theSiteIsStrict() throws Exception {
        hive.runAsAdministrator("CREATE DATABASE guarded; CREATE TABLE guarded.t (id INT) PARTITIONED BY (dt STRING)");
        hive.prepareHousekeeping("elsewhere");
        String warehouse = hive.fileSystems().get(0);

        assertThatThrownBy(() -> hive.run("SELECT * FROM guarded.t")).hasMessageContaining("Permission denied");
        assertThatThrownBy(() -> hive.run("SET hive.txn.xlock.write=true")).hasMessageContaining("Cannot modify");
        assertThatThrownBy(() -> hive.runAsAdministrator("SELECT * FROM guarded.t"))
                .hasMessageContaining("partition filter");

        assertThat(hive.runAsAdministrator("SHOW CREATE TABLE guarded.t"))
                .anyMatch(line -> line.contains("'" + warehouse + "/"));
        assertThat(
                        hive.run(
                                "CREATE TABLE elsewhere.t (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true'); SHOW CREATE TABLE elsewhere.t"))
                .anyMatch(line -> line.contains("'hdfs://") && !line.contains(warehouse + "/"));
    }

    @ParameterizedTest
    @EnumSource
    void mirrorsAndShardsEndEqual(WritePath path) throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, path)) {
            mirror.rules("- table: part_\\d\n  target-database: @_all\n  target-table: parts\n  shards: true");
            mirror.run("""
        CREATE TABLE keyed (id INT PRIMARY KEY, v TEXT); INSERT INTO keyed VALUES (1, '订单'), (2, 'b');
        CREATE TABLE bag (v INT); INSERT INTO bag VALUES (1), (1), (2);""");
            mirror.run("""
        UPDATE keyed SET v = 'c' WHERE id = 1; DELETE FROM keyed WHERE id = 2; DELETE FROM bag WHERE v = 1 LIMIT 1;
        ALTER TABLE keyed ADD n INT DEFAULT 7;""");
            mirror.sweep();
            mirror.assertEqual();

            mirror.run("""
        CREATE TABLE part_1 (id INT PRIMARY KEY); INSERT INTO part_1 VALUES (1), (2);
        CREATE TABLE part_2 LIKE part_1; INSERT INTO part_2 VALUES (1); DELETE FROM part_1 WHERE id = 2;""");
            assertThat(hive.run("SELECT id FROM " + mirror.database + "_all.parts"))
                    .containsExactly("1", "1");
            assertThat(hive.runAsAdministrator("SELECT state FROM " + mirror.housekeeping() + ".tables"))
                    .hasSize(4)
                    .containsOnly("streaming");
        }
    }

    @Test
    @LongTest
    void strictModeStopsNeitherTheEmptyingNorTheReadingOfAPartitionedMirror() throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive, WritePath.DIRECT, ZoneOffset.UTC)) {
            mirror.probe.rules(PARTITIONED);
            mirror.run(DAYS);
            mirror.run("TRUNCATE days; INSERT INTO days VALUES (3, '2024-01-02'); ALTER TABLE days ADD n INT");

            mirror.assertEqual();
            assertThat(mirror.verify(VERIFY, Verifier.Cursor.START).report().tables())
                    .singleElement()
                    .extracting(TableResult::result)
                    .isEqualTo(TableResult.Outcome.EQUAL);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aChangeLogAndItsViewWorkInStrictMode(WritePath path) throws Exception {
        try (LogFlow flow = new LogFlow(source, hive, path, "- mode: change-log")) {
            flow.run(DAYS);
            flow.sync();
            flow.run("DELETE FROM days WHERE id = 1; ALTER TABLE days ADD n INT");
            flow.sync();

            flow.assertViewsEqual();
            assertThat(hive.runAsAdministrator("SELECT id FROM " + flow.database + ".days_current"))
                    .containsExactly("2");
        }
    }

    @Test
    @LongTest
    void tablesAreRebuiltReplacedAndDroppedThoughTheHousekeepingDatabaseIsElsewhere() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.rules(PARTITIONED);
            mirror.run(DAYS + "CREATE TABLE _t (id INT PRIMARY KEY); INSERT INTO _t VALUES (1);"
                    + "CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, '7')");

            mirror.run("ALTER TABLE t ADD first INT DEFAULT 3 FIRST; DROP TABLE days");
            mirror.run("ALTER TABLE t MODIFY v INT");
            mirror.run("RENAME TABLE t TO _u");

            mirror.assertEqual();
            assertThat(mirror.hive("SHOW TABLES")).containsExactlyInAnyOrder("_t", "_u");
            String kept = hive.run("SHOW TABLES IN " + mirror.housekeeping()).stream()
                    .filter(table -> table.contains("_days_"))
                    .findFirst()
                    .orElseThrow();
            assertThat(hive.run("SELECT id, dt FROM " + mirror.housekeeping() + "." + kept))
                    .containsExactlyInAnyOrder("1\t2024-01-01", "2\t2024-01-02");
        }
    }

    @Test
    @LongTest
    void aMoveToAnotherFileSystemThatIsCutOffAtAnyStepIsFinished() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        String far = table.database + "_far";
        hive.prepareHousekeeping(far);
        BatchApplier sink = table.newSink();
        MadeUpTable.apply(sink, table.write(Row.of(1), Row.of(2)));
        Batch renamed = table.rename(new TableName(far, "u"));
        Set<String> cut = new HashSet<>();
        table.refuse(sql -> sql.contains("moving_")
                && sql.matches("(?s)(CREATE|INSERT|ALTER|DROP).*")
                && cut.add(sql.replaceAll("\\p{XDigit}{8,}", "")));

        int tries = 1;
        while (!sink.apply(List.of(renamed), Instant.now()).isEmpty()) {
            assertThat(tries++).isLessThanOrEqualTo(cut.size());
        }

        assertThat(tries).isGreaterThan(5);
        assertThat(hive.run("SELECT id FROM " + far + ".u")).containsExactlyInAnyOrder("1", "2");
        assertThat(table.hive("SHOW TABLES; SHOW TABLES IN " + far)).containsExactly("u");
    }

    @Test
    @LongTest
    void aManifestThatAWriteHasLeftDoesNotStopQueries() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        MadeUpTable.apply(table.newSink(null), table.write(Row.of(1)));
        table.hive(
                "CREATE TABLE plain (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true'); INSERT INTO plain VALUES (1)");

        for (String name : List.of("t", "plain")) {
            Path manifest = new Path(hive.fileSystems().get(0) + "/warehouse/" + table.database + ".db/" + name
                    + "/-tmp.delta_0000009_0000009_0000/000000_0.manifest");
            try (FSDataOutputStream out =
                    manifest.getFileSystem(new Configuration()).create(manifest)) {
                out.writeUTF("the list of the files that the write has made");
            }
        }

        assertThat(table.hive("SELECT id FROM t")).containsExactly("1");
        assertThatThrownBy(() -> new HiveSession(Sinks.connections(hive), Mirror.PATIENCE)
                        .query("SELECT id FROM " + table.database + ".plain"))
                .hasMessageContaining("plain/-tmp.delta_0000009_0000009_0000 is in it");
    }

    @Test
    void namesAndCommentsBeyondLatin1AreWrittenAsTheirCodes() throws Exception {
        try (LogFlow flow = new LogFlow(source, hive, WritePath.DIRECT, "- table: logged\n  mode: change-log")) {
            flow.run(
                    "CREATE TABLE t (id INT PRIMARY KEY COMMENT 'prix €', `šé` INT, `订单` DATE COMMENT 'order 单') COMMENT 'сток';"
                            + "CREATE TABLE logged LIKE t; INSERT INTO t VALUES (1, 2, '2024-01-01'); INSERT INTO logged SELECT * FROM t");
            flow.sync();
            for (String table : List.of("t", "logged")) {
                flow.run("ALTER TABLE %1$s ADD `имя` TEXT COMMENT 'я'; UPDATE %1$s SET `имя` = '名'".formatted(table));
            }
            flow.sync();

            for (String table : List.of("t", "logged_current")) {
                assertThat(flow.hive("SELECT `šé`, u8ba2u5355_%s, u0438u043cu044f_%s FROM %s"
                                .formatted(Digests.hex("订单", 4), Digests.hex("имя", 4), table)))
                        .containsExactly("2\t2024-01-01\t名");
            }
            assertThat(String.join("\n", flow.hive("DESCRIBE FORMATTED t; DESCRIBE logged_changes")))
                    .contains("prix €", "u5355", "u044f", "u0441")
                    .doesNotContain("?");
        }
    }

    @Test
    void verifyTriesATableAndNamesTheSettingsThatAreRefused() throws Exception {
        HiveSession session = new HiveSession(Sinks.connections(hive), Mirror.PATIENCE);
        hive.prepareHousekeeping("tried");
        hive.runAsAdministrator("CREATE DATABASE not_granted");

        List<Check> checks = WriteTrial.verify(session, "tried", Sinks.warehouse(hive, WritePath.DIRECT));

        assertThat(checks)
                .allMatch(check -> check.result() == Check.Result.PASSED)
                .extracting(Check::step)
                .containsExactly(
                        "Settings",
                        "Create a table",
                        "Write by SQL",
                        "Write directly",
                        "Alter a table",
                        "Drop a table");
        assertThat(checks.get(0).explanation()).contains("confwhitelist.append=", "hive\\.lock\\.numretries");
        assertThat(hive.run("SHOW TABLES IN tried")).isEmpty();
        assertThat(WriteTrial.verify(session, "not_granted", null))
                .last()
                .matches(check -> check.result() == Check.Result.FAILED
                        && check.explanation().contains("Grant the missing right"));
    }

    @Test
    @LongTest
    void directRoundsAddNoAlterEvents() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.rules(PARTITIONED);
            mirror.run(DAYS + "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
            // The rename that ends a first copy resets the table's write id, which the next write puts ahead again.
            mirror.run("INSERT INTO t VALUES (2); INSERT INTO days VALUES (6, '2024-01-01')");
            String events = "SELECT COUNT(*) FROM metastore.NOTIFICATION_LOG WHERE DB_NAME = '" + mirror.database
                    + "' AND EVENT_TYPE LIKE 'ALTER%'";
            List<List<String>> before = Sources.select(hive.metastoreDatabase(), events);

            for (int id = 3; id < 6; id++) {
                mirror.run("INSERT INTO t VALUES (%1$s); INSERT INTO days VALUES (%1$s, '2024-01-01')".formatted(id));
            }

            assertThat(Sources.select(hive.metastoreDatabase(), events))
                    .isEqualTo(before)
                    .isNotEqualTo(List.of(List.of("0")));
            assertThat(mirror.hive("SELECT COUNT(*) FROM t; SELECT COUNT(*) FROM days"))
                    .containsExactly("5", "6");
        }
    }

    @Test
    void directWritesReachAReplicaOfHive() throws Exception {
        try (ProbedMirror mirror = new ProbedMirror(source, hive, WritePath.DIRECT)) {
            mirror.rules(PARTITIONED);
            mirror.run(DAYS + "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
            String replica = mirror.database + "_replica";
            String replicate = "REPL DUMP %1$s; REPL LOAD %1$s INTO %2$s".formatted(mirror.database, replica);
            hive.runAsAdministrator(
                    "ALTER DATABASE " + mirror.database + " SET DBPROPERTIES ('repl.source.for'='copy');" + replicate);

            mirror.run("""
        INSERT INTO t VALUES (3); DELETE FROM t WHERE id = 1;
        INSERT INTO days VALUES (3, '2024-01-03'); DELETE FROM days WHERE id = 1;""");
            hive.runAsAdministrator(replicate);

            for (String table : List.of("t", "days")) {
                assertThat(hive.runAsAdministrator(
                                "SET hive.mapred.mode=nonstrict; SELECT id FROM " + replica + "." + table))
                        .as(table)
                        .containsExactlyInAnyOrder("2", "3");
            }
        }
    }

    @Test
    @LongTest
    void aDirectReadRegistersWithTheCleanerUntilItEnds() throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        MadeUpTable.apply(table.newSink(), table.write(Row.of(1)));
        String registered =
                "SELECT MH_TABLE FROM metastore.MIN_HISTORY_WRITE_ID WHERE MH_DATABASE = '" + table.database + "'";

        try (AcidTransaction reading =
                Sinks.warehouse(hive, WritePath.DIRECT).begin(table.name(), TableAccess.READ, () -> false)) {
            reading.snapshot(table.name());
            assertThat(Sources.select(hive.metastoreDatabase(), registered)).containsExactly(List.of("t"));
        }

        assertThat(Sources.select(hive.metastoreDatabase(), registered)).isEmpty();
    }

    @Test
    @LongTest
    void aWriteStaysVisibleThoughAYoungerTransactionTookALowerWriteId() throws Exception {
        hive.run(
                "CREATE DATABASE overtaken; CREATE TABLE overtaken.t (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
        HiveName name = new HiveName("overtaken", "t");
        Warehouse warehouse = Sinks.warehouse(hive, WritePath.DIRECT);

        try (AcidTransaction older = warehouse.begin(name, TableAccess.APPEND, () -> false);
                TableWriter writer = new TableWriter(older, warehouse.table(name))) {
            try (AcidTransaction younger = warehouse.begin(name, TableAccess.APPEND, () -> false)) {
                younger.enlist(List.of(name));
            }
            writer.insert(List.of(), List.of(1));
            writer.finish();
            older.commit();
        }
        // The metastore's housekeeping does this within seconds, unless another test has an older transaction.
        hive.metastoreDatabase().run("""
                SELECT MIN(TC_TXNID) INTO @aborted FROM TXN_COMPONENTS WHERE TC_DATABASE = 'overtaken';
                DELETE FROM TXN_TO_WRITE_ID WHERE T2W_DATABASE = 'overtaken' AND T2W_TXNID < @aborted""", "metastore");

        assertThat(hive.run("SELECT id FROM overtaken.t")).containsExactly("1");
    }

    @Test
    @LongTest
    void anErrorAdvisesAGrantOnlyWhereOneIsMissing() throws Exception {
        hive.runAsAdministrator("CREATE DATABASE foreign_owner");
        HiveSession session = new HiveSession(Sinks.connections(hive), Mirror.PATIENCE);
        session.execute("CREATE DATABASE advice");
        session.execute("CREATE TABLE advice.days (id INT) PARTITIONED BY (dt STRING)");

        assertThatThrownBy(() -> session.execute("CREATE TABLE foreign_owner.t (id INT)"))
                .hasMessageContaining("Grant the missing right");
        assertThatThrownBy(() -> session.execute("CREATE TABLE advice.t (id INT, id INT)"))
                .hasMessageContaining("Duplicate column")
                .hasMessageNotContaining("Grant");
        assertThatThrownBy(() -> session.execute("SELECT * FROM advice.days"))
                .hasMessageContaining("strict mode")
                .hasMessageNotContaining("Grant");
    }

    @Test
    @LongTest
    void appendsBesideCompactionsAllStayVisible() throws Exception {
        hive.run("CREATE DATABASE compacted WITH DBPROPERTIES ('no_auto_compaction'='true')");
        HiveName name = new HiveName("compacted", "t");
        hive.run("CREATE TABLE " + name + " (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
        Warehouse warehouse = Sinks.warehouse(hive, WritePath.DIRECT);
        Random random = new Random(1);
        AtomicInteger rows = new AtomicInteger();
        Poll.Condition append = () -> {
            try (AcidTransaction transaction = warehouse.begin(name, TableAccess.NOTE, () -> false);
                    TableWriter writer = new TableWriter(transaction, warehouse.table(name))) {
                writer.insert(List.of(), List.of(rows.get()));
                writer.finish();
                if (random.nextInt(8) > 0) {
                    transaction.commit();
                    rows.incrementAndGet();
                }
            }
            return true;
        };

        try (AcidTransaction older =
                warehouse.begin(new HiveName("compacted", "other"), TableAccess.READ, () -> false)) {
            for (int round = 0; round < (LongTest.ENABLED ? 9 : 1); round++) {
                hive.run("INSERT INTO " + name + " VALUES (" + rows.getAndIncrement() + ")");
                append.holds();
                hive.run("ALTER TABLE " + name + " COMPACT '" + (round % 3 == 2 ? "minor" : "major") + "'");
                Poll.until("the worker", Mirror.PATIENCE, () -> append.holds() && !isCompactionIn("i", name));
                for (int more = random.nextInt(3); more > 0; more--) {
                    append.holds();
                }
                Poll.until("the cleaner", Mirror.PATIENCE, () -> !isCompactionIn("wr", name));

                assertThat(hive.run("SELECT id FROM " + name))
                        .as("round " + round)
                        .hasSize(rows.get());
            }
            older.commit();
        }
    }

    private boolean isCompactionIn(String states, HiveName table) throws IOException, SQLException {
        return !Sources.select(
                        hive.metastoreDatabase(),
                        "SELECT 1 FROM metastore.COMPACTION_QUEUE WHERE CQ_TABLE = '" + table.table() + "' AND INSTR('"
                                + states + "', CQ_STATE)")
                .isEmpty();
    }
}
