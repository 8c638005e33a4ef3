package io.hivesync.it.hiveql;

import static io.hivesync.it.hiveql.Put.ACID;
import static io.hivesync.it.hiveql.Put.arguments;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.hive.HiveServer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Scripts are split rightly, share statements, and keep their order. */
@ExtendWith(LocalStack.class)
class HiveQlScriptsIT {
    private final Put put;

    HiveQlScriptsIT(HiveServer hive) throws Exception {
        put = new Put(hive);
    }

    @AfterEach
    void close() throws Exception {
        put.close();
    }

    @Test
    void aDelimiterOrQuestionMarkInsideALiteralNeitherCutsNorShifts() throws Exception {
        put.runner.setProperty("Character Set", "UTF-16LE");
        String script = "\uFEFF-- what's this; a table?\r\nCREATE TABLE t (`a?` STRING, b STRING) STORED AS ORC;\r\n"
                + "INSERT INTO t VALUES ('x;y?', ?); /* ;? */\r\nINSERT INTO t SELECT concat(\"é?;\", ?), b FROM t;\r\n";
        put.runner.enqueue(script.getBytes(UTF_16LE), arguments("first", "second"));

        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("x;y?|first", "é?;second|first");
        assertThat(put.in("success").get(0).getAttributes())
                .containsEntry("query.input.tables", "t")
                .containsEntry("query.output.tables", "t");
    }

    @Test
    void waitingInsertsBecomeOneStatementPerTable() throws Exception {
        put.hive(
                "CREATE TABLE test2 (id INT, name VARCHAR(255), age INT) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';\n"
                        + "CREATE TABLE parts (id INT, k INT DEFAULT 7) PARTITIONED BY (p STRING) CLUSTERED BY (id) INTO 2 BUCKETS"
                        + ACID);
        for (int i = 0; i < 500; i++) {
            put.enqueue("insert into test2 values (" + i + ",'literal',30)");
            put.enqueue(
                    "INSERT INTO TABLE " + put.database + ".`Test2` (age, name, id) VALUES (?, ?, ?);", 30, "bound", i);
            put.enqueue("INSERT INTO parts PARTITION (p = 'a/b') (id) VALUES (?)", i);
            put.enqueue("INSERT INTO parts (p, id) VALUES (?, ?)", "c", i);
        }

        put.runAll();

        assertThat(put.sent("INSERT")).hasSize(2).noneMatch(sql -> sql.contains("bound"));
        assertThat(put.sent("insert")).isEmpty();
        assertThat(put.hive("SELECT * FROM test2"))
                .hasSize(1000)
                .doesNotHaveDuplicates()
                .contains("499|literal|30", "0|bound|30");
        assertThat(put.hive("SELECT * FROM parts"))
                .hasSize(1000)
                .doesNotHaveDuplicates()
                .contains("499|7|a/b", "0|7|c");
    }

    @Test
    void otherStatementsRunUnchangedBetweenTheBatchesAroundThem() throws Exception {
        put.enqueue("CREATE TABLE t (id INT)" + ACID);
        put.enqueue("INSERT INTO t VALUES (?)", 1);
        put.enqueue("INSERT INTO t VALUES (?)", 2);
        put.enqueue("update t set id = id-? -- ten more", -10);
        put.enqueue("INSERT INTO t VALUES (?)", 3);

        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("11", "12", "3");
        assertThat(put.sent("INSERT")).hasSize(2);
    }

    @Test
    void aRowThatHiveRefusesFailsAlone() throws Exception {
        put.hive("CREATE TABLE t (id INT NOT NULL)" + ACID);
        put.enqueue("INSERT INTO t VALUES (1)");
        put.enqueue("INSERT INTO t VALUES (NULL)");
        put.enqueue("INSERT INTO t VALUES (3)");

        put.run();

        assertThat(put.in("failure"))
                .extracting(MockFlowFile::getContent)
                .containsExactly("INSERT INTO t VALUES (NULL)");
        assertThat(put.errors("failure").get(0)).contains("NOT NULL");
        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void aBatchWithMorePartitionsThanHiveAllowsAtOnceIsSplit() throws Exception {
        put.hive("CREATE TABLE t (id INT) PARTITIONED BY (p INT)");
        put.enqueue("SET hive.exec.max.dynamic.partitions=2; SET hive.exec.dynamic.partition.mode=strict;"
                + " INSERT INTO t VALUES (1, 1); INSERT INTO t VALUES (2, 2); INSERT INTO t VALUES (3, 3);"
                + " INSERT INTO t VALUES (4, NULL)");

        put.runAll();

        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("1|1", "2|2", "3|3", "4|NULL");
        assertThat(put.sent("INSERT")).hasSize(3);
    }

    @Test
    void setAndUseHoldForTheirScriptAndForNoLaterBorrower() throws Exception {
        put.hive("CREATE TABLE t (v STRING)");
        String table = put.database + ".t";
        put.enqueue("SET hive.exec.parallel=true; USE default; INSERT INTO " + table
                + " SELECT concat(current_database(), ' ${hiveconf:hive.exec.parallel}')");
        put.enqueue("INSERT INTO t VALUES ('next ${hiveconf:hive.exec.parallel}')");
        put.enqueue("SET hivevar:who=me; SET my.own=1; INSERT INTO t VALUES ('${who}'); SELECT nothing FROM t");

        put.run();

        assertThat(put.errors("failure")).singleElement().asString().contains("Statement 4 of 4");
        assertThat(put.hive("SELECT * FROM t")).containsExactlyInAnyOrder("default true", "next false", "me");
        try (Connection next = put.pool.getConnection();
                Statement statement = next.createStatement();
                ResultSet row = statement.executeQuery("SELECT current_database(), '${who} ${hiveconf:my.own}'")) {
            assertThat(row.next()).isTrue();
            assertThat(row.getString(1)).isEqualTo(put.database);
            assertThat(row.getString(2)).isEqualTo("${who} ${hiveconf:my.own}");
        }
    }
}
