package io.hivesync.it.hive;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MadeUpTable;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Naming;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.model.Target;
import io.hivesync.mysql.FilePosition;
import io.hivesync.order.BatchApplier;
import io.hivesync.order.BatchChain;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Mirrors in tables that the user made. */
@ExtendWith(LocalStack.class)
class ExistingTablesIT {
    private static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true');";
    private static final String ORDERS = "CREATE TABLE orders (id INT PRIMARY KEY, note VARCHAR(20), created DATETIME);"
            + " INSERT INTO orders VALUES (1, 'one', '2024-01-01 10:00:00'), (2, 'two', '2024-01-01 11:00:00'),"
            + " (3, 'three', '2024-01-02 12:00:00'), (4, 'four', '2024-01-02 13:00:00');";

    private final MySqlServer source;
    private final HiveServer hive;
    private final MockFlow flow;

    ExistingTablesIT(MySqlServer source, HiveServer hive) throws Exception {
        this.source = source;
        this.hive = hive;
        this.flow = new MockFlow(source, hive, Mirror.USUAL_PATH);
        flow.set("Table Rules", "- existing: true");
    }

    @AfterEach
    void stop() {
        flow.close();
    }

    private void startHere() throws IOException {
        FilePosition end = CaptureView.endOf(source).file();
        flow.set("Initial Binlog Filename", end.file());
        flow.set("Initial Binlog Position", Long.toString(end.offset()));
    }

    private List<MockFlowFile> after(String script) throws Exception {
        flow.capture.run(script);
        return flow.captured();
    }

    private void deliverOneByOne(List<MockFlowFile> flowFiles) throws IOException {
        for (MockFlowFile flowFile : flowFiles) {
            assertThat(MockFlow.reasons(flow.deliver(List.of(flowFile)))).isEmpty();
        }
    }

    private List<String> kept(String columns) throws Exception {
        List<String> names = hive.run("SELECT name FROM " + flow.housekeeping() + ".objects WHERE kind = 'table'");
        assertThat(names).hasSize(1);
        return hive.run("SELECT " + columns + " FROM " + names.get(0));
    }

    @Test
    void aLoadedPartitionedTableIsAdoptedWithNoCopyAndTakesChangesInAnyOrder() throws Exception {
        flow.capture.run(ORDERS);
        flow.hive("CREATE TABLE orders (CREATED TIMESTAMP, Note STRING, ID BIGINT) PARTITIONED BY (dt STRING)" + ACID
                + " INSERT INTO orders VALUES ('2024-01-01 10:00:00', 'as loaded', 1, '2024-01-01'),"
                + " ('2024-01-01 11:00:00', 'two', 2, '2024-01-01'), ('2024-01-02 12:00:00', 'three', 3, '2024-01-02'),"
                + " ('2024-01-02 13:00:00', 'four', 4, '2024-01-02')");
        flow.set("Table Rules", "- {existing: true, partition: day(created) as dt}");
        startHere();
        List<MockFlowFile> early =
                after("UPDATE orders SET note = 'early' WHERE id > 1; INSERT INTO orders VALUES (5, 'x', NULL)");
        List<MockFlowFile> late =
                after("SET sql_mode = ''; UPDATE orders SET created = '2024-03-03 00:00:00' WHERE id = 2;"
                        + " DELETE FROM orders WHERE id IN (3, 5); UPDATE orders SET id = 40 WHERE id = 4;"
                        + " INSERT INTO orders VALUES (6, 'it''s ${x}', '0000-00-00')");

        assertThat(MockFlow.reasons(flow.deliver(late))).isEmpty();
        early.addAll(late);
        assertThat(MockFlow.reasons(flow.deliver(early))).isEmpty();

        assertThat(flow.hive("SELECT id, note, dt, `_hs_rescued`['created'] FROM orders"))
                .containsExactlyInAnyOrder(
                        "1\tas loaded\t2024-01-01\tNULL",
                        "2\tearly\t2024-03-03\tNULL",
                        "40\tearly\t2024-01-02\tNULL",
                        "6\tit's ${x}\tnone\t0000-00-00 00:00:00");
        assertThat(flow.tables("kind, state")).containsExactly("existing\tstreaming");
    }

