package io.hivesync.it.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.google.common.base.Splitter;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LogFlow;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MockFlow;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.engine.Engine;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A real Flink runs the SQL of docs/engines.md, with the names of this test's servers and databases. */
@ExtendWith(LocalStack.class)
class FlinkIT {
    private static final String DELAY = "Partition Commit Delay";
    private static final String ITEM = "CREATE TABLE item (id INT PRIMARY KEY, price DECIMAL(9,2), at DATETIME(6))";

    private final MySqlServer source;
    private final HiveServer hive;

    FlinkIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    private List<String> statementsUnder(String heading, String database) throws IOException {
        String page = Files.readString(Stack.checkout().resolve("docs/engines.md"));
        Matcher block =
                Pattern.compile("(?s)# " + heading + "\n.*?```sql\n(.*?)```").matcher(page);
        assertThat(block.find()).as(heading).isTrue();
        return Splitter.on(";\n")
                .omitEmptyStrings()
                .splitToList(block.group(1)
                        .replace("/etc/hive/conf", ".")
                        .replace("thrift://metastore.example.com:9083", hive.metastoreUri())
                        .replace("shop", database));
    }

    private LogFlow newLog() throws Exception {
        LogFlow flow = new LogFlow(source, hive, WritePath.SQL, "- {mode: change-log, format: parquet, copy: false}");
        flow.mock.sink.setProperty(DELAY, "5 days");
        flow.run(ITEM);
        flow.sync();
        return flow;
    }

    /** Commits a statement as if the source's clock stood at this time, and delivers it. */
    private static void commitAt(LogFlow flow, Instant time, String statement) {
        assertThatCode(() -> {
                    flow.run("SET timestamp = " + time.getEpochSecond() + ";" + statement);
                    flow.sync();
                })
                .doesNotThrowAnyException();
    }

    @Test
    @LongTest
    void itListsAndReadsAParquetLog() throws Exception {
        try (LogFlow flow = newLog()) {
            flow.run(
                    "INSERT INTO item VALUES (1, 10, '2024-03-10 02:30:00.123456'); UPDATE item SET price = -12.5, at = NULL");
            flow.sync();
            List<String> rows = new ArrayList<>();

            Engine.FLINK_HIVE.query(hive, statementsUnder("Read a Parquet log", flow.database), rows::add);

            assertThat(rows)
                    .containsExactlyInAnyOrder(
                            "item_changes",
                            "item_committed",
                            "item_current",
                            // Hive's zone skips that time, so Hive 3 has it only in _hs_rescued.
                            "insert\t1\t10.00\t"
                                    + (hive.line() == HiveLine.THREE ? "null" : "2024-03-10T02:30:00.123456"),
                            "update\t1\t-12.50\tnull");
        }
    }

    @Test
    void itFollowsAParquetLogAndGetsEachHourOnlyOnceThatIsWhole() throws Exception {
        try (LogFlow flow = newLog()) {
            Instant second = Instant.now().minus(Duration.ofDays(3));
            commitAt(flow, Instant.now().minus(Duration.ofDays(9)), "INSERT INTO item (id) VALUES (1)");
            commitAt(flow, second, "INSERT INTO item (id) VALUES (2)");
            List<String> statements = new ArrayList<>(List.of("SET 'rows' = '3'"));
            statements.addAll(statementsUnder("Follow a Parquet log", flow.database));
            List<String> rows = new ArrayList<>();

            Engine.FLINK_HIVE.query(hive, statements, row -> {
                rows.add(row);
                if (rows.size() == 1) {
                    commitAt(flow, second, "DELETE FROM item WHERE id = 1");
                    flow.mock.close();
                    flow.mock.sink.setProperty(DELAY, "1 day");
                    commitAt(flow, Instant.now(), "INSERT INTO item (id) VALUES (3)");
                }
            });

            assertThat(rows).startsWith("insert\t1").containsExactlyInAnyOrder("insert\t1", "insert\t2", "delete\t1");
        }
    }

    @Test
    @LongTest
    void itReadsAnIcebergMirrorFromTheSameMetastore() throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, WritePath.SQL)) {
            flow.intoIceberg();
            flow.capture.run(ITEM + "; INSERT INTO item (id, price) VALUES (1, 10), (2, 20)");
            flow.sync();
            flow.capture.run("UPDATE item SET price = 12 WHERE id = 1; DELETE FROM item WHERE id = 2");
            flow.sync();
            List<String> rows = new ArrayList<>();

            Engine.FLINK_HIVE.query(hive, statementsUnder("Read an Iceberg mirror", flow.capture.database), rows::add);

            assertThat(rows).containsExactly("1\t12.00");
        }
    }
}
