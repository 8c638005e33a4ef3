package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that no statement has room for, on the SQL path with no staging directory. */
@ExtendWith(LocalStack.class)
class PiecesIT {
    private static final String ROWS = "SELECT id, MD5(body), tail FROM ";

    private final MySqlServer source;
    private final MockFlow flow;

    PiecesIT(MySqlServer source, HiveServer hive) throws Exception {
        this.source = source;
        this.flow = new MockFlow(source, hive, WritePath.SQL);
    }

    @AfterEach
    void stop() {
        flow.close();
    }

    private void assertArrivesIn(String hiveTable, String key) throws Exception {
        flow.capture.run(
                "CREATE TABLE t (id INT " + key + ", body LONGTEXT, tail INT);"
                        + " INSERT INTO t VALUES (1, 'small', 1), (2, CONCAT('<', REPEAT('茶''${x}', 1000000), '>'), 2), (3, '', 3)");
        flow.sync();

        assertThat(flow.hive(ROWS + hiveTable))
                .containsExactlyInAnyOrderElementsOf(
                        Sources.select(source, ROWS + flow.capture.database + ".t").stream()
                                .map(row -> String.join("\t", row))
                                .toList());
    }

    @Test
    void arriveInAMirror() throws Exception {
        assertArrivesIn("t", "PRIMARY KEY");
    }

    @Test
    @LongTest
    void arriveInAMirrorWithoutAKey() throws Exception {
        assertArrivesIn("t", "");
    }

    @ParameterizedTest
    @ValueSource(strings = {"orc", "parquet"})
    @LongTest
    void arriveInAChangeLog(String format) throws Exception {
        flow.set("Table Rules", "- {table: t, mode: change-log, format: " + format + "}");
        assertArrivesIn("t_changes", "PRIMARY KEY");
    }

    @Test
    @LongTest
    void arriveInATableOfTheUsers() throws Exception {
        flow.hive(
                "CREATE TABLE t (id INT, body STRING, tail INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
        flow.set("Table Rules", "- {table: t, existing: true}");
        assertArrivesIn("t", "PRIMARY KEY");
    }
}
