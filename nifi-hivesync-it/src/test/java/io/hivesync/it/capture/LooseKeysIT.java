package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Operation;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A rule's key that no index keeps unique. */
@ExtendWith(LocalStack.class)
class LooseKeysIT {
    private static final String KEYLESS = "CREATE TABLE t (code VARCHAR(9), n INT)";
    private static final String KEYED = "CREATE TABLE t (code VARCHAR(9), n INT PRIMARY KEY)";

    private final MySqlServer source;
    private final Probe probe;

    LooseKeysIT(MySqlServer source) throws IOException {
        this.source = source;
        this.probe = new Probe(source, 1 << 20);
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    private void begin(String table) throws Exception {
        probe.rules("- {table: t, key: code}");
        run(table + "; INSERT INTO t VALUES ('a', 1), ('A', 2)");
    }

    private void run(String script) throws Exception {
        probe.run(script);
        probe.catchUp();
    }

    private String problem() {
        return StateCodec.decode(probe.state()).orElseThrow().tables().get(0).problem();
    }

    private void assertStoppedBy(String script) throws Exception {
        probe.run(script);
        Predicate<Map<String, String>> caughtUp = Sources.caughtUpWithNow(source);
        probe.takeUntil(() -> !problem().isEmpty() || caughtUp.test(probe.state()));
        assertThat(problem()).contains(probe.database + ".t", "[code]", "equal in two");
    }

    private void assertMirrorHas(Integer... numbers) throws Exception {
        assertThat(ModelMirror.of(probe.batches, new Random(1)).get("t").rows())
                .map(row -> Integer.valueOf(row.get(1)))
                .containsExactlyInAnyOrder(numbers);
        assertThat(problem()).isEmpty();
    }

    private long copies() {
        return probe.messages.stream()
                .filter(message -> message.startsWith("Copying "))
                .count();
    }

    @ParameterizedTest
    @ValueSource(strings = {KEYLESS, KEYED})
    void aDuplicateThatComesAndGoesLeavesTheOtherRow(String table) throws Exception {
        begin(table);
        long before = copies();
        run("BEGIN; INSERT INTO t VALUES ('a', 3), ('A', 4), ('b', 5); DELETE FROM t WHERE n IN (2, 3, 5); COMMIT");

        assertMirrorHas(1, 4);
        assertThat(copies()).isEqualTo(before);
    }

    @Test
    void aDuplicateStopsItsTableForAsLongAsItLasts() throws Exception {
        begin(KEYLESS);
        assertStoppedBy("INSERT INTO t VALUES ('a', 1)");
        run("DELETE FROM t WHERE n = 1 LIMIT 1");

        assertMirrorHas(1, 2);
    }

    @Test
    @LongTest
    void aStopLosesNoDoubt() throws Exception {
        begin(KEYED);
        assertStoppedBy("INSERT INTO t VALUES ('a', 3), ('A', 4)");
        probe.close();
        probe.run("DELETE FROM t WHERE n = 3");
        probe.takeUntil(() -> probe.changes("t").stream().anyMatch(change -> change.operation() == Operation.DELETE));
        probe.close();
        run("DELETE FROM t WHERE n = 4");

        assertMirrorHas(1, 2);
    }

    @ParameterizedTest
    @LongTest
    @ValueSource(
            strings = {
                "UPDATE t SET code = 'a' WHERE n = 2",
                "INSERT INTO t VALUES (NULL, 3)",
                "INSERT INTO t WITH RECURSIVE s (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i < 39) SELECT LEAST(a.i * 40 + b.i, 1598), 3 + a.i * 40 + b.i FROM s a, s b",
                "ALTER TABLE t MODIFY code VARCHAR(9) BINARY NOT NULL, ADD UNIQUE u (code); ALTER TABLE t DROP INDEX u; INSERT INTO t VALUES ('a', 3)"
            })
    void everyWayToADuplicateIsNoticed(String script) throws Exception {
        begin(KEYED);
        assertStoppedBy(script);
        run("DELETE FROM t WHERE n > 1");

        assertMirrorHas(1);
    }

    @ParameterizedTest
    @LongTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
    FLOAT                             | 0.1
    DECIMAL(9,3)                      | 1.5
    BIGINT UNSIGNED                   | 18446744073709551615
    TIMESTAMP(3) NULL                 | '2024-01-01 12:00:00.100'
    BINARY(4)                         | x'00ff'
    BIT(5)                            | 9
    ENUM('x', 'y')                    | 'y'
    VARCHAR(9) CHARACTER SET latin1   | 'é''\\\\ '
    """)
    void aKeyOfAnyTypeIsFoundAgain(String type, String value) throws Exception {
        probe.rules("- {table: t, key: code}");
        run("CREATE TABLE t (code " + type + ", n INT); INSERT INTO t VALUES (" + value + ", 1)");
        run("BEGIN; INSERT INTO t VALUES (" + value + ", 2); DELETE FROM t WHERE n = 2; COMMIT");

        assertMirrorHas(1);
        assertStoppedBy("INSERT INTO t VALUES (" + value + ", 3)");
    }
}
