package io.hivesync.sandbox.bench;

import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Many small tables through one flow, beside one bare MERGE for each. */
final class ManyTables {
    private static final int ROWS = 100;
    private static final String DATABASE = "hivesync_bench_tables";
    private static final int ON_DIRECT_PATH = 1_000;
    private static final int ON_SQL_PATH = 50;
    private static final int WARM_UP_TABLES = 20;

    private ManyTables() {}

    static List<Measurement> direct(Rig rig) throws IOException, SQLException {
        return run(rig, Benchmark.TABLES, WritePath.DIRECT, rig.tables(ON_DIRECT_PATH), 0.2, 0.1);
    }

    static List<Measurement> sql(Rig rig) throws IOException, SQLException {
        return run(rig, Benchmark.SQLTABLES, WritePath.SQL, rig.tables(ON_SQL_PATH), 1, 1);
    }

    static List<Measurement> inLake(Rig rig, Benchmark benchmark, TableFormat format) throws IOException, SQLException {
        int count = rig.tables(ON_DIRECT_PATH);
        Measurement.Bar bar = new Measurement.Bar("1 GB heap", rig.hasSmallHeap());
        try (BenchFlow mirror = BenchFlow.intoLake(rig.stack(), format, DATABASE + "_" + format, Map.of(), Map.of())) {
            warmUp(mirror, count);
            return time(rig, benchmark, mirror, count, "in " + format.label()).stream()
                    .map(line -> line.mustReach(bar))
                    .toList();
        }
    }

    private static List<Measurement> run(
            Rig rig, Benchmark benchmark, WritePath path, int count, double copyBar, double changeBar)
            throws IOException, SQLException {
        rig.requireSmallHeap();
        try (BenchFlow mirror = new BenchFlow(rig.stack(), DATABASE, path, Map.of())) {
            Measurement merges = PlainHive.mergeEach(rig, mirror, warmUp(mirror, count), count);
            List<Measurement> lines = time(
                    rig, benchmark, mirror, count, path == WritePath.SQL ? "on the SQL path" : "on the direct path");
            return List.of(lines.get(0).atMost(copyBar, merges), lines.get(1).atMost(changeBar, merges));
        }
    }

    /** Returns one of the tables that it has used. */
    private static Items warmUp(BenchFlow mirror, int count) throws IOException, SQLException {
        Terminal.say("  Warming up");
        List<Items> warm = load(mirror, "warm", Math.min(count, WARM_UP_TABLES));
        mirrorAll(mirror);
        afterRestart(mirror, () -> changeEach(mirror, warm));
        return warm.get(0);
    }

    /** Returns the time of the first mirror, and that of one change in each table. */
    private static List<Measurement> time(Rig rig, Benchmark benchmark, BenchFlow mirror, int count, String where)
            throws IOException, SQLException {
        List<Items> tables = load(mirror, "t", count);
        Duration copy = rig.timed(benchmark, () -> mirrorAll(mirror));
        Duration change = afterRestart(mirror, () -> rig.timed(benchmark, () -> changeEach(mirror, tables)));
        mirror.requireEachMirrored(tables);
        String what = String.format(Locale.ROOT, "%,d tables %s, ", count, where);
        return List.of(
                Measurement.delay(what + "first mirror", copy), Measurement.delay(what + "one change each", change));
    }

    private static List<Items> load(BenchFlow mirror, String prefix, int count) throws IOException, SQLException {
        Terminal.say(String.format(Locale.ROOT, "  Making %,d tables of %d rows", count, ROWS));
        List<Items> tables = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            tables.add(mirror.load(prefix + i, ROWS));
        }
        return tables;
    }

    private static Duration mirrorAll(BenchFlow mirror) throws IOException, SQLException {
        Instant start = Instant.now();
        return mirror.whileCapturing(() -> mirror.timeUntilIdle(start));
    }

    // At its start, capture sends an empty batch of every table.
    private static Duration afterRestart(BenchFlow mirror, Rig.Work<Duration> work) throws IOException, SQLException {
        Instant start = Instant.now();
        return mirror.whileCapturing(() -> {
            mirror.timeUntilIdle(start);
            return work.run();
        });
    }

    private static Duration changeEach(BenchFlow mirror, List<Items> tables) throws IOException, SQLException {
        Instant start = Instant.now();
        for (Items table : tables) {
            table.updateRecent(1, ROWS);
        }
        return mirror.timeUntilIdle(start);
    }
}
