package io.hivesync.it.destination;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.it.support.Case;
import io.hivesync.it.support.LiveMirror;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LogFlow;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.util.Compressed;
import io.hivesync.verify.TableResult;
import io.hivesync.verify.Verifier;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Columns with any name can be written, read with SELECT * and compacted. The local Hive 4 compacts by query. */
@ExtendWith(LocalStack.class)
class ColumnNamesIT {
    private static final List<String> TABLES = List.of("sehir", "tick", "sheet", "keyless");
    private static final String NO_RULES = "[]";
    private static final String LOG = "- mode: change-log\n";
    private static final String NO_QUERY_COMPACTION = "hive.compactor.crud.query.based=false";
    private static final String OWNERS = "owner_s_23b2";
    private static final String LINES = "a_b_7e18";

    private final MySqlServer source;
    private final HiveServer hive;

    ColumnNamesIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    @ParameterizedTest
    @EnumSource
    @LongTest
    void aMirrorIsEqualAndCompacts(WritePath path) throws Exception {
        try (LogFlow flow = runCase(path, NO_RULES)) {
            assertThat(Oracle.compare(source, hive, flow.database).differences())
                    .isEmpty();
            for (String table : TABLES) {
                assertWhole(flow, table, "");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    @LongTest
    void aLogIsEqualAndCompacts(WritePath path) throws Exception {
        try (LogFlow flow = runCase(path, LOG)) {
            flow.assertViewsEqual();
            for (String table : TABLES) {
                assertWhole(flow, table + "_changes", partitionOf(flow, table + "_changes"));
                assertThat(shownColumns(flow, table + "_current"))
                        .hasSameSizeAs(flow.hive("DESCRIBE " + table + "_current"));
            }
        }
    }

    @Test
    @LongTest
    void aParquetLogKeepsTheNamesThatOnlyCompactionRefuses() throws Exception {
        try (LogFlow flow = runCase(WritePath.SQL, LOG + "  format: parquet")) {
            flow.assertViewsEqual();
            assertThat(shownColumns(flow, "sheet_current"))
                    .contains("price (€) %", "a;b")
                    .anyMatch(name -> name.startsWith("two_lines_"));
        }
    }

    @ParameterizedTest
    @EnumSource
    @LongTest
    void shardsMatchTheirColumnsInAnyOrder(WritePath path) throws Exception {
        try (LogFlow flow = newFlow(path, "- {target-table: t, shards: true}")) {
            flow.run(
                    "CREATE TABLE one (id INT PRIMARY KEY, `ılık` INT, ilik INT, `a;b` INT, `a'b` INT); INSERT INTO one VALUES (1,2,3,4,5)");
            flow.sync();
            flow.run("CREATE TABLE two (id INT PRIMARY KEY, `a'b` INT, `a;b` INT, ilik INT, `ılık` INT, `a\nb` INT);"
                    + " INSERT INTO two VALUES (1,5,4,3,2,6)");
            flow.sync();

            assertThat(flow.hive("SELECT * FROM t")).hasSize(2).allMatch(row -> row.startsWith("1\t2\t3\t4\t5\t"));
            assertWhole(flow, "t", "");
        }
    }

    @Test
    @LongTest
    void verificationFindsTheRepairedColumns() throws Exception {
        try (LiveMirror mirror = new LiveMirror(source, hive)) {
            mirror.run(
                    "CREATE TABLE t (`İl` INT PRIMARY KEY, `ılık` INT, ilik INT, `a\nb` INT); INSERT INTO t VALUES (1,2,3,4)");
            Verifier.Settings all =
                    new Verifier.Settings(Pattern.compile(".*"), Long.MAX_VALUE, Mirror.PATIENCE, false);
            assertThat(mirror.verify(all, Verifier.Cursor.START).report().tables())
                    .map(TableResult::result)
                    .containsExactly(TableResult.Outcome.EQUAL);
        }
    }

    @Test
    void anOldMirrorKeepsItsNamesUntilTheyFail() throws Exception {
        try (LogFlow flow = newFlow(Mirror.USUAL_PATH, NO_RULES)) {
            flow.connectWith(NO_QUERY_COMPACTION);
            flow.run("CREATE TABLE t (id INT PRIMARY KEY, `owner's` INT); INSERT INTO t VALUES (1, 2)");
            flow.sync();
            makeOld(flow, "t", Map.of(OWNERS, "owner's"));

            flow.run("INSERT INTO t VALUES (3, 4)");
            flow.sync();
            assertThat(flow.hive("SELECT `owner's` FROM t")).containsExactlyInAnyOrder("2", "4");

            flow.run("ALTER TABLE t MODIFY id VARCHAR(9)");
            flow.sync();
            assertThat(flow.hive("SELECT concat(id, 'x'), `owner's` FROM t"))
                    .as("after a new copy")
                    .containsExactlyInAnyOrder("1x\t2", "3x\t4");
            assertThat(flow.hive("DESCRIBE t").get(0)).contains("string");

            flow.mock.close();
            flow.connectWith("hive.compactor.crud.query.based=true");
            flow.run("INSERT INTO t VALUES (5, 6)");
            flow.sync();
            assertThat(flow.hive("SELECT " + OWNERS + " FROM t")).containsExactlyInAnyOrder("2", "4", "6");
            assertWhole(flow, "t", "");
        }
    }

    @ParameterizedTest
    @EnumSource
    @LongTest
    void anOldMirrorLosesOnlyTheNamesThatNoHiveCanShow(WritePath path) throws Exception {
        try (LogFlow flow = newFlow(path, "- {table: shard, target-table: shards, shards: true}")) {
            flow.connectWith(NO_QUERY_COMPACTION);
            flow.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, `owner's` INT, `a\nb` INT, ```c``` INT); CREATE TABLE shard LIKE t;"
                            + " INSERT INTO t VALUES (1,2,3,4); INSERT INTO shard VALUES (1,2,3,4)");
            flow.sync();
            List<String> repaired = shownColumns(flow, "t");
            for (String table : List.of("t", "shards")) {
                makeOld(flow, table, Map.of(OWNERS, "owner's", LINES, "a\nb", repaired.get(3), "`c`"));
            }
            assertThat(shownColumns(flow, "t")).hasSize(repaired.size() - 1);

            flow.run("INSERT INTO t VALUES (5,6,7,8); INSERT INTO shard VALUES (5,6,7,8)");
            flow.sync();

            for (String table : List.of("t", "shards")) {
                assertThat(flow.hive("SELECT id, `owner's`, " + LINES + ", " + repaired.get(3) + " FROM " + table))
                        .containsExactlyInAnyOrder("1\t2\t3\t4", "5\t6\t7\t8");
            }
        }
    }

    @Test
    @LongTest
    void anOldLogAndATableOfTheUsersKeepTheirNames() throws Exception {
        try (LogFlow flow =
                newFlow(Mirror.USUAL_PATH, "- {table: t, mode: change-log}\n- {table: mine, existing: true}")) {
            flow.hive("CREATE TABLE mine (id INT, `owner's` INT) STORED AS ORC TBLPROPERTIES ('transactional'='true')");
            flow.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, `owner's` INT); CREATE TABLE mine LIKE t; INSERT INTO t VALUES (1, 2)");
            flow.sync();
            flow.mock.close();
            flow.hive("ALTER TABLE t_changes CHANGE COLUMN " + OWNERS + " `owner's` INT CASCADE; DROP VIEW t_current");

            flow.run("INSERT INTO t VALUES (3, 4); INSERT INTO mine VALUES (5, 6)");
            flow.sync();

            assertThat(flow.hive("SELECT `owner's` FROM t_current; SELECT `owner's` FROM mine"))
                    .containsExactlyInAnyOrder("2", "4", "6");
        }
    }

