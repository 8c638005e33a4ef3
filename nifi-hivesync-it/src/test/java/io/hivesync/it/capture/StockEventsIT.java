package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MockCapture;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Stock JSON from the real source: the stock shape, and none of the stock processor's faults. */
@Tag("source")
@ExtendWith(LocalStack.class)
class StockEventsIT {
    private final MySqlServer source;
    private final MockCapture capture;

    StockEventsIT(MySqlServer source) throws Exception {
        this.source = source;
        this.capture = new MockCapture(source);
        set("Output Format", "Stock JSON");
        capture.run("CREATE TABLE test2 (id INT, name VARCHAR(255), age INT)");
    }

    @AfterEach
    void stop() {
        capture.close();
    }

    private void set(String property, String value) {
        capture.runner.setProperty(property, value);
    }

    private List<String> attributes(String name) {
        return capture.flowFiles().stream()
                .map(flowFile -> flowFile.getAttribute(name))
                .toList();
    }

    private void follow(String script) throws Exception {
        capture.catchUp();
        capture.run(script);
        capture.catchUp();
    }

    @Test
    void anUpdateHasTheStockShapeAndAttributes() throws Exception {
        capture.run("INSERT INTO test2 VALUES (1, 'zs', NULL)");
        capture.catchUp();
        FilePosition start = CaptureView.endOf(source).file();
        follow("SET timestamp = 1700000000; UPDATE test2 SET id = 2, name = ''");

        JsonNode update = capture.contents().get(1);
        assertThat(update)
                .hasToString(("{'type':'update','timestamp':1700000000000,'binlog_filename':'%s','binlog_position':%d,"
                                + "'database':'%s','table_name':'test2','table_id':%d,'columns':["
                                + "{'id':1,'name':'id','column_type':4,'last_value':1,'value':2},"
                                + "{'id':2,'name':'name','column_type':12,'last_value':'zs','value':''},"
                                + "{'id':3,'name':'age','column_type':4,'last_value':null,'value':null}]}")
                        .replace('\'', '"')
                        .formatted(
                                start.file(),
                                start.offset(),
                                capture.database,
                                update.get("table_id").longValue()));
        assertThat(capture.flowFiles().get(1).getAttributes())
                .containsAllEntriesOf(Map.of(
                        "cdc.event.type",
                        "update",
                        "cdc.sequence.id",
                        "1",
                        "mime.type",
                        "application/json",
                        "binlog.filename",
                        start.file(),
                        "binlog.position",
                        Long.toString(start.offset()),
                        "hivesync.database",
                        capture.database,
                        "hivesync.table",
                        "test2"));
        assertThat(capture.events()).containsExactly("insert test2 1 zs null", "update test2 2  null");
        assertThat(attributes("hivesync.sequence")).isSorted().doesNotHaveDuplicates();
    }

    @Test
    void oldKeysOfAKeylessTableGoBeforeAnyRowThatTheSameStatementWrites() throws Exception {
        follow(
                "BEGIN; INSERT INTO test2 (id) VALUES (1), (2); UPDATE test2 SET id = id + 1; UPDATE test2 SET id = 9 WHERE id = 2; COMMIT;");

        List<String> own = attributes("hivesync.sequence");
        List<String> old = attributes("hivesync.sequence.old");
        assertThat(old.get(3)).isEqualTo(old.get(2));
        assertThat(List.of(own.get(1), old.get(2), own.get(2), own.get(3), old.get(4), own.get(4)))
                .isSorted()
                .doesNotHaveDuplicates();
    }

    @Test
    void valuesAreRight() throws Exception {
        follow(
                "CREATE TABLE v (a INT UNSIGNED, b BIGINT UNSIGNED, c DECIMAL(30,2), d FLOAT, e BIT(1), f VARBINARY(2), g ENUM('x','大'),"
                        + " h VARCHAR(3) CHARSET gbk, i DATETIME(3), j TIMESTAMP NULL, k TIME, l JSON); SET time_zone = '+08:00';"
                        + " INSERT INTO v VALUES (4294967295, 18446744073709551615, 1234567890123456789012345678.90, 1.1, 1, x'00FF', '大', '山',"
                        + " '2024-03-10 02:30:00.5', '2024-01-01 08:00:00', '-01:00:00', '{\"a\": 1}');");

        assertThat(capture.contents().get(0).findValues("value"))
                .hasToString(
                        "[4294967295, \"18446744073709551615\", \"1234567890123456789012345678.90\", 1.1, true, \"AP8=\", \"大\", \"山\","
                                + " \"2024-03-10 02:30:00.500\", \"2024-01-01 00:00:00\", \"-01:00:00\", \"{\\\"a\\\": 1}\"]");
    }

