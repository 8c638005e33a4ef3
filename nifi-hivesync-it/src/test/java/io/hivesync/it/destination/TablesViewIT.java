package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.format.AvroCodec;
import io.hivesync.hive.HiveDestination;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockFlow;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.sandbox.flow.TablesView;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.status.StatusEntries;
import io.hivesync.status.Zones;
import io.hivesync.store.Ledger;
import io.hivesync.store.Progress;
import io.hivesync.util.Clock;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The view of all tables, through each state that a table can have. */
@ExtendWith(LocalStack.class)
public class TablesViewIT {
    private static final String STATE = "source_table, state";

    private final MySqlServer source;
    private final HiveServer hive;
    private final MockFlow flow;
    private final String database;

    TablesViewIT(MySqlServer source, HiveServer hive) throws Exception {
        this.source = source;
        this.hive = hive;
        this.flow = new MockFlow(source, hive, Mirror.USUAL_PATH);
        this.database = flow.capture.database;
    }

    @AfterEach
    void stop() {
        flow.close();
    }

    @Test
    void aTableIsCopyingThenStaleThenStreamingAndIsListedOnce() throws Exception {
        flow.capture.run("CREATE TABLE digit (n INT PRIMARY KEY);"
                + " INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);"
                + " CREATE TABLE big (id INT PRIMARY KEY) SELECT a.n * 100 + b.n * 10 + c.n id FROM digit a, digit b, digit c;"
                + " DROP TABLE digit; ANALYZE TABLE big");
        flow.set("Batch Size", "16 KB");
        List<MockFlowFile> batches = flow.captured();
        List<MockFlowFile> first = batches.subList(0, 3);
        int copied = first.stream()
                .mapToInt(one -> Integer.parseInt(one.getAttribute("record.count")))
                .sum();
        assertThat(copied).isBetween(1, 999);

        flow.deliver(first);
        assertThat(hive.run("SELECT * FROM " + flow.housekeeping() + ".tables"))
                .containsExactly(String.join(
                        "\t",
                        "first",
                        source.address(),
                        database,
                        "big",
                        database + ".big",
                        "mirror",
                        "copying",
                        Integer.toString(copied),
                        "1000",
                        "NULL",
                        "NULL",
                        "NULL",
                        "0",
                        "0",
                        "0",
                        Integer.toString(copied),
                        "0",
                        "0"));

        assertThat(TablesView.of(hive, flow.housekeeping(), "first").lines(1).get(1))
                .contains(".big  copying " + copied + " of about 1000");
        flow.deliver(batches.subList(4, batches.size()));
        assertThat(flow.tables(STATE + ", reason LIKE '%has not arrived%'")).containsExactly("big\tstale\ttrue");

        flow.deliver(batches.subList(3, 4));
        flow.capture.run("CREATE TABLE gone (id INT); CREATE TABLE `订单` (id INT); CREATE TABLE `订购` (id INT);"
                + " CREATE TABLE `a-b` (id INT)");
        flow.sync();
        flow.capture.run("DROP TABLE gone, `订购`; CREATE TABLE a_b (id INT); ALTER TABLE big DROP PRIMARY KEY");
        flow.sync();
        flow.capture.run("RENAME TABLE big TO large");
        flow.sync();
        String suffixed = flow.hive("SHOW TABLES LIKE 'a_b_%'").get(0);
        assertThat(flow.tables(STATE + ", hive_table, rows_copied, age_seconds BETWEEN -5 AND 600"))
                .containsExactlyInAnyOrder(
                        "large\tstreaming\t" + database + ".large\tNULL\ttrue",
                        "订单\tstreaming\t" + database + ".u8ba2u5355\tNULL\ttrue",
                        "a-b\tstreaming\t" + database + ".a_b\tNULL\ttrue",
                        "a_b\tstreaming\t" + database + "." + suffixed + "\tNULL\ttrue");
    }

