package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.mysql.copy.CopySettings;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.mysql.Numbers;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of old rows that capture does not foresee costs a copy. Writes with the binlog off stand in for such a change. */
@ExtendWith(LocalStack.class)
class SampleChecksIT {
    private final MySqlServer source;
    private final Probe probe;

    SampleChecksIT(MySqlServer source) throws Exception {
        this.source = source;
        this.probe = new Probe(source, 1 << 20);
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private void create(String key) throws Exception {
        probe.catchUp();
        probe.run("CREATE TABLE t (id INT " + key + ", word VARCHAR(9)); INSERT INTO t SELECT n, 'old' FROM "
                + Numbers.below(300));
        probe.catchUp();
    }

    private void assertCopiedBecause(String difference) throws Exception {
        probe.catchUp();
        assertThat(probe.troubles)
                .singleElement()
                .asString()
                .contains(difference)
                .doesNotContain("unseen");
        assertThat(ModelMirror.of(probe.batches, new Random(1))).isEqualTo(SelectedTables.of(source, probe.database));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PRIMARY KEY | UPDATE t SET word = 'unseen' | other values in its column word
            PRIMARY KEY | DELETE FROM t                | one of its old rows has gone
            NULL        | UPDATE t SET word = 'unseen' | one of its old rows has gone or changed
            """)
    void rowsThatAnAlterWasTakenToKeep(String key, String unforeseen, String difference) throws Exception {
        create(key);
        probe.run(
                "SET sql_log_bin = 0; " + unforeseen + "; SET sql_log_bin = 1; ALTER TABLE t MODIFY word VARCHAR(20)");

        assertCopiedBecause(difference);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PRIMARY KEY", "NULL"})
    void theValueOfAColumnThatWasAddedWhileCaptureWasStopped(String key) throws Exception {
        create(key);
        probe.close();
        probe.run("ALTER TABLE t ADD note VARCHAR(9) DEFAULT 'x'; SET sql_log_bin = 0; UPDATE t SET note = 'unseen'");

        assertCopiedBecause("other values in its column note");
    }

    @Test
    void rowsOfATableThatHasBeenIdleSinceCaptureStarted() throws Exception {
        create("PRIMARY KEY");
        probe.close();
        // The sample is asked for at the start, and a later table's shape is confirmed only after it has come back.
        probe.copies = new CopySettings(1, OptionalLong.empty(), Optional.empty(), 1L << 30);
        probe.catchUp();
        probe.run("CREATE TABLE later (id INT)");
        probe.catchUp();
        probe.run(
                "SET sql_log_bin = 0; UPDATE t SET word = 'unseen'; SET sql_log_bin = 1; ALTER TABLE t MODIFY word VARCHAR(20)");

        assertCopiedBecause("other values in its column word");
    }

    @Test
    void rowsThatWereWrittenSinceAreNoDifference() throws Exception {
        create("PRIMARY KEY");
        probe.close();
        probe.run(
                "UPDATE t SET word = 'new' WHERE id < 9; ALTER TABLE t ADD n INT DEFAULT 1; UPDATE t SET n = id WHERE id < 50; DELETE FROM t WHERE id = 3");
        probe.catchUp();

        assertThat(probe.hasCopiedAny()).isFalse();
    }

    @Test
    void aTableThatCreateIfNotExistsFoundThere() throws Exception {
        probe.catchUp();
        probe.run(
                "SET sql_log_bin = 0; CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1); SET sql_log_bin = 1;"
                        + " LOCK TABLES t WRITE; CREATE TABLE IF NOT EXISTS t (id INT PRIMARY KEY); UNLOCK TABLES");

        assertCopiedBecause("rows from before it was created");
    }
}
