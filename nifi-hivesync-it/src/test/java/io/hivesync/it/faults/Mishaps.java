package io.hivesync.it.faults;

import io.hivesync.it.support.FrozenFolders;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Relay;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.hive.Site;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.Server;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BinaryOperator;

/** Brings faults upon a flow of each write path. It returns when a fault's cause is gone, and waits for no recovery. */
final class Mishaps {
    static final String ANSWERS_LOST = "commits whose answer was lost";

    private static final Duration WAIT_FOR_TRAFFIC = Duration.ofSeconds(2);
    private static final Duration WAIT_FOR_COMMIT = Duration.ofSeconds(10);
    private static final int FAULTS_WHILE_HELD_BACK = 3;

    private final Stack stack;
    private final Random random;
    private final BusyMirror direct;
    private final BusyMirror sql;
    private final Map<BusyMirror, Sidings> sidings = new HashMap<>();
    private final Map<Sidings, Integer> releases = new HashMap<>();
    private final Map<String, Long> figures = new ConcurrentSkipListMap<>();
    private final Map<String, Duration> longestStops = new ConcurrentSkipListMap<>();
    private int faults;

    private interface Step {
        void run() throws IOException;
    }

    /** Takes flows that are stopped. */
    Mishaps(Stack stack, BusyMirror direct, BusyMirror sql, Random random) throws IOException {
        this.stack = stack;
        this.random = random;
        this.direct = direct;
        this.sql = sql;
        sidings.put(direct, new Sidings(direct));
        sidings.put(sql, new Sidings(sql));
    }

    void cause(Fault fault) throws IOException {
        BusyMirror either = random.nextBoolean() ? direct : sql;
        // The direct path needs HiveServer2 only for DDL and upkeep.
        Relay toHive = (random.nextInt(4) == 0 ? direct : sql).ddlRelay();
        release(++faults);
        switch (fault) {
            case KILL_NIFI -> kill(stack.nifi(), either.writeRelay());
            case KILL_MYSQL -> kill(stack.mysql(), either.toMysql);
            case KILL_HIVE -> kill(stack.hive(), either.writeRelay());
            case CUT_MYSQL -> busy(either.toMysql).cut();
            case CUT_HIVESERVER -> busy(toHive).cut();
            case CUT_METASTORE -> busy(direct.toMetastore).cut();
            case LOSE_ANSWER_TO_COMMIT -> count(ANSWERS_LOST, direct.loseAnswerToCommit(WAIT_FOR_COMMIT) ? 1 : 0);
            case HANG_MYSQL -> hang(either.toMysql);
            case HANG_HIVESERVER -> hang(toHive);
            case HANG_METASTORE -> hang(direct.toMetastore);
            case ABANDON_MYSQL -> busy(either.toMysql).abandon();
            case ABANDON_METASTORE -> busy(direct.toMetastore).abandon();
            case STOP_WHILE_ALL_HANG ->
                CompletableFuture.allOf(stopWhileAllHang(direct), stopWhileAllHang(sql))
                        .join();
            case REFUSE_WRITES -> refuseWrites(either);
            case SHUFFLE -> {
                sidings.get(either).holdBack();
                releases.put(sidings.get(either), faults + FAULTS_WHILE_HELD_BACK);
            }
            case REPEAT -> count("FlowFiles repeated", sidings.get(either).repeat());
        }
        pause(1_000);
    }

    /** Sends on all that is held back. */
    void release() throws IOException {
        release(Integer.MAX_VALUE);
    }

    Sidings sidingsOf(BusyMirror mirror) {
        return sidings.get(mirror);
    }

    Map<String, Long> figures() {
        return figures;
    }

    Map<String, Duration> longestStops() {
        return longestStops;
    }

    private void release(int now) throws IOException {
        for (Sidings held : List.copyOf(releases.keySet())) {
            if (releases.get(held) <= now) {
                releases.remove(held);
                count("FlowFiles held back", held.release());
            }
        }
    }

    /** Aims a fault at work in progress, unless the flow still rests after the last one. */
    private Relay busy(Relay relay) throws IOException {
        count(relay.awaitTraffic(WAIT_FOR_TRAFFIC) ? "faults that met traffic" : "faults that met none", 1);
        return relay;
    }

    private void kill(Server server, Relay user) throws IOException {
        busy(user);
        server.kill();
        server.start();
    }

    private void hang(Relay relay) throws IOException {
        busy(relay).hang();
        pause(4_000);
        if (random.nextBoolean()) {
            relay.cut();
        }
        relay.resume();
    }

    private void refuseWrites(BusyMirror mirror) throws IOException {

        busy(mirror.writeRelay());
        Closeable frozen = stack.hive().site() == Site.STRICT
                ? new SafeMode(stack.hive().fileSystems())
                : new FrozenFolders(mirror.folders());
        try (frozen) {
            pause(4_000);
        }
    }

    // The flow starts again before the hang ends, so what the stop left behind goes on beside the new start.
    private CompletableFuture<Void> stopWhileAllHang(BusyMirror mirror) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        busy(mirror.writeRelay());
                        mirror.relays().forEach(Relay::hang);
                        Poll.until(
                                "capture and the sink to hang",
                                Mirror.PATIENCE,
                                () -> mirror.toMysql.isHolding()
                                        && (mirror.toHive.isHolding() || mirror.toMetastore.isHolding()));
                        timeStop("the sink of the " + mirror.path + " path", mirror.sink()::stop);
                        timeStop("capture", mirror.capture()::stop);
                        for (Service service : mirror.group().services()) {
                            timeStop(service.name(), service::disable);
                        }
                        mirror.capture().setProperties(Map.of("Copy Again", mirror.database + ".recopied # " + faults));
                        mirror.start();
                        mirror.relays().forEach(Relay::resume);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> new Thread(task).start());
    }

    private void timeStop(String component, Step stop) throws IOException {
        Instant start = Instant.now();
        stop.run();
        longestStops.merge(
                component, Duration.between(start, Instant.now()), BinaryOperator.maxBy(Duration::compareTo));
    }

    private void pause(int longestMillis) throws IOException {
        Timeline.pass(Duration.ofMillis(longestMillis / 4 + random.nextInt(longestMillis * 3 / 4)));
    }

    private void count(String what, long number) {
        figures.merge(what, number, Long::sum);
    }
}