    @Test
    void rowsAreCountedByOperationAndTheViewCountsARepeatOnce() throws Exception {
        flow.capture.run("SET sql_mode = ''; CREATE TABLE t (id INT PRIMARY KEY, day DATE);"
                + " INSERT INTO t VALUES (1, '0000-00-00'), (2, '2024-01-01'), (3, NULL), (4, NULL)");
        flow.sync();
        flow.capture.run("SET sql_mode = ''; BEGIN; INSERT INTO t VALUES (5, '2024-00-01'), (6, NULL), (7, NULL);"
                + " UPDATE t SET day = '2024-02-02' WHERE id IN (2, 3); DELETE FROM t WHERE id = 1; COMMIT");
        long before = System.currentTimeMillis();
        List<MockFlowFile> changes = flow.captured();
        flow.deliver(changes);

        MockFlowFile applied = flow.sink.getFlowFilesForRelationship("success").get(0);
        assertThat(applied.getAttributes())
                .containsAllEntriesOf(Map.of(
                        "hivesync.rows.inserted", "3",
                        "hivesync.rows.updated", "2",
                        "hivesync.rows.deleted", "1",
                        "hivesync.rows.copied", "0",
                        "hivesync.values.rescued", "1"));
        long sourceTime = Long.parseLong(applied.getAttribute("hivesync.source.time"));
        long lag = Long.parseLong(applied.getAttribute("hivesync.lag.millis"));
        assertThat(sourceTime + lag).isBetween(before, System.currentTimeMillis());
        assertThat(flow.sink.getCounterValue("Lag of batches in milliseconds")).isGreaterThanOrEqualTo(lag);
        for (TestRunner runner : List.of(flow.capture.runner, flow.sink)) {
            assertThat(Stream.of("Rows inserted", "Rows updated", "Rows deleted", "Rows copied", "Values rescued"))
                    .map(runner::getCounterValue)
                    .containsExactly(3L, 2L, 1L, 4L, 2L);
        }

        flow.close();
        flow.deliver(changes);
        assertThat(flow.tables("total_inserted, total_updated, total_deleted, total_copied, total_rescued"))
                .containsExactly("3\t2\t1\t4\t2");
        assertThat(TablesView.of(hive, flow.housekeeping(), "first").lines(1).get(1))
                .matches(database + ".t +streaming +-?\\d+ s +3 +2 +1 +4 +0 +2");
        assertThat(flow.hive("SELECT SUM(SIZE(`_hs_rescued`)) FROM t WHERE id = 5"))
                .containsExactly("1");
    }

    @Test
    void aRefusalAndAStoppedTableShowUntilTheyAreCured() throws Exception {
        flow.hive("CREATE TABLE taken (mine STRING)");
        flow.capture.run("CREATE TABLE taken (id INT PRIMARY KEY); CREATE TABLE odd (id INT PRIMARY KEY)");
        flow.set("Table Rules", "- {table: odd, exclude: [mistyped]}");
        flow.capture.runUntil(() ->
                !flow.capture.flowFiles().isEmpty() && !flow.capture.errors().isEmpty());

        List<MockFlowFile> refused = flow.deliver(flow.taken());
        flow.awaitTables(
                STATE + ", regexp_extract(reason, 'mistyped|not made by HiveSync', 0)",
                "taken\tfailed\tnot made by HiveSync",
                "odd\tfailed\tmistyped");

        flow.hive("DROP TABLE taken");
        flow.set("Table Rules", "[]");
        flow.deliver(refused);
        flow.sync();
        flow.awaitTables(STATE + ", reason", "taken\tstreaming\tNULL", "odd\tstreaming\tNULL");
    }

    @Test
    void aCaptureThatNeverStartedHasARow() throws Exception {
        flow.capture.run("CREATE TABLE one (id INT PRIMARY KEY)");
        flow.set("Password", "wrong");
        flow.capture.runUntil(() -> !flow.capture.errors().isEmpty());
        flow.deliver(List.of());
        flow.awaitTables(
                "`source`, " + STATE + ", reason LIKE '%Access denied%'", source.address() + "\tNULL\tfailed\ttrue");

        flow.set("Password", MySqlServer.FLOW_PASSWORD);
        flow.capture.runUntil(() -> !flow.capture.flowFiles().isEmpty());
        flow.sync();
        flow.awaitTables(STATE, "one\tstreaming");
    }

