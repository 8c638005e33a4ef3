package io.hivesync.sandbox.bench;

import io.hivesync.mysql.FilePosition;
import io.hivesync.sandbox.host.TableFormat;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rates of templates/mirror-iceberg.json beside those of Flink CDC, on one table. */
final class IcebergBenchmark implements AutoCloseable {
    private static final String TABLE = "copied";

    private final Rig rig;
    private final BenchFlow mirror;
    private final int rows;
    private @Nullable FlinkCdc flink;

    IcebergBenchmark(Rig rig) throws IOException, SQLException {
        this.rig = rig;
        this.rows = rig.rows(DirectPathBenchmark.ROWS);
        this.mirror =
                BenchFlow.intoLake(rig.stack(), TableFormat.ICEBERG, "hivesync_bench_iceberg", Map.of(), Map.of());
        mirror.warmUp(rig.warmUpRows());
    }

    List<Measurement> firstCopy() throws IOException, SQLException {
        Items table = mirror.load(TABLE, rows);
        Duration time = rig.timed(Benchmark.ICEBERGCOPY, () -> mirror.catchUp(table));
        mirror.requireMirrored(table);
        flink = new FlinkCdc(rig, table, mirror.books());
        return List.of(new Measurement("Into Iceberg, first copy", rows, time).atLeast(3, flink.copy()));
    }

    List<Measurement> mixedBacklog() throws IOException, SQLException {
        String what = "50% updates and 10% deletes";
        Items table = mirror.table(TABLE, rows);
        if (flink == null) {
            flink = new FlinkCdc(rig, table, mirror.books());
            flink.copyUntimed();
        }
        FilePosition start = mirror.binlogEnd();
        table.mix(rows);
        Duration time = rig.timed(Benchmark.ICEBERGMIXED, () -> mirror.catchUp(table));
        mirror.requireMirrored(table);
        return List.of(
                new Measurement("Into Iceberg, " + what, rows, time).atLeast(2, flink.catchUp(what, start, rows)));
    }

    @Override
    public void close() throws IOException, SQLException {
        mirror.close();
    }
}
