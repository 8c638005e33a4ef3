package io.hivesync.mysql.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Row;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.Delivery;
import io.hivesync.mysql.capture.state.StateCodec;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Runs capture on a recorded binlog, one step at a time on the test's own thread. */
final class Replay implements AutoCloseable {
    final FakeHost host = new FakeHost();
    final List<Delivery> deliveries = new ArrayList<>();
    final ReplayServer server;

    private final CaptureSettings settings;
    private SourceServer connection;
    private CaptureRun run;

    Replay(String recording) throws IOException {
        server = new ReplayServer(recording);
        settings = FakeHost.settings(server.node(), Optional.empty(), TableRules.NONE);
    }

    /** Returns the batches that capture makes of a whole recording, in which it must find nothing to warn of or to copy. */
    static List<Batch> batchesOf(String recording) throws Exception {
        try (Replay replay = new Replay(recording)) {
            replay.readAll();
            replay.stepAfter(FakeHost.LATENCY);
            assertThat(replay.host.warnings).isEmpty();
            assertThat(replay.host.errors).isEmpty();
            assertThat(replay.host.infos).noneMatch(message -> message.contains("copy"));
            return replay.batches();
        }
    }

    /** Starts capture from this state, or from none. */
    void open(CaptureState state) throws Exception {
        closeRun();
        connection = SourceServer.connect(settings.source());
        run = new CaptureRun(settings, connection, state, host, deliveries::add);
        run.open();
    }

    /** Starts capture and reads every event, while the clock stands still. */
    void readAll() throws Exception {
        open(null);
        // A step reads one event. The largest compressed transaction holds fewer than twenty.
        for (int step = 0; step < server.events.size() + 20; step++) {
            run.step();
        }
    }

    void stepAfter(Duration time) throws Exception {
        host.clock.advance(time);
        run.step();
    }

    List<Batch> batches() {
        return deliveries.stream()
                .flatMap(delivery -> delivery.batches().stream())
                .toList();
    }

    CaptureState state() {
        return StateCodec.decode(
                        deliveries.get(deliveries.size() - 1).checkpoint().encode())
                .orElseThrow();
    }

    /** Prints each changed row as the scripts select it: the table's name and then the values, with tabs between. */
    static List<String> rows(List<Batch> batches) {
        return batches.stream()
                .flatMap(batch -> batch.changes().stream()
                        .map(change -> batch.naming().name().table() + "\t" + print(change.row(), "\t")))
                .toList();
    }

    static String print(Row row, String separator) {
        return row.values().stream().map(Replay::print).collect(joining(separator));
    }

    static String print(Object value) {
        return value instanceof byte[] bytes
                ? HexFormat.of().withUpperCase().formatHex(bytes)
                : Objects.toString(value, "NULL");
    }

    private void closeRun() throws IOException {
        if (run != null) {
            run.close();
            connection.close();
        }
    }

    @Override
    public void close() throws IOException {
        try (server) {
            closeRun();
        }
    }
}