    @Test
    void aTriggersRowsKeepTheirOwnTableAndOrder() throws Exception {
        follow(
                "CREATE TABLE audit (n INT); CREATE TRIGGER g AFTER INSERT ON test2 FOR EACH ROW INSERT INTO audit VALUES (-NEW.id);"
                        + " INSERT INTO test2 (id) VALUES (1), (2);");

        assertThat(capture.events())
                .containsExactly(
                        "insert test2 1 null null", "insert audit -1", "insert test2 2 null null", "insert audit -2");
    }

    @Test
    void markersAndDdlAreEventsOnRequestAndAccountsNever() throws Exception {
        set("Include Begin/Commit Events", "true");
        set("Include DDL Events", "true");
        set("Use Binlog GTID", "true");
        set("Initial Sequence ID", "70");
        capture.catchUp();
        Sources.account(source, capture.database, "SELECT ON " + capture.database + ".*");
        follow(
                "INSERT INTO test2 (id) VALUES (1); TRUNCATE test2; /* why */ ALTER TABLE test2 ADD INDEX (id); DROP DATABASE "
                        + capture.database);

        assertThat(capture.events())
                .containsExactly("begin", "insert test2 1 null null", "commit", "ddl test2", "ddl test2", "ddl");
        assertThat(capture.contents().get(4).get("query").asText()).endsWith("ALTER TABLE test2 ADD INDEX (id)");
        assertThat(attributes("cdc.sequence.id")).containsExactly("70", "71", "72", "73", "74", "75");
        assertThat(attributes("hivesync.truncate")).containsExactly(null, null, null, "true", null, null);
        assertThat(attributes("hivesync.sequence").get(3))
                .isGreaterThan(attributes("hivesync.sequence").get(1));
        assertThat(attributes("binlog.gtidset")).doesNotContainNull();
        assertThat(attributes("binlog.filename")).containsOnlyNulls();
    }

    @Test
    void rowsKeepTheirColumnsAcrossAnAlterWhileStopped() throws Exception {
        capture.catchUp();
        capture.close();
        capture.run(
                "INSERT INTO test2 VALUES (1, 'a', 2); ALTER TABLE test2 ADD front INT FIRST; INSERT INTO test2 VALUES (9, 3, 'b', 4);");
        capture.catchUp();

        assertThat(capture.events()).containsExactly("insert test2 1 a 2", "insert test2 9 3 b 4");
        assertThat(capture.contents())
                .extracting(event -> event.at("/columns/0/name").asText())
                .containsExactly("id", "front");
    }

    @Test
    void aTableThatCameAndWentWhileStoppedGivesItsRowsOrIsReportedIfItsShapeIsUnknown() throws Exception {
        String other = Sources.freshDatabase(source, "other");
        Sources.run(source, other, "CREATE TABLE model (n INT)");
        capture.catchUp();
        capture.close();
        capture.run("CREATE TABLE known (n INT); INSERT INTO known VALUES (1); DROP TABLE known;"
                + " CREATE TABLE brief LIKE " + other + ".model; INSERT INTO brief VALUES (1); DROP TABLE brief;"
                + " INSERT INTO test2 (id) VALUES (2);");
        capture.catchUp();

        assertThat(capture.events()).containsExactly("insert known 1", "insert test2 2 null null");
        assertThat(capture.errors()).singleElement().asString().contains("No events can be made", ".brief");
    }

    @Test
    void aChangeWithNoRowsInTheBinlogIsAnErrorUnlessCopiesAreAllowed() throws Exception {
        follow("INSERT INTO test2 (id) VALUES (1)");
        capture.run("SET binlog_format = 'STATEMENT'; UPDATE test2 SET age = 5;");
        capture.runUntil(() -> !capture.errors().isEmpty());
        assertThat(capture.errors().get(0)).contains(".test2", "Copy Again As Inserts");
        assertThat(capture.events()).hasSize(1);

        capture.close();
        set("Copy Again As Inserts", "true");
        capture.catchUp();

        assertThat(capture.events()).containsExactly("insert test2 1 null null", "insert test2 1 null 5");
    }

    @Test
    void aRestartInsideATransactionNeitherLosesNorRepeats() throws Exception {
        set("Include Begin/Commit Events", "true");
        set("Batch Size", "400 KB");
        capture.catchUp();
        List<String> ids = IntStream.range(0, 3000)
                .mapToObj(id -> "insert test2 " + id + " null null")
                .toList();
        // Back pressure ends each run after one delivery.
        capture.runner.setRelationshipUnavailable("success");
        capture.run("INSERT INTO test2 (id) SELECT n FROM " + Numbers.below(3000) + " ORDER BY n");
        capture.runUntil(() -> !capture.flowFiles().isEmpty());
        capture.close();
        assertThat(capture.flowFiles().size()).isLessThan(3000);

        capture.runner.setRelationshipAvailable("success");
        capture.catchUp();

        assertThat(capture.events())
                .isEqualTo(Stream.of(List.of("begin"), ids, List.of("commit"))
                        .flatMap(List::stream)
                        .toList());
        assertThat(attributes("cdc.sequence.id"))
                .isEqualTo(IntStream.range(0, 3002).mapToObj(Integer::toString).toList());
    }