    @Test
    void eachMismatchIsNamedBeforeAnythingIsChanged() throws Exception {
        flow.capture.run(
                "CREATE TABLE t (id BIGINT PRIMARY KEY, price DECIMAL(10,2), lacking TEXT); CREATE TABLE bag (n INT);"
                        + " CREATE TABLE absent (id INT PRIMARY KEY)");
        flow.hive("CREATE TABLE t (id INT, price DOUBLE, extra STRING) PARTITIONED BY (dt STRING) STORED AS TEXTFILE;"
                + " CREATE TABLE bag (n INT)" + ACID);
        List<String> before = flow.hive("SHOW CREATE TABLE t");

        assertThat(MockFlow.reasons(flow.deliver(flow.captured())))
                .satisfiesExactlyInAnyOrder(
                        reason -> assertThat(reason)
                                .contains(
                                        "lacks the columns lacking string",
                                        "id is int and needs bigint, price is double and needs decimal(10,2)",
                                        "nothing for its columns extra",
                                        "nothing for its partition columns dt",
                                        "not a full ACID table"),
                        reason -> assertThat(reason).contains("has no key"),
                        reason -> assertThat(reason).contains("Hive has no table", ".absent"));
        assertThat(flow.hive("SHOW CREATE TABLE t")).isEqualTo(before);
        assertThat(flow.hive("DESCRIBE bag")).hasSize(1);
    }

    @Test
    @LongTest
    void aCopyReplacesTheRowsOfABucketedTableAndKeepsThoseThatTheSourceLacks() throws Exception {
        flow.capture.run(ORDERS);
        flow.hive("CREATE TABLE orders (id INT, note VARCHAR(8), created TIMESTAMP) CLUSTERED BY (note) INTO 3 BUCKETS"
                + ACID + " INSERT INTO orders VALUES (1, 'outdated', NULL), (9, 'only', NULL)");

        flow.sync();
        assertThat(flow.hive("SELECT id, note FROM orders"))
                .containsExactlyInAnyOrder("1\tone", "2\ttwo", "3\tthree", "4\tfour");
        assertThat(kept("id, note")).containsExactly("9\tonly");

        List<MockFlowFile> refused = flow.deliver(after("UPDATE orders SET note = 'far too long' WHERE id = 1"));
        assertThat(MockFlow.reasons(refused))
                .singleElement()
                .asString()
                .contains("column note (varchar(8))", "too long");
        flow.hive("ALTER TABLE orders CHANGE note note VARCHAR(20)");
        deliverOneByOne(refused);
        assertThat(flow.hive("SELECT note FROM orders WHERE id = 1")).containsExactly("far too long");

        // A default that cannot be known begins a new table generation, which is copied.
        flow.capture.run("ALTER TABLE orders ADD twice INT DEFAULT (id * 2); DELETE FROM orders WHERE id > 2");
        flow.sync();
        assertThat(flow.hive("SELECT id, twice FROM orders")).containsExactlyInAnyOrder("1\t2", "2\t4");
    }

    @Test
    @LongTest
    void aConvertedTableOfLoadedFilesTakesATruncateInAnyOrder(@TempDir Path folder) throws Exception {
        flow.capture.run(ORDERS);
        flow.hive("INSERT OVERWRITE LOCAL DIRECTORY '" + folder
                + "/rows' STORED AS ORC SELECT 3, 'three', CAST(NULL AS TIMESTAMP);"
                + " CREATE EXTERNAL TABLE orders (id INT, note STRING, created TIMESTAMP) STORED AS ORC;"
                + " INSERT INTO orders VALUES (1, 'one', NULL), (2, 'two', NULL);"
                + " ALTER TABLE orders SET TBLPROPERTIES ('EXTERNAL'='FALSE');"
                + " ALTER TABLE orders SET TBLPROPERTIES ('transactional'='true');"
                + " LOAD DATA LOCAL INPATH '" + folder + "/rows' INTO TABLE orders");
        startHere();
        flow.capture.run("UPDATE orders SET note = 'new' WHERE id = 3; DELETE FROM orders WHERE id = 2");
        flow.sync();
        assertThat(flow.hive("SELECT id, note FROM orders")).containsExactlyInAnyOrder("1\tone", "3\tnew");

        List<MockFlowFile> early = after("INSERT INTO orders VALUES (7, 'gone', NULL)");
        deliverOneByOne(after("TRUNCATE orders; INSERT INTO orders VALUES (8, 'after', NULL)"));
        deliverOneByOne(early);

        assertThat(flow.hive("SELECT id, note FROM orders")).containsExactly("8\tafter");
        assertThat(kept("id, note")).containsExactly("1\tone");

        flow.capture.run("DROP TABLE orders");
        flow.sync();
        assertThat(flow.hive("SELECT id FROM orders")).containsExactly("8");
        assertThat(flow.tables("state")).isEmpty();
    }

