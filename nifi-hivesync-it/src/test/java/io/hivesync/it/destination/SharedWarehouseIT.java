package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockFlow;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Flows that share a Hive and a housekeeping database. */
@ExtendWith(LocalStack.class)
class SharedWarehouseIT {
    private final MySqlServer source;
    private final HiveServer hive;
    private final MockFlow first;
    private final String database;

    SharedWarehouseIT(MySqlServer source, HiveServer hive) throws Exception {
        this.source = source;
        this.hive = hive;
        this.first = new MockFlow(source, hive, Mirror.USUAL_PATH);
        this.database = first.capture.database;
        first.capture.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2)");
    }

    @AfterEach
    void stop() {
        first.close();
    }

    /** Returns the page's code block that has this text, with this test's flow and housekeeping database filled in. */
    private String fromThePage(String text, String flow) throws IOException {
        List<String> blocks = Pattern.compile("(?s)```sql\n(.*?)```")
                .matcher(Files.readString(Stack.checkout().resolve("docs/shared-warehouse.md")))
                .results()
                .map(block -> block.group(1))
                .filter(block -> block.contains(text))
                .toList();
        assertThat(blocks).hasSize(1);
        return blocks.get(0).replace("hivesync.", first.housekeeping() + ".").replace("'retired'", "'" + flow + "'");
    }

    private void retire(String flow) throws Exception {
        hive.run(String.join("\n", hive.run(fromThePage("removal", flow))));
        hive.run(fromThePage("DELETE FROM", flow));
    }

    @Test
    @LongTest
    void aSecondFlowIsRefusedUntilItHasAPrefixAndIsThenRetiredWithoutATrace() throws Exception {
        first.sync();
        assertThat(first.sink.getProvenanceEvents()).isNotEmpty().allSatisfy(event -> {
            assertThat(event.getTransitUri()).matches("jdbc:hive2://[\\w.]+:\\d+/" + database + ";table=t");
            assertThat(event.getAttribute("query.output.tables")).isEqualTo(database + ".t");
        });
        List<String> rows = first.hive("SELECT * FROM t");
        List<String> housekeeping = hive.run("SHOW TABLES IN " + first.housekeeping());

        try (MockFlow second = first.beside(source, Mirror.USUAL_PATH, "second")) {
            List<MockFlowFile> refused = second.deliver(second.captured());
            assertThat(MockFlow.reasons(refused))
                    .singleElement()
                    .asString()
                    .contains(database + ".t belongs to the flow first", "Table Prefix", "Target Database");
            assertThat(hive.run("SHOW TABLES IN " + first.housekeeping())).isEqualTo(housekeeping);

            second.set("Table Prefix", "live_");
            first.capture.run("CREATE TABLE dropped (id INT); DELETE FROM t WHERE id = 2");
            refused = new ArrayList<>(refused);
            refused.addAll(second.captured());
            assertThat(MockFlow.reasons(second.deliver(refused))).isEmpty();
            first.capture.run("DROP TABLE dropped");
            second.sync();
        }
        assertThat(first.hive("SELECT id FROM live_t")).containsExactly("1");
        assertThat(hive.run(fromThePage("age_seconds", "")))
                .map(row -> row.replaceFirst("\t-?\\d+$", ""))
                .containsExactly("first\t" + database + ".t\tstreaming", "second\t" + database + ".live_t\tstreaming");
        assertThat(hive.run(fromThePage("kind, name", "second")))
                .satisfiesExactlyInAnyOrder(
                        row -> assertThat(row).isEqualTo("table\t" + database + ".live_t"),
                        row -> assertThat(row)
                                .startsWith("table\t" + first.housekeeping() + ".")
                                .contains("dropped"));
        assertThat(hive.run("SELECT 1 FROM " + first.housekeeping() + ".tombstones"))
                .isNotEmpty();

        retire("second");

        assertThat(first.hive("SHOW TABLES")).containsExactly("t");
        assertThat(first.hive("SELECT * FROM t")).containsExactlyInAnyOrderElementsOf(rows);
        assertThat(hive.run("SHOW TABLES IN " + first.housekeeping())).isEqualTo(housekeeping);
        assertThat(hive.run("SELECT 1 FROM " + first.housekeeping() + ".tombstones"))
                .isEmpty();
        assertThat(hive.run("SELECT flow FROM " + first.housekeeping() + ".progress"))
                .containsOnly("first");
    }

    @Test
    @LongTest
    void aChangedPrefixOrDatabaseMovesTheTablesWithNoCopy() throws Exception {
        first.sync();
        List<String> rows = first.hive("SELECT * FROM t");
        try (MockFlow second = first.beside(source, WritePath.SQL, "second")) {
            second.set("Target Database", database + "_other");
            second.sync();

            first.set("Table Prefix", "live_");
            first.capture.runUntil(() -> !first.capture.flowFiles().isEmpty());
            first.sync();
            assertThat(first.hive("SHOW TABLES")).containsExactly("live_t");
            first.set("Target Database", database + "_moved");
            first.capture.runUntil(() -> !first.capture.flowFiles().isEmpty());
            first.sync();

            assertThat(hive.run("SELECT * FROM " + database + "_moved.live_t"))
                    .containsExactlyInAnyOrderElementsOf(rows);
            assertThat(hive.run("SELECT flow, hive_table FROM " + first.housekeeping() + ".tables"))
                    .containsExactlyInAnyOrder(
                            "first\t" + database + "_moved.live_t", "second\t" + database + "_other.t");
            assertThat(hive.run(fromThePage("kind, name", "first")))
                    .containsExactly("table\t" + database + "_moved.live_t");
            assertThat(hive.run("SHOW TBLPROPERTIES " + database + "_other.t"))
                    .contains(
                            "hivesync.flow\tsecond",
                            "hivesync.source\t" + source.address(),
                            "hivesync.source.database\t" + database,
                            "hivesync.source.table\tt");
        }
    }

    @Test
    @LongTest
    void aRefusedTableThatIsLeftOutLeavesTheView() throws Exception {
        first.hive("CREATE TABLE t (mine STRING)");
        first.deliver(first.captured());
        first.awaitTables("state", "failed");

        first.set("Table Name Pattern", "none");
        first.capture.run("INSERT INTO t VALUES (3)");
        first.captured();

        first.awaitTables("state");
        assertThat(hive.run(fromThePage("kind, name", "first"))).isEmpty();
    }

    @Test
    @LongTest
    void tablesOfEveryKindAreListedAndRetiredButTheUsersOwnStay() throws Exception {
        first.capture.run(
                "CREATE TABLE mine LIKE t; CREATE TABLE part_1 LIKE t; CREATE TABLE part_2 LIKE t; CREATE TABLE audited LIKE t;"
                        + " INSERT INTO mine VALUES (1); INSERT INTO part_2 VALUES (1); INSERT INTO audited VALUES (1)");
        first.hive(
                "CREATE TABLE mine (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true'); INSERT INTO mine VALUES (9)");
        first.set("Table Rules", """
                - {table: mine, existing: true}
                - {table: part_.*, target-table: parts, shards: true}
                - {table: audited, mode: change-log}
                """);
        first.sync();
        assertThat(first.tables("source_table, kind, state, substr(hive_table, " + (database.length() + 2) + ")"))
                .containsExactlyInAnyOrder(
                        "t\tmirror\tstreaming\tt",
                        "mine\texisting\tstreaming\tmine",
                        "part_1\tshard\tstreaming\tparts",
                        "part_2\tshard\tstreaming\tparts",
                        "audited\tlog\tstreaming\taudited_changes");
        first.capture.run("DROP TABLE part_2");
        first.sync();
        first.close();

        retire("first");

        assertThat(first.hive("SHOW TABLES")).containsExactly("mine");
        assertThat(first.hive("SELECT id FROM mine")).containsExactly("1");
        assertThat(first.hive("SHOW TBLPROPERTIES mine")).noneMatch(row -> row.startsWith("hivesync.flow"));
        assertThat(hive.run("SHOW TABLES IN " + first.housekeeping()))
                .containsExactlyInAnyOrder("objects", "progress", "tables", "tombstones");
    }

    @Test
    @LongTest
    void theTemplatesParametersReachNifiAndItsProvenanceNamesTheTables(Stack stack) throws Exception {
        try (Mirror mirror = new Mirror(
                stack,
                "shared",
                Map.of(
                        "Table Prefix",
                        "live_",
                        "Table Rules",
                        "- table: mine\n  existing: true\n- table: odd\n  key: [mistyped]"))) {
            mirror.run("CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE mine LIKE t; INSERT INTO mine VALUES (1)");
            hive.run("CREATE DATABASE " + mirror.database);
            mirror.hive("CREATE TABLE mine (id INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
            mirror.start();
            mirror.run("CREATE TABLE odd LIKE t");

            String states = "SELECT source_table, state FROM " + mirror.housekeeping() + ".tables";
            Poll.until("the stopped table", Mirror.PATIENCE, () -> {
                return hive.run(states).size() == 3;
            });
            assertThat(hive.run(states)).containsExactlyInAnyOrder("t\tstreaming", "mine\tstreaming", "odd\tfailed");
            assertThat(mirror.hive("SELECT id FROM mine")).containsExactly("1");
            Map<String, Object> request = Map.of(
                    "searchTerms",
                    Map.of("ProcessorID", Map.of("value", mirror.sink().id())),
                    "maxResults",
                    100);
            assertThat(mirror.group
                            .rest()
                            .complete(
                                    "/provenance",
                                    Map.of("provenance", Map.of("request", request)),
                                    "provenance",
                                    "/provenance")
                            .findValuesAsText("transitUri"))
                    .map(uri -> uri.replaceFirst("//[\\w.]+:\\d+/", "//host/"))
                    .containsOnly(
                            "jdbc:hive2://host/" + mirror.database + ";table=live_t",
                            "jdbc:hive2://host/" + mirror.database + ";table=mine");
        }
    }
}
