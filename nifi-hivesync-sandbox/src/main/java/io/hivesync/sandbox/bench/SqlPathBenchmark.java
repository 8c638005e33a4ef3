package io.hivesync.sandbox.bench;

import io.hivesync.sandbox.flow.VerifyOnce;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The rates of templates/mirror.json, with and without a staging directory. */
final class SqlPathBenchmark {
    private static final String DATABASE = "hivesync_bench_sql";
    private static final int STAGED_ROWS = 1_000_000;
    private static final int PLAIN_ROWS = 100_000;

    private SqlPathBenchmark() {}

    static List<Measurement> staged(Rig rig) throws IOException, SQLException {
        int rows = rig.rows(STAGED_ROWS);
        try (BenchFlow mirror = stagedMirror(rig)) {
            Items table = mirror.table("staged", 0);
            table.insert(rows, Items.PER_TRANSACTION);
            Duration time = rig.timed(Benchmark.STAGED, () -> mirror.catchUp(table));
            mirror.requireMirrored(table);
            return List.of(new Measurement("SQL path with staged files, inserts", rows, time)
                    .atLeast(0.5, PlainHive.stagedMerge(rig, mirror, table)));
        }
    }

    /** Against the faster of the SQL path's two ways to copy. Its time includes that of setting the processor up through NiFi's API. */
    static List<Measurement> verification(Rig rig) throws IOException, SQLException {
        int rows = rig.rows(STAGED_ROWS);
        try (BenchFlow mirror = stagedMirror(rig)) {
            Items table = mirror.load("verified", rows);
            Measurement copy = new Measurement(
                    "SQL path with staged files, first copy",
                    rows,
                    rig.timed(Benchmark.VERIFY, () -> mirror.catchUp(table)));
            mirror.requireMirrored(table);
            Duration time = mirror.whileCapturing(() -> rig.timed(Benchmark.VERIFY, () -> {
                Instant start = Instant.now();
                VerifyOnce.Result result = VerifyOnce.run(mirror.flow(), Map.of("Tables", ".*\\.verified"));
                if (!result.isEqual()
                        || !Integer.toString(rows).equals(result.attributes().get("hivesync.verify.rows"))) {
                    throw new StackException("Verification did not find " + rows + " equal rows: " + result.report());
                }
                return Duration.between(start, Instant.now());
            }));
            return List.of(new Measurement("VerifyHiveTables on an equal table", rows, time).atLeast(1, copy));
        }
    }

    private static BenchFlow stagedMirror(Rig rig) throws IOException, SQLException {
        String staging = rig.stack().hive().stagingDirectory().toString();
        BenchFlow mirror = new BenchFlow(
                rig.stack(), DATABASE, WritePath.SQL, Map.of("Staging Directory", staging, "Max Round Size", "512 MB"));
        mirror.warmUp(rig.rows(STAGED_ROWS / 10));
        return mirror;
    }

    static List<Measurement> plain(Rig rig) throws IOException, SQLException {
        int rows = rig.rows(PLAIN_ROWS);
        try (BenchFlow mirror = new BenchFlow(rig.stack(), DATABASE, WritePath.SQL, Map.of())) {
            mirror.warmUp(Items.PER_TRANSACTION);
            Items table = mirror.load("plain", rows);
            Duration copy = rig.timed(Benchmark.SQL, () -> mirror.catchUp(table));
            table.mix(rows);
            Duration mixed = rig.timed(Benchmark.SQL, () -> mirror.catchUp(table));
            mirror.requireMirrored(table);
            return List.of(
                    new Measurement("SQL path with literals, first copy", rows, copy),
                    new Measurement("SQL path with literals, 50% updates and 10% deletes", rows, mixed));
        }
    }
}