    @Test
    @LongTest
    void columnsAreAddedFilledRenamedAndDroppedInAnyOrder() throws Exception {
        flow.capture.run(
                "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT, region INT); INSERT INTO t VALUES (1, 'a1', 'b1', 1)");
        flow.hive("CREATE TABLE t (id INT, a STRING, b STRING) PARTITIONED BY (region INT)" + ACID
                + " INSERT INTO t VALUES (1, 'a1', 'b1', 1)");
        startHere();
        flow.sync();
        List<MockFlowFile> early = after("INSERT INTO t VALUES (2, 'a2', 'b2', 2)");
        deliverOneByOne(after(
                "SET sql_mode = ''; ALTER TABLE t ADD n INT DEFAULT 7, ADD seen DATE NOT NULL, CHANGE a renamed TEXT, DROP b;"
                        + " INSERT INTO t VALUES (3, 'a3', 1, 8, '2024-05-05')"));
        deliverOneByOne(early);

        assertThat(flow.hive("SELECT id, a, b, n, COALESCE(CAST(seen AS STRING), `_hs_rescued`['seen']) FROM t"))
                .containsExactlyInAnyOrder(
                        "1\ta1\tb1\t7\t0000-00-00", "2\ta2\tNULL\t7\t0000-00-00", "3\ta3\tNULL\t8\t2024-05-05");

        flow.capture.run("ALTER TABLE t ADD b VARCHAR(9) DEFAULT 'again'");
        flow.sync();
        assertThat(flow.hive("SELECT DISTINCT b FROM t")).containsExactly("again");

        List<MockFlowFile> refused = flow.deliver(after("ALTER TABLE t ADD a INT DEFAULT 5"));
        assertThat(MockFlow.reasons(refused)).singleElement().asString().contains("Give the Hive column its new name");
        flow.hive("ALTER TABLE t CHANGE a renamed STRING CASCADE");
        deliverOneByOne(refused);
        assertThat(flow.hive("SELECT renamed, a FROM t")).containsExactlyInAnyOrder("a1\t5", "a2\t5", "a3\t5");
    }

    @Test
    @LongTest
    void rowsMoveIntoAndOutOfPartitionsOfOddValues() throws Exception {
        flow.capture.run(
                "CREATE TABLE t (id INT PRIMARY KEY, land VARCHAR(20) CHARSET utf8mb4, created DATE);"
                        + " INSERT INTO t VALUES (1, NULL, NULL), (2, '', '2024-01-01'), (3, 'a/b=%', '2024-01-01'), (4, '中', NULL)");
        flow.hive("CREATE TABLE t (id INT, created DATE) PARTITIONED BY (land STRING, dt DATE)" + ACID);
        flow.set("Table Rules", "- {existing: true, partition: day(created) as dt}");
        String query = "SELECT id, land, dt, `_hs_rescued` FROM t";

        flow.sync();
        assertThat(flow.hive(query))
                .containsExactlyInAnyOrder(
                        "1\t__HIVE_DEFAULT_PARTITION__\tNULL\tNULL",
                        "2\t__HIVE_DEFAULT_PARTITION__\t2024-01-01\t{\"land\":\"\"}",
                        "3\ta/b=%\t2024-01-01\tNULL",
                        "4\t中\tNULL\tNULL");

        flow.capture.run(
                "UPDATE t SET land = 'de', created = '2024-02-02' WHERE id IN (1, 3); DELETE FROM t WHERE id IN (2, 4)");
        flow.sync();
        assertThat(flow.hive(query)).containsExactlyInAnyOrder("1\tde\t2024-02-02\tNULL", "3\tde\t2024-02-02\tNULL");

        assertThat(MockFlow.reasons(flow.deliver(after("UPDATE t SET land = 'de '"))))
                .singleElement()
                .asString()
                .contains("column land", "ends in a space");
    }

