package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.flow.VerifyOnce;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a user can do to a running flow in NiFi, and how each table comes to be equal again. */
@ExtendWith(LocalStack.class)
class RepairIT {
    private static final String TABLES = """
            CREATE TABLE a (id INT PRIMARY KEY, v INT); INSERT INTO a VALUES (1,1),(2,2);
            CREATE TABLE b (id INT PRIMARY KEY, v INT); INSERT INTO b VALUES (1,1),(2,2);""";

    private static void restartCapture(Mirror mirror, String property, String value) throws IOException {
        mirror.capture().stop();
        mirror.capture().setProperties(Map.of(property, value));
        mirror.capture().start();
    }

    private static List<String> sequences(Mirror mirror, String table) throws IOException, SQLException {
        return mirror.hive("SELECT `_hs_seq` FROM " + table);
    }

    @Test
    void theTemplatesVerifierAndCopyAgainEachRepairOneTable(Stack stack) throws Exception {
        try (Mirror mirror = new Mirror(stack, "repair")) {
            mirror.run(TABLES);
            mirror.start();
            List<String> untouched = sequences(mirror, "b");
            mirror.hive("DROP TABLE a");

            Processor verify = mirror.group.processor("VerifyHiveTables");
            verify.enable();
            verify.runOnce();
            FlowQueue reports = mirror.group.queue("VerifyHiveTables", "different");
            Poll.until("a report", Mirror.PATIENCE, () -> reports.size() > 0);

            assertThat(reports.flowFiles().get(0))
                    .containsEntry("hivesync.verify.tables.different", "1")
                    .containsEntry("hivesync.verify.tables.equal", "1");
            assertThat(new ObjectMapper()
                            .readTree(reports.contents().get(0))
                            .at("/tables/0/repair")
                            .asText())
                    .isEqualTo("copying");
            mirror.assertEqual();

            mirror.run("SET sql_log_bin = 0; UPDATE a SET v = 7");
            restartCapture(mirror, "Copy Again", " `" + mirror.database.toUpperCase(Locale.ROOT) + "`.A ,\r\n");
            mirror.run("INSERT INTO a VALUES (3,3)");
            mirror.assertEqual();
            assertThat(sequences(mirror, "b")).containsExactlyInAnyOrderElementsOf(untouched);

            List<String> copied = sequences(mirror, "a");
            restartCapture(mirror, "Batch Latency", "90 millis");
            mirror.run("INSERT INTO b VALUES (3,3)");
            mirror.await();
            assertThat(sequences(mirror, "a")).containsExactlyInAnyOrderElementsOf(copied);
        }
    }

    @Test
    @LongTest
    void aTableThatIsLeftOutAndTakenInAgainEndsEqual(Stack stack) throws Exception {
        try (Mirror mirror = new Mirror(stack, "again")) {
            mirror.run(TABLES);
            mirror.start();

            restartCapture(mirror, "Table Name Pattern", "b");
            mirror.run("DELETE FROM a WHERE id = 1; UPDATE a SET v = 5; INSERT INTO b VALUES (3,3)");
            mirror.await();
            assertThat(mirror.hive("SELECT v FROM a")).containsExactlyInAnyOrder("1", "2");
            assertThat(VerifyOnce.run(mirror.group, Map.of("Report Format", "Table"))
                            .report())
                    .contains("MySQL and Hive are equal: 1 table, 3 rows.");

            restartCapture(mirror, "Table Name Pattern", ".*");
            mirror.run("INSERT INTO a VALUES (4,4)");
            mirror.assertEqual();
        }
    }

    @Test
    @LongTest
    void aBatchThatIsLostToFailureIsMadeGood(Stack stack) throws Exception {
        try (Mirror mirror = new Mirror(stack, "failure")) {
            mirror.run(TABLES);
            mirror.capture().setProperties(Map.of("Heartbeat Interval", "2 sec"));
            mirror.sink().setProperties(Map.of("Missing Batch Timeout", "3 sec"));
            mirror.start();

            mirror.hive("ALTER TABLE a SET TBLPROPERTIES ('hivesync.flow'='another')");
            mirror.run("DELETE FROM a WHERE id = 1; UPDATE a SET v = 5");
            Poll.until("a refusal", Mirror.PATIENCE, () -> mirror.failures().size() > 0);
            mirror.hive("ALTER TABLE a SET TBLPROPERTIES ('hivesync.flow'='" + mirror.database + "')");
            Poll.until(
                    "a new copy",
                    Mirror.PATIENCE,
                    () -> mirror.sink().bulletins().stream()
                            .anyMatch(bulletin -> bulletin.message().contains("It will be copied again")));

            mirror.failures().empty();
            mirror.assertEqual();
        }
    }

    @Test
    @LongTest
    void aDropWhoseBatchIsLostStillReachesHive(Stack stack) throws Exception {
        try (Mirror mirror = new Mirror(stack, "drop")) {
            mirror.run(
                    TABLES
                            + "CREATE TABLE part_1 LIKE a; INSERT INTO part_1 VALUES (1,1); CREATE TABLE part_2 LIKE a; INSERT INTO part_2 VALUES (2,2);");
            mirror.capture()
                    .setProperties(Map.of("Table Rules", "- table: part_\\d\n  target-table: parts\n  shards: true"));
            mirror.start();
            mirror.sink().stop();
            mirror.run("DROP TABLE a, part_1");
            CaptureView capture = new CaptureView(stack, mirror.group);
            Poll.until(
                    "the drops",
                    Mirror.PATIENCE,
                    () -> capture.state().orElseThrow().tables().size() == 2);
            mirror.capture().stop();
            mirror.batches().empty();

            mirror.run("INSERT INTO part_2 VALUES (3,3)");
            mirror.start();

            assertThat(mirror.hive("SHOW TABLES")).containsExactlyInAnyOrder("b", "parts");
            assertThat(mirror.hive("SELECT id FROM parts")).containsExactlyInAnyOrder("2", "3");
        }
    }
}
