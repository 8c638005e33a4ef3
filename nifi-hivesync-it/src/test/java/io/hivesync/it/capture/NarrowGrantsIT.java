package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.it.support.Sources;
import io.hivesync.it.support.TableRows;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the catalog hides from an account stops a table with the grant that cures it, and is never taken for absent. */
@Tag("source")
@ExtendWith(LocalStack.class)
class NarrowGrantsIT {
    private final MySqlServer source;
    private final String database;
    private final Probe probe;

    NarrowGrantsIT(MySqlServer source) throws Exception {
        this.source = source;
        this.database = Sources.freshDatabase(source, "narrow");
        this.probe = Probe.as(
                source, Sources.account(source, database, "REPLICATION SLAVE, REPLICATION CLIENT ON *.*"), database);
        probe.run("""
                CREATE TABLE a (id INT PRIMARY KEY);
                CREATE TABLE b (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES a (id) ON DELETE CASCADE);
                CREATE TABLE c (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES b (id) ON DELETE CASCADE);
                CREATE TABLE d (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES c (id) ON DELETE CASCADE);
                INSERT INTO a VALUES (1), (2); INSERT INTO b VALUES (1, 1), (2, 2);
                INSERT INTO c VALUES (1, 1), (2, 2); INSERT INTO d VALUES (1, 1), (2, 2)""");
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private void grant(String... rights) throws Exception {
        probe.run(Stream.of(rights)
                .map(right -> "GRANT " + right + " TO " + database)
                .collect(joining(";")));
    }

    private void awaitStop(String table, String grantOn) throws Exception {
        probe.takeUntil(() -> probe.troubles.stream()
                .anyMatch(message -> message.startsWith("Table " + database + "." + table + " is out of step")
                        && message.contains(
                                "Run GRANT SELECT ON `" + database + "`.`" + grantOn + "` TO `" + database + "`@`%`")));
    }

    private void assertEqual(String... tables) throws Exception {
        probe.catchUp();
        Map<String, TableRows> selected = SelectedTables.of(source, database);
        selected.keySet().retainAll(List.of(tables));
        assertThat(ModelMirror.of(probe.batches, new Random(1)))
                .hasSize(tables.length)
                .isEqualTo(selected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"secret VARCHAR(9) INVISIBLE, name VARCHAR(9)", "name VARCHAR(9), secret VARCHAR(9) INVISIBLE"})
    void aColumnOutsideTheGrantGoesNowhere(String columns) throws Exception {
        probe.run("CREATE TABLE inv (id INT PRIMARY KEY, " + columns
                + "); INSERT INTO inv (id, secret, name) VALUES (1, 'secret-1', 'ann')");
        grant("SELECT (id, name) ON inv");
        awaitStop("inv", "inv");
        probe.run("INSERT INTO inv (id, secret, name) VALUES (2, 'secret-2', 'bob')");
        FilePosition end = CaptureView.endOf(source).file();
        probe.takeUntil(() ->
                StateCodec.decode(probe.state()).orElseThrow().position().file().hasReached(end));
        assertThat(probe.rows("inv")).isEmpty();

        grant("SELECT ON inv");
        probe.close();
        assertEqual("inv");
    }

    @Test
    void rightsThatShrinkToColumnsDoNotHideACascade() throws Exception {
        grant("SELECT ON a", "SELECT ON b");
        assertEqual("a", "b");
        probe.close();
        probe.run("REVOKE SELECT ON b FROM " + database + "; DELETE FROM a WHERE id = 1");
        grant("SELECT (id, up) ON b");
        awaitStop("b", "b");

        // The running capture's own connection does not get a new global right.
        grant("SELECT ON *.*");
        // MySQL 9.6 writes a cascade's rows to the binlog, so capture has met c and d there, and has been waiting for
        // them.
        boolean logsCascades = Sources.select(source, "SHOW VARIABLES LIKE 'innodb_native_foreign_keys'")
                .contains(List.of("innodb_native_foreign_keys", "OFF"));
        String[] known = logsCascades ? new String[] {"a", "b", "c", "d"} : new String[] {"a", "b"};
        assertEqual(known);
        probe.run("INSERT INTO a VALUES (3); INSERT INTO b VALUES (3, 3); DELETE FROM a WHERE id = 2");
        assertEqual(known);
    }

    @Test
    void aChainOfCascadesMustBeSeenToItsTop() throws Exception {
        probe.tables = "c|d";
        grant("SELECT ON c", "SELECT ON d");
        awaitStop("d", "b");
        grant("REFERENCES ON b");
        probe.close();
        awaitStop("d", "a");
        grant("REFERENCES ON a");
        probe.close();
        assertEqual("c", "d");

        probe.run("DELETE FROM a WHERE id = 1");
        assertEqual("c", "d");
    }

    @Test
    void aColumnThatWasAddedWithTheBinlogOffShiftsNoValue() throws Exception {
        probe.tables = "t";
        probe.run("CREATE TABLE t (id BIGINT PRIMARY KEY, n BIGINT)");
        grant("SELECT ON t");
        assertEqual("t");
        probe.run(
                "SET sql_log_bin = 0; ALTER TABLE t ADD x BIGINT AFTER id; SET sql_log_bin = 1; INSERT INTO t VALUES (1, 7, 8)");

        assertEqual("t");
        assertThat(probe.rows("t")).containsOnly(List.of("1", "7", "8"));
    }
}
