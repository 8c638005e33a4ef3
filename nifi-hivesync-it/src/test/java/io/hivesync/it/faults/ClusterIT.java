package io.hivesync.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.nifi.RouteChangeEvents;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** Mirrors on a NiFi cluster whose primary node dies under load, and comes back with its old queue. */
@ExtendWith(LocalStack.class)
class ClusterIT {
    private static final int STALE_FLOWFILES = 20;

    private final Cluster cluster;
    private final List<BusyMirror> mirrors = new ArrayList<>();
    private final Timeline timeline = new Timeline();

    ClusterIT(MySqlServer mysql, HiveServer hive) throws IOException {
        cluster = new Cluster(mysql, hive);
    }

    @AfterEach
    void end() throws IOException {
        try (cluster) {
            for (BusyMirror mirror : mirrors) {
                mirror.close();
            }
        }
    }

    @Test
    void theOtherNodeTakesOverAndTheStaleQueueFillsItsGap() throws Exception {
        failOverAndComeBackInTime(WritePath.DIRECT);
    }

    private void failOverAndComeBackInTime(WritePath... paths) throws IOException, SQLException {
        cluster.start();
        timeline.note("The cluster is up");
        for (WritePath path : paths) {
            BusyMirror mirror = new BusyMirror(cluster.primary(), path, path.ordinal());
            mirrors.add(mirror);
            mirror.sink().setProperties(Map.of("Missing Batch Timeout", "1 hour"));
            mirror.begin();
        }
        assertEqual();

        Stack dead = killPrimary();
        for (BusyMirror mirror : mirrors) {
            String note = writeNote(dead.mysql(), mirror);
            Poll.until("the new primary node to hold its batches", Mirror.PATIENCE, () -> {
                Timeline.pass(Duration.ofSeconds(2));
                return mirror.hive(
                                "SELECT state FROM " + mirror.housekeeping() + ".tables WHERE source_table = 'ledger'")
                        .contains("stale");
            });
            assertThat(mirror.hive("SELECT note FROM ledger"))
                    .as("a table that lacks earlier changes")
                    .doesNotContain(note);
        }
        bringBack(dead);
        assertEqual();
        for (BusyMirror mirror : mirrors) {
            assertThat(mirror.copiedTables())
                    .as("copies, though the queue came back in time")
                    .isEmpty();
        }
    }

    @Test
    @LongTest
    @Timeout(value = 40, unit = TimeUnit.MINUTES)
    void onBothPathsAStaleQueueFillsItsGapOrComesTooLateAndDoesNoHarm() throws Exception {
        failOverAndComeBackInTime(WritePath.values());

        for (BusyMirror mirror : mirrors) {
            mirror.sink().stop();
            mirror.sink().setProperties(Map.of("Missing Batch Timeout", "5 sec"));
            mirror.sink().start();
            mirror.capture().stop();
            mirror.capture().setProperties(Map.of("Heartbeat Interval", "15 sec"));
            mirror.capture().start();
        }

        Stack dead = killPrimary();
        for (BusyMirror mirror : mirrors) {
            String note = writeNote(dead.mysql(), mirror);
            Poll.until("a row from the new primary node", Mirror.PATIENCE, () -> {
                Timeline.pass(Duration.ofSeconds(2));
                return mirror.hive("SELECT note FROM ledger").contains(note);
            });
        }
        assertEqual();
        for (BusyMirror mirror : mirrors) {
            assertThat(mirror.copiedTables())
                    .as("copies in place of the missing queue")
                    .isEqualTo(Workload.NEVER_COPIED);
        }
        mirrors.forEach(mirror -> mirror.workload.resume());
        bringBack(dead);
        assertEqual();
    }

    /** Each node gets some of the heartbeats, and so both find that the same hours are complete. */
    @Test
    @LongTest
    void aClusterSendsEachSignalOnce() throws Exception {
        cluster.start();
        Stack primary = cluster.primary();
        BusyMirror mirror = new BusyMirror(primary, WritePath.DIRECT, 0);
        mirrors.add(mirror);
        // A zone may have any offset, so this one's hour ends three minutes from now.
        Instant end = Instant.now().plus(Duration.ofMinutes(3)).truncatedTo(ChronoUnit.SECONDS);
        ZoneOffset zone = ZoneOffset.ofTotalSeconds((int) -(end.getEpochSecond() % 3600));
        mirror.sink().setProperties(Map.of("Signal Period", "Hour", "Signal Zone", zone.getId()));
        mirror.capture().setProperties(Map.of("Heartbeat Interval", "2 sec"));
        mirror.sink().autoTerminate("success", "partition");
        FlowQueue signals = mirror.group().collect(mirror.sink(), "period");
        for (FlowQueue queue : mirror.group().queues()) {
            if (queue.destinationId().equals(mirror.sink().id())) {
                queue.balanceRoundRobin();
            }
        }
        mirror.begin();
        Poll.until("the signal", Mirror.PATIENCE, () -> signals.size() > 0);

        // A node's claim lasts a minute, and a second signal would come at its end.
        Instant later = Instant.now().plus(Duration.ofSeconds(90));
        Poll.until("the claim to run out", Mirror.PATIENCE, () -> Instant.now().isAfter(later));
        assertEqual();

        assertThat(signals.flowFiles())
                .extracting(signal ->
                        OffsetDateTime.parse(signal.get("hivesync.period.end")).toInstant())
                .containsExactly(end);
    }

