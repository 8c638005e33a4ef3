package io.hivesync.sandbox.bench;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import io.hivesync.sandbox.engine.Engine;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rates of templates/mirror-hudi.json beside those of Hudi's bare Java client, on one table. */
final class HudiBenchmark implements AutoCloseable {
    private static final String DATABASE = "hivesync_bench_hudi";
    private static final String TABLE = "copied";
    private static final String RESULT = "millis ";
    private static final double BAR = 0.7;

    private final Rig rig;
    private final BenchFlow mirror;
    private final int rows;
    private final HiveName bare;
    private boolean bareHasRows;

    HudiBenchmark(Rig rig) throws IOException, SQLException {
        this.rig = rig;
        this.rows = rig.rows(DirectPathBenchmark.ROWS);
        this.mirror = BenchFlow.intoLake(rig.stack(), TableFormat.HUDI, DATABASE, Map.of(), Map.of());
        this.bare = new HiveName(mirror.books(), "bare");
        mirror.warmUp(rig.warmUpRows());
    }

    List<Measurement> firstCopy() throws IOException, SQLException {
        Items table = mirror.load(TABLE, rows);
        Duration time = rig.timed(Benchmark.HUDICOPY, () -> mirror.catchUp(table));
        mirror.requireMirrored(table);
        return List.of(new Measurement("Into Hudi, first copy", rows, time)
                .atLeast(BAR, timeBare("first copy", table, "copy")));
    }

    List<Measurement> mixedBacklog() throws IOException, SQLException {
        String what = "50% updates and 10% deletes";
        Items table = mirror.table(TABLE, rows);
        if (!bareHasRows) {
            timeBare("first copy", table, "copy");
        }
        Path changes = Files.createTempFile("hivesync-changes", ".txt");
        try {
            try (Writer lines = Files.newBufferedWriter(changes)) {
                table.tell((operation, key) -> lines.write(operation + " " + key + "\n"));
                table.mix(rows);
            }
            Duration time = rig.timed(Benchmark.HUDIMIXED, () -> mirror.catchUp(table));
            mirror.requireMirrored(table);
            return List.of(new Measurement("Into Hudi, " + what, rows, time)
                    .atLeast(BAR, timeBare(what, table, changes.toString())));
        } finally {
            Files.delete(changes);
        }
    }

    /** @param work the word "copy", or a file that lists the changes */
    private Measurement timeBare(String label, Items table, String work) throws IOException, SQLException {
        String what = "Hudi's Java client, " + label;
        Terminal.say("  " + what);
        rig.awaitQuiet();
        String folder = rig.stack()
                .hive()
                .externalFolder(bare.database())
                .resolve(bare.table())
                .toUri()
                .toString();
        List<Duration> times = new ArrayList<>();
        Engine.HUDI_CLIENT.run(
                rig.stack().hive(),
                HudiBenchmark.class,
                "HudiPeer",
                List.of(folder, String.valueOf(rows), String.valueOf(rig.warmUpRows()), work),
                line -> {
                    if (line.startsWith(RESULT)) {
                        times.add(Duration.ofMillis(Long.parseLong(line.substring(RESULT.length()))));
                    }
                });
        if (!bareHasRows) {
            register(folder);
        }
        bareHasRows = true;
        EqualityCheck.requireEqual(rig.stack(), TableFormat.HUDI, table, bare.toString());
        return new Measurement(what, rows, times.get(0));
    }

    /** Lets Trino read the client's table, under the entry of the mirror. */
    private void register(String folder) throws IOException {
        rig.stack().hive().askMetastore(client -> {
            org.apache.hadoop.hive.metastore.api.Table entry =
                    Metastore.tableQuery(new HiveName(DATABASE, TABLE)).on(client);
            entry.setDbName(bare.database());
            entry.setTableName(bare.table());
            entry.unsetId();
            entry.getSd().setLocation(folder);
            entry.setParameters(new HashMap<>(Map.of("EXTERNAL", "TRUE")));
            client.create_table(entry);
            return true;
        });
    }

    @Override
    public void close() throws IOException, SQLException {
        mirror.close();
    }
}