    @Test
    void severalEventsPerFlowFileAreOfOneType() throws Exception {
        set("Events Per FlowFile", "2");
        follow("BEGIN; INSERT INTO test2 (id) VALUES (1), (2), (3); DELETE FROM test2 WHERE id = 1; COMMIT;");

        assertThat(capture.contents())
                .allMatch(JsonNode::isArray)
                .extracting(JsonNode::size)
                .containsExactly(2, 1, 1);
        assertThat(attributes("cdc.event.type")).containsExactly("insert", "insert", "delete");
    }

    @Test
    void aTransactionLargerThanABatchIsStillOneFlowFile() throws Exception {
        set("Event Processing Strategy", "ONE_TRANSACTION_PER_FLOWFILE");
        set("Batch Size", "100 KB");
        follow("BEGIN; INSERT INTO test2 (id) SELECT n FROM " + Numbers.below(3000)
                + "; DELETE FROM test2 WHERE id = 1; COMMIT;" + " DELETE FROM test2 WHERE id = 2;");

        assertThat(capture.contents()).extracting(JsonNode::size).containsExactly(3001, 1);
        assertThat(attributes("cdc.event.type")).containsExactly("mixed", "delete");
    }

    @Test
    void startsAtTheEndWithNoCopy() throws Exception {
        set("Retrieve All Records", "false");
        capture.run("INSERT INTO test2 (id) VALUES (1)");
        follow("INSERT INTO test2 (id) VALUES (2)");

        assertThat(capture.events()).containsExactly("insert test2 2 null null");
    }

    @Test
    void startsAtTheOldestBinlog() throws Exception {
        set("Retrieve All Records", "true");
        capture.run("INSERT INTO test2 (id) VALUES (1); FLUSH BINARY LOGS; DELETE FROM test2;");
        capture.catchUp();

        assertThat(capture.events()).containsExactly("insert test2 1 null null", "delete test2 1 null null");
        assertThat(capture.state().get("binlog.gtids"))
                .isEqualTo(CaptureView.endOf(source).gtids());
    }

    /** Three transactions, and the positions before and after the second. */
    private List<Position> aroundTheSecondTransaction() throws Exception {
        capture.run("FLUSH BINARY LOGS; INSERT INTO test2 (id) VALUES (1)");
        Position before = CaptureView.endOf(source);
        capture.run("BEGIN; INSERT INTO test2 (id) VALUES (2); INSERT INTO test2 (id) VALUES (3); COMMIT;");
        Position after = CaptureView.endOf(source);
        capture.run("INSERT INTO test2 (id) VALUES (4)");
        return List.of(before, after);
    }

    private String ids() throws Exception {
        capture.catchUp();
        return capture.events().stream().map(event -> event.split(" ")[2]).collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource({"0,2 3 4", "70,2 3 4", "100,4"})
    void aFilePositionInsideATransactionLosesNoneOfIt(int percentIntoIt, String expected) throws Exception {
        List<Position> around = aroundTheSecondTransaction();
        FilePosition before = around.get(0).file();
        long offset = before.offset() + (around.get(1).file().offset() - before.offset()) * percentIntoIt / 100;
        set("Initial Binlog Filename", " " + before.file());
        set("Initial Binlog Position", Long.toString(offset));

        assertThat(ids()).isEqualTo(expected);
    }

    @Test
    void aGtidSetLosesNothingOfItsNewestTransaction() throws Exception {
        set("Initial Binlog GTID", aroundTheSecondTransaction().get(1).gtids().toUpperCase(Locale.ROOT) + "\r\n");

        // The stock processor has no MariaDB GTIDs, so there a set means what it says.
        assertThat(ids()).isEqualTo(Sources.isMariaDb(source) ? "4" : "2 3 4");
    }

    @ParameterizedTest
    @CsvSource({
        "Initial Binlog Filename,binlog.999999,runs from binlog.",
        "Initial Binlog GTID,yesterday,not a GTID set"
    })
    void aStartPointThatTheServerLacksIsRefused(String property, String value, String cause) throws Exception {
        set(property, value);

        capture.runUntil(() -> capture.state().containsKey(StateCodec.ERROR));

        assertThat(capture.state()).containsOnlyKeys(StateCodec.ERROR);
        assertThat(capture.errors().get(0)).contains(cause, property);
    }
}