    @Test
    @LongTest
    void eachTableShowsOnlyTrueStatesWhenItsBatchesAreBalancedOrRouted() throws Exception {
        cluster.start();
        for (int seed = 0; seed < 3; seed++) {
            mirrors.add(new BusyMirror(cluster.primary(), WritePath.DIRECT, seed));
        }
        mirrors.get(0).batches().balanceRoundRobin();
        mirrors.get(1).batches().balanceBy("hivesync.target");
        routeByOperation(mirrors.get(2));
        for (BusyMirror mirror : mirrors) {
            mirror.begin();
        }
        for (BusyMirror mirror : mirrors) {
            mirror.awaitHiveDatabases();
            mirror.analyst.resume();
        }
        Poll.until(
                "two statements of DDL on each source",
                Mirror.PATIENCE,
                () -> mirrors.stream()
                        .allMatch(mirror -> mirror.workload.counts().getOrDefault("DDL", 0) >= 2));
        assertEqual();
        for (BusyMirror mirror : mirrors) {
            timeline.note(mirror.analyst.assertTrueAnswers(mirror.workload.states));
            assertThat(mirror.copiedTables())
                    .as("needless copies, which could hide a loss")
                    .isEmpty();
        }
    }

    private static void routeByOperation(BusyMirror mirror) throws IOException {
        Processor router = mirror.group().createProcessor(RouteChangeEvents.class.getName(), Map.of());
        mirror.sendBatchesTo(router);
        for (String operation : List.of("insert", "update", "delete", "ddl")) {
            mirror.group().connect(router, operation, mirror.sink());
        }
        mirror.group().collect(router, "failure");
        router.start();
    }

    /** Kills it with its sinks in the middle of a round, and returns when the other node has taken over. */
    private Stack killPrimary() throws IOException, SQLException {
        Stack primary = cluster.primary();
        mirrors.forEach(mirror -> mirror.workload.resume());
        for (BusyMirror mirror : mirrors) {
            mirror.askThrough(cluster.otherThan(primary));
            assertThat(mirror.writeRelay().awaitTraffic(Mirror.PATIENCE)).isTrue();
            mirror.writeRelay().hang();
        }
        for (BusyMirror mirror : mirrors) {
            Poll.until(
                    "a queue on the primary node",
                    Mirror.PATIENCE,
                    () -> cluster.queued(primary, mirror.group()) >= STALE_FLOWFILES);
        }
        timeline.note("Killing the primary node");
        cluster.failOver(primary);
        timeline.note("The other node has taken over");
        for (BusyMirror mirror : mirrors) {
            mirror.writeRelay().cut();
            mirror.writeRelay().resume();
        }

        return primary;
    }

    private static String writeNote(MySqlServer source, BusyMirror mirror) throws IOException {
        String note = UUID.randomUUID().toString();
        source.run("REPLACE INTO ledger VALUES (-100, 0, '" + note + "')", mirror.database);
        return note;
    }

    // The sinks stand still only so that the queue can be counted.
    private void bringBack(Stack node) throws IOException {
        mirrors.forEach(mirror -> mirror.writeRelay().hang());
        cluster.bringBack(node);
        assertThat(cluster.primary()).isNotSameAs(node);
        for (BusyMirror mirror : mirrors) {
            long stale = cluster.queued(node, mirror.group());
            timeline.note("The old node is back with " + stale + " FlowFiles for the " + mirror.path + " path");
            assertThat(stale).isGreaterThanOrEqualTo(STALE_FLOWFILES);
            mirror.writeRelay().cut();
            mirror.writeRelay().resume();
        }
        for (BusyMirror mirror : mirrors) {
            Poll.until("the old queue to drain", Mirror.PATIENCE, () -> cluster.queued(node, mirror.group()) == 0);
        }
    }

    private void assertEqual() throws IOException, SQLException {
        mirrors.forEach(mirror -> mirror.workload.pause());
        for (BusyMirror mirror : mirrors) {
            timeline.note(mirror.path + ": " + mirror.assertEqual(Mirror.PATIENCE));
            for (String keyed : List.of("ledger", "recopied")) {
                assertThat(mirror.hive("SELECT id FROM " + keyed)).doesNotHaveDuplicates();
            }
        }
    }
}
