package io.hivesync.sandbox.bench;

import io.hivesync.mysql.FilePosition;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;

/** The rates of templates/mirror-direct.json, other than those of {@link InsertBacklog}. */
final class DirectPathBenchmark {
    static final int ROWS = 2_000_000;

    /** The table that inserts go to, from one benchmark to the next. */
    static final String GROWING = "growing";

    private static final String COPIED = "copied";
    private static final int LARGE_TRANSACTION = 5_000_000;

    private DirectPathBenchmark() {}

    static List<Measurement> firstCopy(Rig rig) throws IOException, SQLException {
        int rows = rig.rows(ROWS);
        BenchFlow mirror = rig.direct();
        mirror.settle();
        Items table = mirror.load(COPIED, rows);
        Duration time = rig.timed(Benchmark.COPY, () -> mirror.catchUp(table));
        mirror.requireMirrored(table);
        return List.of(
                new Measurement("Into Hive, first copy", rows, time).atLeast(1.5, Peers.snapshot(rig, table, rows)));
    }

    static List<Measurement> mixedBacklog(Rig rig) throws IOException, SQLException {
        String what = "50% updates and 10% deletes";
        int rows = rig.rows(ROWS);
        BenchFlow mirror = rig.direct();
        Items table = mirror.table(COPIED, rows);
        FilePosition start = mirror.binlogEnd();
        table.mix(rows);
        Duration time = rig.timed(Benchmark.MIXED, () -> mirror.catchUp(table));
        mirror.requireMirrored(table);
        return List.of(new Measurement("Into Hive, " + what, rows, time)
                .atLeast(0.75, Peers.stream(rig, what, table, start, rows)));
    }

    static List<Measurement> largeTransaction(Rig rig) throws IOException, SQLException {
        int rows = rig.rows(LARGE_TRANSACTION);
        BenchFlow mirror = rig.direct();
        Items table = mirror.table(GROWING, 0);
        table.insert(rows, rows);
        Duration time = rig.timed(Benchmark.TRANSACTION, () -> mirror.catchUp(table));
        mirror.requireMirrored(table);
        return List.of(new Measurement("Into Hive, one transaction", rows, time)
                .mustReach(new Measurement.Bar("1 GB heap", rig.hasSmallHeap())));
    }
}