    @Test
    @LongTest
    void aTableThatHiveCannotCreateIsShownAndThenGivenUp() throws Exception {
        flow.hive("");
        Path folder = Path.of(
                URI.create(flow.hive("DESCRIBE DATABASE " + database).get(0).split("\t")[3]));
        Path obstacle = Files.writeString(Files.createDirectories(folder).resolve("locks"), "This is no folder.");
        flow.sink.setProperty("Missing Batch Timeout", "10 sec");
        flow.capture.run("CREATE TABLE locks (id INT PRIMARY KEY); INSERT INTO locks VALUES (1)");

        List<MockFlowFile> refused = flow.deliver(flow.captured());

        assertThat(MockFlow.reasons(refused))
                .singleElement()
                .asString()
                .contains("for longer than Missing Batch Timeout");
        flow.awaitTables(STATE + ", reason LIKE '%for longer than%'", "locks\tfailed\ttrue");
        Files.delete(obstacle);
        assertThat(flow.deliver(refused)).isEmpty();
        flow.awaitTables(STATE, "locks\tstreaming");
        assertThat(flow.hive("SELECT id FROM `locks`")).containsExactly("1");
    }

    @Test
    @LongTest
    void aCaptureThatHasStoppedFailsAllItsTables() throws Exception {
        flow.capture.run("CREATE TABLE one (id INT PRIMARY KEY); CREATE TABLE two (id INT PRIMARY KEY)");
        flow.sync();

        flow.set("Password", "wrong");
        flow.capture.runUntil(() -> !flow.capture.errors().isEmpty());
        flow.awaitTables(STATE + ", reason LIKE '%Access denied%'", "one\tfailed\ttrue", "two\tfailed\ttrue");

        flow.set("Password", MySqlServer.FLOW_PASSWORD);
        flow.capture.runUntil(() -> !flow.capture.state().containsKey("error"));
        flow.awaitTables(STATE, "one\tstreaming", "two\tstreaming");
    }

    @Test
    @LongTest
    void theLedgerIsKeptAndCondensedWithNoTransactions() throws Exception {
        keepLedgerWithNoTransactions(hive);
    }

    public static void keepLedgerWithNoTransactions(HiveServer hive) throws Exception {
        MadeUpTable table = new MadeUpTable(hive, Column.of(1, "id", ColumnType.INT));
        String url = hive.address()
                + "?hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DummyTxnManager;hive.support.concurrency=false";
        HiveSession plain =
                new HiveSession(() -> DriverManager.getConnection(url, HiveServer.USER, ""), Mirror.PATIENCE);
        Ledger housekeeping = new HiveDestination(
                        plain,
                        new SinkSettings(
                                "first",
                                table.housekeeping,
                                new Zones(ZoneOffset.UTC, false),
                                null,
                                null,
                                new AvroCodec()),
                        Assertions::fail,
                        Clock.SYSTEM)
                .ledger();
        assertThat(housekeeping.progress()).isEmpty();
        Batch batch = table.write(Row.of(1));
        Progress progress = Progress.none(batch.table());
        for (Batch next : List.of(batch, table.write(Row.of(2)))) {
            progress = progress.with(next);
            housekeeping.append(List.of(progress), StatusEntries.state(progress, table.name()));
        }

        housekeeping.condense(Set.of(new TableId("other", new TableName("a", "b"), Sequence.NONE)));

        assertThat(housekeeping.progress()).containsExactly(progress);
        assertThat(plain.query("SHOW PARTITIONS " + table.housekeeping + ".progress"))
                .hasSize(1);
        assertThat(plain.query("SELECT " + STATE + " FROM " + table.housekeeping + ".tables"))
                .containsExactly(List.of("t", "streaming"));
    }
}
