package io.hivesync.it.failover;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.Binlogs;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.OwnServers;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.capture.state.OnLostPosition;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.oracle.Oracle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A binlog that is purged, reset or another server's, and the way back. It starts a source of its own. */
@ExtendWith(LocalStack.class)
class LostPositionIT {
    private static final String TABLES =
            "CREATE TABLE t (id INT PRIMARY KEY); CREATE TABLE bag (n INT); INSERT INTO t VALUES (1), (2); INSERT INTO bag VALUES (1);";

    private static OwnServers servers;
    private static MySqlServer source;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        servers = new OwnServers(folder);
        source = servers.start("source", List.of());
    }

    @AfterAll
    static void stop() throws IOException {
        servers.close();
    }

    private static String error(Probe probe) throws InterruptedException {
        probe.takeUntil(() -> probe.state().containsKey(StateCodec.ERROR));
        return probe.state().get(StateCodec.ERROR);
    }

    private static void assertEqualAfterCopyingAgain(Probe probe) throws Exception {
        probe.close();
        probe.onLostPosition = OnLostPosition.COPY_AGAIN;
        probe.takeUntil(() -> !probe.state().containsKey(StateCodec.ERROR));
        probe.catchUp();
        assertThat(ModelMirror.of(probe.batches, new Random(1))).isEqualTo(SelectedTables.of(source, probe.database));
    }

    @Test
    void onePropertyMakesHiveEqualAgainAfterAPurge(HiveServer hive) throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, WritePath.DIRECT)) {
            flow.capture.run(TABLES + "CREATE TABLE gone (id INT PRIMARY KEY)");
            flow.sync();
            flow.capture.close();
            flow.capture.run(
                    "DELETE FROM t WHERE id = 1; ALTER TABLE t ADD v INT DEFAULT 5; INSERT INTO bag VALUES (1);"
                            + " DROP TABLE gone; CREATE TABLE made SELECT 7 id");
            Binlogs.purge(source);

            flow.capture.runUntil(() -> flow.capture.state().containsKey(StateCodec.ERROR));
            assertThat(flow.capture.state().get(StateCodec.ERROR))
                    .contains("now begins with", "Set On Lost Position to \"Copy again\"");
            flow.set("On Lost Position", "Copy again");
            flow.sync();

            assertThat(flow.hive("SHOW TABLES")).containsExactly("bag", "made", "t");
            assertThat(Oracle.compare(source, hive, flow.capture.database).differences())
                    .isEmpty();
        }
    }

    @Test
    void aResetBinlogIsFoundOutAlthoughItHasTheSamePositionsAgain() throws Exception {
        try (Probe probe = new Probe(source, 1 << 20)) {
            probe.run(TABLES);
            Binlogs.reset(source, 1);
            probe.run("INSERT INTO t VALUES (3)");
            probe.catchUp();
            probe.close();
            // A file's age is told in seconds.
            Thread.sleep(1_000);
            Binlogs.reset(source, 1);
            probe.run("INSERT INTO t VALUES (4); INSERT INTO t VALUES (5)");

            assertThat(error(probe)).contains("binlog.000001 on " + source.address() + " was begun at", "was reset");
            assertEqualAfterCopyingAgain(probe);
        }
    }

    @Test
    void anotherServerAtTheSameAddressIsFoundOut() throws Exception {
        try (Probe probe = new Probe(source, 1 << 20)) {
            probe.run(TABLES);
            Binlogs.reset(source, 1);
            probe.run("INSERT INTO t VALUES (3)");
            probe.catchUp();
            probe.close();
            source.kill();
            Folders.delete(source.log().resolveSibling("data"));
            source.start();
            Sources.run(source, "", "CREATE DATABASE " + probe.database);
            probe.run("CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (9)");

            assertThat(error(probe)).contains("Cannot resume", source.address(), "another server");
            assertEqualAfterCopyingAgain(probe);
        }
    }

    @Test
    void quietTablesKeepThePositionAheadOfThePurge() throws Exception {
        try (Probe probe = new Probe(source, 1 << 20)) {
            probe.run(TABLES);
            probe.catchUp();
            String other = Sources.freshDatabase(source, "other");
            Sources.run(source, other, TABLES + "FLUSH BINARY LOGS; INSERT INTO bag VALUES (2); FLUSH BINARY LOGS");
            probe.catchUp();
            Map<String, String> stored = probe.state();
            probe.close();
            Binlogs.purgeBeforeLast(source);
            probe.messages.clear();

            for (Map<String, String> state : List.of(stored, Binlogs.withoutGtids(stored))) {
                probe.restartFrom(state);
                probe.run("INSERT INTO bag VALUES (3)");
                probe.catchUp();
            }
            assertThat(probe.rows("bag")).extracting(row -> row.get(0)).containsExactly("1", "3", "3", "3");
            assertThat(probe.troubles).isEmpty();
            assertThat(probe.hasCopiedAny()).isFalse();
        }
    }
}
