package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Column;
import io.hivesync.model.SourceEvent;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** What capture makes of statements, also when it comes to them long after they ran. */
@Tag("source")
@ExtendWith(LocalStack.class)
class SchemaHistoryIT {
    private final MySqlServer source;
    private final Probe probe;
    private final Probe events;

    SchemaHistoryIT(MySqlServer source) throws Exception {
        this.source = source;
        this.probe = new Probe(source, 1 << 20);
        this.events = Probe.ofEvents(source, probe.database);
        probe.run("CREATE TABLE t (id INT PRIMARY KEY, v INT); INSERT INTO t VALUES (1, 1)");
        probe.catchUp();
        probe.messages.clear();
        events.catchUp();
        stop();
    }

    @AfterEach
    void stop() {
        probe.close();
        events.close();
    }

    private List<String> rowEvents() throws Exception {
        events.catchUp();
        return events.events.stream()
                .filter(SourceEvent.RowChanged.class::isInstance)
                .map(SourceEvent.RowChanged.class::cast)
                .map(row -> row.table().table() + " " + row.change().operation().label() + " "
                        + row.definition().columns().stream().map(Column::name).toList() + " "
                        + row.change().row().values())
                .toList();
    }

    private void assertEqual() throws Exception {
        probe.catchUp();
        assertThat(ModelMirror.of(probe.batches, new Random(1))).isEqualTo(SelectedTables.of(source, probe.database));
    }

    @Test
    void eachRowOfABacklogHasTheShapeThatItsTableHadThen() throws Exception {
        probe.run("""
                ALTER TABLE t MODIFY v INT UNSIGNED; INSERT INTO t VALUES (2, 4294967295);
                ALTER TABLE t MODIFY v VARCHAR(12) CHARSET gbk FIRST; INSERT INTO t VALUES ('山', 3);
                CREATE TABLE _t_gho LIKE t; ALTER TABLE _t_gho CHANGE v w ENUM('x','y'); INSERT INTO _t_gho VALUES ('x', 9);
                RENAME TABLE t TO _t_del, _t_gho TO t; INSERT INTO t VALUES ('y', 4);
                RENAME TABLE t TO u; DELETE FROM u WHERE id = 4; DROP TABLE u""");

        assertThat(rowEvents())
                .containsExactly(
                        "t insert [id, v] [2, 4294967295]",
                        "t insert [v, id] [山, 3]",
                        "t insert [w, id] [y, 4]",
                        "u delete [w, id] [y, 4]");
        assertThat(events.troubles).isEmpty();
    }

    @Test
    void eventsOfMinimalImagesHoldWholeRows() throws Exception {
        probe.run(
                "SET binlog_row_image = MINIMAL; UPDATE t SET id = 2; INSERT INTO t (id) VALUES (3); UPDATE t SET id = 4 WHERE id = 3");

        assertThat(rowEvents())
                .containsExactly("t update [id, v] [2, 1]", "t delete [id, v] [3, null]", "t update [id, v] [4, null]");
    }

    @Test
    void ddlIsReadInTheClientsCharacterSet(@TempDir Path folder) throws Exception {
        // The second byte of the first character is a backslash, and that of the second a backtick.
        String script =
                "ALTER TABLE t ADD `乣` VARCHAR(5) CHARSET utf8mb4 DEFAULT '乗', ADD e ENUM('乗','小') CHARSET gbk; INSERT INTO t (id, e) VALUES (2, 1);";
        source.run(
                Files.writeString(folder.resolve("gbk.sql"), script, Charset.forName("GBK")),
                "--default-character-set=gbk",
                probe.database);

        assertEqual();
        assertThat(probe.rows("t")).contains(Arrays.asList("2", null, "乗", "乗"));
        assertThat(probe.hasCopiedAny()).isFalse();
    }

    @Test
    void accountStatementsGoNowhere() throws Exception {
        String user = "u" + probe.database;
        probe.run("CREATE USER " + user + " IDENTIFIED BY 'open sesame'; GRANT SELECT ON t TO " + user + "; DROP USER "
                + user + "; TRUNCATE t");
        probe.catchUp();
        events.catchUp();

        assertThat(events.events).singleElement().asString().contains("TRUNCATE");
        assertThat(List.of(probe.messages, events.messages, probe.batches).toString())
                .doesNotContain(user, "sesame");
    }