    private LogFlow newFlow(WritePath path, String rules) throws Exception {
        LogFlow flow = new LogFlow(source, hive, path, rules);
        // Hive refuses a test's request to compact while it has one of its own.
        hive.run("CREATE DATABASE " + flow.database + " WITH DBPROPERTIES ('no_auto_compaction'='true')");
        return flow;
    }

    private LogFlow runCase(WritePath path, String rules) throws Exception {
        LogFlow flow = newFlow(path, rules);
        for (Case.Part part : new Case("", Resources.read(Case.class, "/cases/column-names.sql")).parts()) {
            flow.run(part.sql());
            flow.sync();
        }
        assertThat(flow.mock.sink.getLogger().getWarnMessages()).isEmpty();
        return flow;
    }

    /** Stops the sink, and gives a table the names of INT columns and the layout that version 1.0.0 gave it. */
    private void makeOld(LogFlow flow, String table, Map<String, String> oldNames) throws Exception {
        flow.mock.close();
        String alter = "ALTER TABLE " + flow.database + "." + table;
        String stored = flow.hive("SHOW TBLPROPERTIES " + table + " ('hivesync.layout')")
                .get(0);
        try (Connection connection = hive.connect();
                Statement statement = connection.createStatement();
                InputStream json = Compressed.open(stored.substring(stored.lastIndexOf('\t') + 1))) {
            for (Map.Entry<String, String> name : oldNames.entrySet()) {
                statement.execute(
                        alter + " CHANGE COLUMN " + name.getKey() + " " + HiveQl.identifier(name.getValue()) + " INT");
            }
            String layout = new String(json.readAllBytes(), UTF_8).replace(",\"spelling\":\"COMPACTABLE\"", "");
            statement.execute(alter + " SET " + HiveQl.properties(Map.of("hivesync.layout", Compressed.of(layout))));
        }
    }

    private static String partitionOf(LogFlow flow, String log) throws Exception {
        return flow.hive("SHOW PARTITIONS " + log)
                .get(0)
                .replaceFirst("dt=(.*)/hr=(.*)", " PARTITION (dt='$1', hr='$2')");
    }

    private List<String> shownColumns(LogFlow flow, String table) throws Exception {
        try (Connection connection = hive.connect();
                Statement statement = connection.createStatement()) {
            ResultSetMetaData columns = statement
                    .executeQuery("SELECT * FROM " + flow.database + "." + table + " t LIMIT 0")
                    .getMetaData();
            List<String> names = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                names.add(columns.getColumnLabel(column).substring("t.".length()));
            }
            return names;
        }
    }

    /** SELECT * shows every column, and the same rows after a major compaction. */
    private void assertWhole(LogFlow flow, String table, String partition) throws Exception {
        assertThat(shownColumns(flow, table))
                .hasSameSizeAs(flow.hive("DESCRIBE " + table).stream()
                        .takeWhile(row -> !row.startsWith("\t"))
                        .toList());
        List<String> rows = flow.hive("SELECT * FROM " + table);
        flow.hive("ALTER TABLE " + table + partition + " COMPACT 'major'");
        List<String> outcome = new ArrayList<>();
        Poll.until("the compaction of " + table, Mirror.PATIENCE, () -> {
            return outcome.addAll(flow.hive("SHOW COMPACTIONS").stream()
                    .filter(row -> row.contains(flow.database + "\t" + table + "\t")
                            && !row.matches("(?s).*\t(initiated|working)\t.*"))
                    .toList());
        });
        assertThat(outcome).allMatch(row -> row.matches(".*\t(succeeded|ready for cleaning)\t.*"));
        assertThat(flow.hive("SELECT * FROM " + table)).isNotEmpty().containsExactlyInAnyOrderElementsOf(rows);
    }
}
