package io.hivesync.it.engines;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Iterables;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MockFlow;
import io.hivesync.sandbox.engine.Engine;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.util.List;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** HCatClient of Hive 3.1 and the reader of the server's own line, on the tables of a flow. */
@ExtendWith(LocalStack.class)
class HCatalogIT {
    @Test
    void theyListOurTablesReadAParquetLogAndMakeATarget(MySqlServer source, HiveServer hive) throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, WritePath.DIRECT)) {
            String database = flow.capture.database;
            // The metastore of Hive 4 lets no client of Hive 3 make an ACID table.
            boolean makesAcid = hive.line() == HiveLine.THREE;
            Engine.HCATALOG.query(
                    hive,
                    "create " + database + " theirs " + makesAcid + " id:int name:string",
                    "create " + database + " their_log false id:int name:string");
            flow.set("Table Rules", """
                    - {table: logged, mode: change-log, format: parquet}
                    - {table: theirs, existing: true}
                    - {table: appended, mode: change-log, existing: true, target-table: their_log}
                    - {table: parted, partition: name}
                    """);
            List<String> tables = List.of("mirrored", "logged", "theirs", "appended", "parted");
            for (String table : tables) {
                flow.capture.run(
                        ("CREATE TABLE %1$s (id INT PRIMARY KEY, name VARCHAR(9) COMMENT 'As on the label') COMMENT 'Goods';"
                                        + " INSERT INTO %1$s VALUES (1, 'one'), (2, 'two'), (3, 'three')")
                                .formatted(table));
            }
            List<MockFlowFile> refused = flow.deliver(flow.captured());
            String reason = Iterables.getOnlyElement(MockFlow.reasons(refused));
            assertThat(reason).contains(makesAcid ? "number of buckets is 0" : "not a full ACID table");
            flow.hive(reason.substring(reason.indexOf(makesAcid ? "ALTER TABLE" : "CREATE TABLE")));
            assertThat(flow.deliver(refused)).isEmpty();
            for (String table : tables) {
                flow.capture.run(
                        "UPDATE %1$s SET name = 'new' WHERE id = 2; DELETE FROM %1$s WHERE id = 3".formatted(table));
            }
            flow.sync();

            assertThat(flow.hive("SELECT id, name FROM theirs")).containsExactlyInAnyOrder("1\tone", "2\tnew");
            assertThat(flow.hive("SELECT id, `_hs_op` FROM their_log"))
                    .contains("2\tupdate", "3\tdelete")
                    .hasSize(5);
            assertThat(Engine.HCATALOG.query(hive, "list " + database))
                    .contains(
                            "database\t" + database,
                            "table\tmirrored\tGoods",
                            "column\tmirrored\tname\tstring\tAs on the label",
                            "column\tlogged_changes\tname\tstring\tAs on the label",
                            "partition\tparted\tnew")
                    .anyMatch(line -> line.matches("partition\tlogged_changes\t[\\d-]{10}/\\d\\d"));
            Engine reader = hive.line() == HiveLine.THREE ? Engine.HCATALOG_3_READER : Engine.HCATALOG_4_READER;
            assertThat(reader.query(hive, database, "logged_changes", "3"))
                    .containsExactlyInAnyOrder(
                            "1\tone\tcopy", "2\ttwo\tcopy", "3\tthree\tcopy", "2\tnew\tupdate", "3\tthree\tdelete");
            // The docs warn of what each reader makes of an ACID mirror.
            if (hive.line() == HiveLine.THREE) {
                assertThat(reader.query(hive, database, "mirrored", "2")).isEmpty();
            } else {
                assertThatThrownBy(() -> reader.query(hive, database, "mirrored", "2"))
                        .hasMessageContaining("ClassCastException");
            }
        }
    }
}