    @Test
    @LongTest
    void everyTypeArrivesAsInAMirrorAlsoInAWideTable() throws Exception {
        String more = IntStream.range(0, 30).mapToObj(n -> ", c" + n + " INT").collect(joining());
        flow.capture.run(
                "CREATE TABLE t (k VARBINARY(4), d DATE, f FLOAT, x DOUBLE, m DECIMAL(30,5), u BIGINT UNSIGNED, b BIT(1),"
                        + " at TIMESTAMP(6) NULL, j JSON" + more + ", PRIMARY KEY (k, d));"
                        + " INSERT INTO t (k, d, f, x, m, u, b, at, j) VALUES (x'00ff', '2024-01-01', 1.1, 1e300, -1.5, 18446744073709551615, 1,"
                        + " '2024-01-01 00:00:00.000001', '[1]'), (x'01', '2024-01-01', NULL, NULL, NULL, NULL, NULL, NULL, NULL)");
        flow.hive(
                "CREATE TABLE t (k BINARY, d DATE, f FLOAT, x DOUBLE, m DECIMAL(30,5), u DECIMAL(20,0), b BOOLEAN, `at` TIMESTAMP,"
                        + " j STRING" + more + ")" + ACID);
        try (MockFlow plain = flow.beside(source, Mirror.USUAL_PATH, "plain")) {
            plain.set("Table Prefix", "plain_");
            for (String change : List.of("DO 0", "UPDATE t SET c29 = 1, f = -f")) {
                flow.capture.run(change);
                flow.sync();
                plain.sync();
                String query = "SELECT hex(k), d, f, x, m, u, b, `at`, j, c29 FROM ";
                assertThat(flow.hive(query + "t"))
                        .hasSize(2)
                        .containsExactlyInAnyOrderElementsOf(flow.hive(query + "plain_t"));
            }
        }
    }

    @Test
    @LongTest
    void rowsThatShareAKeyASecondSourceTableAndASecondFlowAreRefused() throws Exception {
        flow.capture.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1)");
        flow.hive("CREATE TABLE t (id INT)" + ACID + " INSERT INTO t VALUES (1), (1)");
        flow.set("Table Rules", "- {existing: true, target-table: t}");
        List<MockFlowFile> refused = flow.deliver(flow.captured());
        assertThat(MockFlow.reasons(refused)).singleElement().asString().contains("share a key");
        flow.hive("TRUNCATE TABLE t");
        deliverOneByOne(refused);

