package io.hivesync.sandbox.bench;

import io.hivesync.sandbox.flow.WritePath;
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

    private static List<Measurement> run(
            Rig rig, Benchmark benchmark, WritePath path, int count, double copyBar, double changeBar)
            throws IOException, SQLException {
        rig.requireSmallHeap();
        try (BenchFlow mirror = new BenchFlow(rig.stack(), DATABASE, path, Map.of())) {
            Terminal.say("  Warming up");
            List<Items> warm = load(mirror, "warm", Math.min(count, WARM_UP_TABLES));
            mirrorAll(mirror);
            afterRestart(mirror, () -> changeEach(mirror, warm));
            Measurement merges = PlainHive.mergeEach(rig, mirror, warm.get(0), count);

            List<Items> tables = load(mirror, "t", count);
            Duration copy = rig.timed(benchmark, () -> mirrorAll(mirror));
            Duration change = afterRestart(mirror, () -> rig.timed(benchmark, () -> changeEach(mirror, tables)));
            EqualityCheck.requireEachMirrored(rig.stack(), tables);
            String what = String.format(
                    Locale.ROOT, "%,d tables on the %s path, ", count, path == WritePath.SQL ? "SQL" : "direct");
            return List.of(
                    Measurement.delay(what + "first mirror", copy).atMost(copyBar, merges),
                    Measurement.delay(what + "one change each", change).atMost(changeBar, merges));
        }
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
