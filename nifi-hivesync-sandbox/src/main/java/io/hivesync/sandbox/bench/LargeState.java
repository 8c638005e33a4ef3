package io.hivesync.sandbox.bench;

import static java.util.stream.Collectors.joining;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** What the definitions of many tables take in capture's state, and what they add to each of its commits. */
final class LargeState {
    private static final String DATABASE = "hivesync_bench_state";
    private static final int TABLES = 2_000;
    private static final int COMMITS = 15_000;
    private static final long ZOOKEEPER_BYTES = 0xfffff;

    private final Rig rig;
    private final Group flow;
    private final Processor capture;
    private final CaptureView view;
    private int rows;

    private LargeState(Rig rig, Group flow) throws IOException {
        this.rig = rig;
        this.flow = flow;
        this.capture = flow.processor(CaptureView.TYPE);
        this.view = new CaptureView(rig.stack(), flow);
    }

    static List<Measurement> run(Rig rig) throws IOException, SQLException {
        String drop = "SET sql_log_bin = 0; DROP DATABASE IF EXISTS " + DATABASE + ";";
        rig.stack().mysql().run(drop + "CREATE DATABASE " + DATABASE);
        Group flow = BenchFlow.importFlow(rig.stack(), TableFormat.HIVE, WritePath.DIRECT, DATABASE, DATABASE);
        try {
            return new LargeState(rig, flow).measure();
        } finally {
            flow.remove();
            rig.stack().mysql().run(drop);
        }
    }

    private List<Measurement> measure() throws IOException, SQLException {
        for (Service service : flow.services()) {
            service.enable();
        }
        flow.queue(CaptureView.TYPE, "success").setBackPressure(0);
        // Each row then fills a batch, and is a commit of its own.
        capture.setProperties(Map.of("Batch Size", "1 KB"));
        MadeUpSchema schema = new MadeUpSchema();
        int commits = rig.rows(COMMITS);
        int tables = rig.tables(TABLES);

        add(schema.createTable("busy"), 1);
        timeCommits(commits);
        Measurement one = new Measurement("Capture's commits of one row, 1 table", commits, timeCommits(commits));

        Terminal.say(String.format(Locale.ROOT, "  Making %,d tables of %d columns", tables, MadeUpSchema.COLUMNS));
        add(
                IntStream.range(1, tables)
                        .mapToObj(i -> schema.createTable(schema.tableName(i)))
                        .collect(joining()),
                tables);
        Duration time = timeCommits(commits);
        long bytes = StateCodec.sizeOf(capture.state());
        String what = String.format(
                Locale.ROOT, "Capture's commits of one row, %,d tables in %,d KB of state", tables, bytes >> 10);
        return List.of(new Measurement(what, commits, time)
                .beside(one)
                .mustReach(new Measurement.Bar("1 MB of state", bytes <= ZOOKEEPER_BYTES)));
    }

    private void add(String ddl, int tables) throws IOException {
        rig.stack().mysql().run("SET sql_log_bin = 0;" + ddl, DATABASE);
        capture.start();
        awaitCapture(tables);
        capture.stop();
    }

    private void awaitCapture(int tables) throws IOException {
        FilePosition end = CaptureView.endOf(rig.stack().mysql()).file();
        Poll.until("capture", Duration.ofMinutes(10), () -> {
            Rig.pause(Duration.ofSeconds(1));
            return view.state()
                    .filter(state -> state.tables().size() == tables && CaptureView.hasSentAll(state, end))
                    .isPresent();
        });
    }

    /** Measures the time from the commit of one transaction of so many statements until the last FlowFile. */
    private Duration timeCommits(int commits) throws IOException, SQLException {
        FlowQueue queue = flow.queue(CaptureView.TYPE, "success");
        int tables = view.state().orElseThrow().tables().size();
        queue.empty();
        capture.start();
        // At its start, capture sends an empty batch of every table.
        Poll.until("capture to start", Duration.ofMinutes(1), () -> queue.size() == tables);
        Duration time;
        try (Connection source = rig.stack().mysql().connect();
                Statement statement = source.createStatement()) {
            source.setAutoCommit(false);
            for (int i = 0; i < commits; i++) {
                statement.execute("INSERT INTO " + DATABASE + ".busy (id) VALUES (" + rows++ + ")");
            }
            time = rig.timed(Benchmark.STATE, () -> {
                Instant start = Instant.now();
                Receipts receipts = Receipts.ofFlowFiles(flow);
                source.commit();
                return Duration.between(start, receipts.lastOnce(() -> queue.size() >= tables + commits));
            });
        }
        capture.stop();
        return time;
    }
}