    @Test
    void noRowGoesOutUnderANameThatTheAccountMayNotRead() throws Exception {
        String user = Sources.account(
                source,
                "u" + probe.database,
                "REPLICATION SLAVE, REPLICATION CLIENT ON *.*",
                "SELECT ON " + probe.database + ".t");
        try (Probe limited = Probe.as(source, user, probe.database)) {
            limited.catchUp();
            limited.close();
            limited.run(
                    "CREATE TABLE secret (id INT PRIMARY KEY); INSERT INTO secret VALUES (7); RENAME TABLE t TO vault; INSERT INTO vault VALUES (7, 7)");
            limited.takeUntil(() -> limited.troubles.size() == 2);

            assertThat(limited.troubles).allMatch(message -> message.contains("may not read"));
            assertThat(limited.batches)
                    .allMatch(batch -> batch.naming().name().table().equals("t"));
            assertThat(limited.rows("t")).containsExactly(List.of("1", "1"));
        }
    }

    @Test
    void aTableOfWhichOnlySomeColumnsMayBeReadIsNotFollowed() throws Exception {
        String user = Sources.account(
                source,
                "u" + probe.database,
                "REPLICATION SLAVE, REPLICATION CLIENT ON *.*",
                "SELECT (id) ON " + probe.database + ".t");
        try (Probe limited = Probe.as(source, user, probe.database)) {
            limited.takeUntil(() -> !limited.troubles.isEmpty());

            assertThat(limited.troubles).singleElement().asString().contains("may not read");
            assertThat(limited.batches).isEmpty();
        }
    }

    @Test
    void statementsOnTablesThatAreNotCapturedTriggerNothing() throws Exception {
        String other = Sources.freshDatabase(source, "other");
        probe.run("SET binlog_format = STATEMENT; CREATE TABLE " + other + ".t SELECT * FROM t; UPDATE " + other
                + ".t SET v = 2; ALTER TABLE " + other + ".t DROP v; DROP DATABASE " + other);
        probe.batches.clear();
        probe.catchUp();

        assertThat(probe.hasCopiedAny()).isFalse();
        assertThat(probe.batches).allMatch(batch -> batch.changes().isEmpty());
    }

    @Test
    void aTableMovesBetweenDatabasesAndGoesWithItsNewOne() throws Exception {
        String second = probe.database + "_second";
        probe.run("CREATE DATABASE " + second + "; CREATE TABLE stays (n INT); RENAME TABLE t TO " + second
                + ".t; INSERT INTO " + second + ".t VALUES (2, 2)");
        probe.catchUp();
        assertThat(ModelMirror.of(probe.batches, new Random(1)).get("t"))
                .isEqualTo(SelectedTables.of(source, second).get("t"));

        probe.run("DROP DATABASE " + second);

        assertEqual();
        assertThat(probe.hasCopiedAny()).isFalse();
    }

    @Test
    void anAlterThatWasKeptOutOfTheBinlogIsNoticedAtTheNextDdlOrRow() throws Exception {
        probe.run(
                "SET sql_log_bin = 0; ALTER TABLE t MODIFY v INT UNSIGNED; SET sql_log_bin = 1; INSERT INTO t VALUES (2, 4294967295); ALTER TABLE t ADD w INT");
        assertEqual();
        probe.run(
                "SET sql_log_bin = 0; ALTER TABLE t ADD x INT DEFAULT 3; SET sql_log_bin = 1; INSERT INTO t (id) VALUES (3)");
        assertEqual();

        assertThat(probe.troubles)
                .hasSize(2)
                .allMatch(message -> message.contains("is not as the binlog's statements left it"));
    }

    @Test
    void anAlterThatIsLoggedInTwoPhasesCountsOnceAndOnlyIfItCommits() throws Exception {
        assumeTrue(Sources.isMariaDb(source), "a feature of MariaDB");
        probe.run("SET binlog_alter_two_phase = ON; ALTER TABLE t ADD w INT DEFAULT 5; INSERT INTO t VALUES (2, 1, 1)");
        assertThatThrownBy(() -> probe.run("SET binlog_alter_two_phase = ON; ALTER TABLE t DROP w, ADD UNIQUE (v)"))
                .hasMessageContaining("Duplicate");

        assertEqual();
        assertThat(probe.hasCopiedAny()).isFalse();
    }

    @Test
    void aCopyGoesOnThroughAPlainChangeOfColumnsAndARename() throws Exception {
        try (Probe slow = new Probe(source, 2 << 10)) {
            slow.run("CREATE TABLE big (id INT PRIMARY KEY, v INT); INSERT INTO big SELECT n, n FROM "
                    + Numbers.below(600));
            slow.takeUntil(() -> !slow.changes("big").isEmpty());
            slow.run(
                    "ALTER TABLE big ADD w INT DEFAULT 5 FIRST, DROP v, RENAME TO large; UPDATE large SET w = 6 WHERE id IN (0, 599)");
            slow.catchUp();

            assertThat(ModelMirror.of(slow.batches, new Random(1))).isEqualTo(SelectedTables.of(source, slow.database));
            assertThat(slow.changes("large")).hasSizeBetween(100, 599);
            assertThat(slow.messages)
                    .filteredOn(message -> message.startsWith("Copying "))
                    .hasSize(1);
        }
    }
}