        assertThat(flow.deliver(after(
                        "CREATE TABLE u (id INT PRIMARY KEY); INSERT INTO u VALUES (2); INSERT INTO t VALUES (3)")))
                .isNotEmpty()
                .allSatisfy(flowFile -> assertThat(flowFile.getAttribute("hivesync.error"))
                        .contains(".u. The Hive table", "mirrors " + source.address()));
        try (MockFlow second = flow.beside(source, Mirror.USUAL_PATH, "second")) {
            second.set("Table Rules", "- {existing: true, target-table: t}");
            assertThat(MockFlow.reasons(second.deliver(second.captured())))
                    .isNotEmpty()
                    .allMatch(reason -> reason.contains("belongs to the flow first"));
        }
        assertThat(flow.hive("SELECT id FROM t")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    @LongTest
    void shuffledAndRepeatedChangesAfterAGtidGiveTheSourceTable() throws Exception {
        flow.capture.run(
                "CREATE TABLE t (id INT PRIMARY KEY, bucket INT, part INT); INSERT INTO t VALUES (0, 0, 0), (1, 1, 1), (2, 2, 2)");
        flow.hive("CREATE TABLE t (id INT, bucket INT) PARTITIONED BY (part INT) CLUSTERED BY (bucket) INTO 2 BUCKETS"
                + ACID + " INSERT INTO t VALUES (0, 0, 0), (1, 1, 1), (2, 2, 2)");
        flow.set("Initial Binlog GTID", CaptureView.endOf(source).gtids());
        Random random = new Random(6);
        List<MockFlowFile> flowFiles = new ArrayList<>();
        for (int step = 0; step < 12; step++) {
            StringBuilder script = new StringBuilder(step == 4 ? "TRUNCATE t;" : "");
            for (int i = 0; i < 4; i++) {
                int id = random.nextInt(8);
                script.append(
                        switch (random.nextInt(5)) {
                            case 0 -> "DELETE FROM t WHERE id = " + id + ";";
                            case 1 -> "UPDATE IGNORE t SET id = " + random.nextInt(8) + " WHERE id = " + id + ";";
                            default ->
                                "REPLACE INTO t VALUES (" + id + ", " + random.nextInt(3) + ", NULLIF("
                                        + random.nextInt(4) + ", 3));";
                        });
            }
            flowFiles.addAll(after(script.toString()));
        }
        flowFiles.addAll(List.copyOf(flowFiles));
        Collections.shuffle(flowFiles, random);

        for (int i = 0; i < flowFiles.size(); i += 3) {
            assertThat(MockFlow.reasons(flow.deliver(flowFiles.subList(i, Math.min(i + 3, flowFiles.size())))))
                    .isEmpty();
        }

        assertThat(flow.hive("SELECT id, bucket, part FROM t"))
                .isNotEmpty()
                .containsExactlyInAnyOrderElementsOf(
                        Sources.select(
                                        source,
                                        "SELECT id, bucket, IFNULL(part, 'NULL') FROM " + flow.capture.database + ".t")
                                .stream()
                                .map(row -> String.join("\t", row))
                                .toList());
    }

    @Test
    @LongTest
    void rowsMoveAndAreFilledAndTruncatedInPartitions() throws Exception {
        adoptWithNoSource(hive);
    }

    /** Adopts a table with HiveQL that Hive 3 and 2 accept too. */
    static void adoptWithNoSource(HiveServer hive) throws Exception {
        Column id = Column.of(1, "id", ColumnType.INT);
        Column land = Column.of(2, "land", ColumnType.TEXT);
        MadeUpTable made = new MadeUpTable(hive, id);
        made.hive(
                "CREATE TABLE mine (id INT) PARTITIONED BY (land STRING) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC"
                        + " TBLPROPERTIES ('transactional'='true'); INSERT INTO mine PARTITION (land = 'de') VALUES (1), (2), (3)");
        TableName name = new TableName(made.database, "mine");
        Sequence start = new Sequence(1, 1, 0);
        BatchChain chain = BatchChain.ofAdopted(
                new TableId("source", new Naming(name, new Target.Adopted(name), start), start),
                TableDefinition.of(List.of(id, land), List.of(0)));
        BatchApplier sink = made.newSink();

        chain.update(start, Row.of(1, "de"), Row.of(1, "fr"));
        chain.delete(start, Row.of(2, "de"));
        MadeUpTable.apply(sink, chain.drain(1, System.currentTimeMillis()).orElseThrow());
        chain.reshape(new TableDefinition(
                2, List.of(id, land, MadeUpTable.added(3, "n", ColumnType.INT, "7")), List.of(0), false, ""));
        chain.insert(new Sequence(1, 2, 0), Row.of(4, "it", 8));
        MadeUpTable.apply(sink, chain.drain(2, System.currentTimeMillis()).orElseThrow());

        assertThat(made.hive("SELECT id, land, n FROM mine"))
                .containsExactlyInAnyOrder("1\tfr\t7", "3\tde\t7", "4\tit\t8");
        assertThat(hive.run("SELECT kind, state, age_seconds BETWEEN 0 AND 600 FROM " + made.housekeeping + ".tables"))
                .containsExactly("existing\tstreaming\ttrue");

        chain.truncate(new Sequence(1, 3, 0));
        MadeUpTable.apply(sink, chain.drain(3, 0).orElseThrow());
        assertThat(made.hive("SELECT id FROM mine")).isEmpty();
        assertThat(hive.run("SELECT kind FROM " + made.housekeeping + ".objects"))
                .containsExactlyInAnyOrder("marks", "table");
        assertThat(hive.run("SELECT * FROM " + made.housekeeping + ".tables")).hasSize(1);
    }
}
