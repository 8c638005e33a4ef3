package io.hivesync.it.capture;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.SourceSettings;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows beyond Max Row Size, and beyond the server's own max_allowed_packet. */
@Tag("source")
@ExtendWith(LocalStack.class)
class RowLimitIT {
    private static final int LIMIT = 1 << 20;

    private final MySqlServer source;
    private final String database;
    private Probe probe;

    RowLimitIT(MySqlServer source) throws IOException {
        this.source = source;
        this.database = Sources.freshDatabase(source, "limit");
        readWith(LIMIT);
        probe.run(
                "CREATE TABLE t (id INT PRIMARY KEY, body LONGTEXT); CREATE TABLE other (id INT PRIMARY KEY); INSERT INTO t VALUES (0, 'small')");
    }

    @AfterEach
    void stop() {
        probe.close();
    }

    /** Goes on with another limit. */
    private void readWith(long largestRow) throws IOException {
        SourceSettings usual = Sources.flowAccount(source);
        Probe next = Probe.through(
                source,
                new SourceSettings(
                        usual.nodes(),
                        usual.user(),
                        usual.password(),
                        usual.timeout(),
                        usual.serverId(),
                        usual.tls(),
                        usual.queryDriver(),
                        largestRow),
                database);
        if (probe != null) {
            probe.close();
            next.restartFrom(probe.state());
            next.batches.addAll(probe.batches);
        }
        probe = next;
    }

    private void awaitTrouble(String text) throws InterruptedException {
        probe.takeUntil(() -> probe.troubles.stream().anyMatch(said -> said.contains(text)));
    }

    private List<Integer> mirroredLengths(String table) throws Exception {
        probe.catchUp();
        return ModelMirror.of(probe.batches, new Random(1)).get(table).rows().stream()
                .map(row -> row.get(1).length() / LIMIT)
                .toList();
    }

    /** Runs a script that needs a larger max_allowed_packet than the server has before and after. */
    private void runLarge(String script) throws IOException {
        probe.run("SET GLOBAL max_allowed_packet = 268435456");
        try {
            probe.run(script);
        } finally {
            probe.run("SET GLOBAL max_allowed_packet = DEFAULT");
        }
    }

    @Test
    void aLargerRowStopsItsTableAloneUntilTheLimitIsRaised() throws Exception {
        probe.catchUp();
        probe.run("INSERT INTO t VALUES (1, REPEAT('x', " + 2 * LIMIT + ")); INSERT INTO other VALUES (5)");

        awaitTrouble(database + ".t is out of step: one of its rows is larger than Max Row Size, 1 MB. Raise that");
        probe.takeUntil(() -> !probe.rows("other").isEmpty());
        readWith(4 * LIMIT);

        assertThat(mirroredLengths("t")).containsExactlyInAnyOrder(0, 2);
    }

    @Test
    @LongTest
    void aChangeLogStopsBeforeALargerRowAndLosesNothing() throws Exception {
        probe.rules("- {table: t, mode: change-log}");
        probe.catchUp();
        probe.run("INSERT INTO t VALUES (1, REPEAT('x', " + 2 * LIMIT + ")); DELETE FROM t WHERE id = 1");

        awaitTrouble("A row of " + database + ".t in the transaction that ends at");
        readWith(4 * LIMIT);
        probe.rules("- {table: t, mode: change-log}");
        probe.catchUp();

        assertThat(probe.rows("t")).extracting(row -> row.get(1).length()).containsExactly(5, 2 * LIMIT, 2 * LIMIT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"OFF", "ON"})
    @LongTest
    void aLargerRowThatIsGoneOrNotCapturedStopsNothing(String compression) throws Exception {
        probe.tables = "t";
        probe.catchUp();
        probe.close();
        String compress =
                Sources.isMariaDb(source) ? "SET GLOBAL log_bin_compress = " : "SET binlog_transaction_compression = ";
        runLarge(compress + compression
                + "; INSERT INTO t VALUES (1, REPEAT('x', 40000000)); CREATE TABLE big SELECT * FROM t;"
                + " DELETE FROM t WHERE id = 1; DROP TABLE big; INSERT INTO t VALUES (2, 'after');" + compress + "OFF");

        assertThat(mirroredLengths("t")).containsExactly(0, 0);
        assertThat(probe.troubles).singleElement().asString().contains("needs a new copy");
    }

    @Test
    @LongTest
    void aKeylessTableIsRefusedByName() throws Exception {
        probe.run("CREATE TABLE bag SELECT 1 id, REPEAT('x', " + 2 * LIMIT + ") body");

        awaitTrouble(database + ".bag is out of step: one of its rows is larger than Max Row Size");
        readWith(4 * LIMIT);

        assertThat(mirroredLengths("bag")).containsExactly(2);
    }

    @Test
    @LongTest
    void textBeyondTheServersPacketLimitArrivesByCopyAndByBinlog() throws Exception {
        readWith(SourceSettings.USUAL_LARGEST_ROW);
        runLarge("INSERT INTO t VALUES (1, REPEAT('x', " + 70 * LIMIT + "))");
        assertThat(mirroredLengths("t")).containsExactlyInAnyOrder(0, 70);

        probe.run("UPDATE t SET id = 2 WHERE id = 1");
        assertThat(mirroredLengths("t")).containsExactlyInAnyOrder(0, 70);
        assertThat(probe.troubles).isEmpty();
        assertThat(CaptureView.endOf(source).gtids()).isEqualTo(probe.state().get("binlog.gtids"));
    }
}
