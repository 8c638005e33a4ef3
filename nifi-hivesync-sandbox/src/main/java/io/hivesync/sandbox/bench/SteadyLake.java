package io.hivesync.sandbox.bench;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.hivesync.mysql.FilePosition;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.TableFormat;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** What ten minutes of changes make of an Iceberg table: how fast Trino scans it, and how many files it has. */
final class SteadyLake {
    private static final Duration BETWEEN_COMMITS = Duration.ofSeconds(10);
    private static final Duration BETWEEN_SAMPLES = Duration.ofSeconds(5);
    // The table itself grows by a twentieth between the two parts, and upkeep works in steps.
    private static final double LEVEL = 1.25;
    private static final int WARM_UP_SCANS = 10;
    private static final int SCANS = 9;

    /** All that is in the table's folder at one moment. */
    private record Sample(long files, long metadataBytes) {}

    private SteadyLake() {}

    static List<Measurement> run(Rig rig) throws IOException, SQLException {
        // With the default of an hour, no file would be deleted within the run.
        try (BenchFlow mirror = BenchFlow.intoLake(
                rig.stack(),
                TableFormat.ICEBERG,
                "hivesync_bench_steady",
                Map.of("Minimum Merge Interval", BETWEEN_COMMITS.toSeconds() + " sec"),
                Map.of("File Retention", "1 min"))) {
            Items table = mirror.table(Latency.STEADY, rig.rows(Latency.ROWS));
            FlinkCdc flink = new FlinkCdc(rig, table, mirror.books());
            flink.copyUntimed();
            int changes = rig.rows(Latency.CHANGES);
            FilePosition start = mirror.binlogEnd();
            Background<Boolean> peer = new Background<>(() -> {
                flink.follow(start, changes, BETWEEN_COMMITS);
                return true;
            });
            List<Sample> samples;
            try (peer) {
                samples = mirror.whileCapturing(
                        () -> rig.timed(Benchmark.ICEBERGSCAN, () -> load(rig, mirror, table, changes)));
                // Upkeep gets no quiet time before the scan.
                mirror.flow().stop();
                peer.result();
            }
            mirror.requireMirrored(table);
            EqualityCheck.requireEqual(rig.stack(), TableFormat.ICEBERG, table, flink.target());

            List<Measurement> lines = new ArrayList<>(scans(rig, mirror, table, flink));
            lines.add(growth("Files in its folder", samples, Sample::files));
            lines.add(growth("Bytes of metadata", samples, Sample::metadataBytes));
            return lines;
        }
    }

    private static List<Sample> load(Rig rig, BenchFlow mirror, Items table, int changes) throws IOException {
        Path folder = Folders.list(rig.stack().hive().externalFolder(table.database()), table.name() + "-*")
                .get(0);
        Receipts receipts = Receipts.ofHiveCommits(mirror.flow());
        List<Sample> samples = new ArrayList<>();
        try (Background<List<Instant>> writer = Latency.writeSteadily(table, changes)) {
            while (!writer.endsWithin(BETWEEN_SAMPLES)) {
                receipts.poll();
                samples.add(new Sample(
                        filesIn(folder).count(),
                        filesIn(folder.resolve("metadata"))
                                .mapToLong(File::length)
                                .sum()));
            }
            writer.result();
        }
        receipts.await(table, table.takeUnsent());
        return samples;
    }

    /** Unlike a walk of paths, this passes over a file that is deleted meanwhile. */
    private static Stream<File> filesIn(Path folder) {
        return Streams.stream(com.google.common.io.Files.fileTraverser().breadthFirst(folder.toFile()))
                .filter(file -> file.isFile() && !file.getName().endsWith(".crc"));
    }

    private static Measurement growth(String what, List<Sample> samples, ToLongFunction<Sample> figure) {
        int fifth = Math.max(1, samples.size() / 5);
        List<List<Sample>> fromEnd = Lists.partition(Lists.reverse(samples), fifth);
        Function<List<Sample>, Long> most =
                part -> part.stream().mapToLong(figure).max().orElseThrow();
        return Measurement.count(what + ", most in the last fifth", most.apply(fromEnd.get(0)))
                .atMost(LEVEL, Measurement.count(what + ", most in the fifth before", most.apply(fromEnd.get(1))));
    }

    private static List<Measurement> scans(Rig rig, BenchFlow mirror, Items table, FlinkCdc flink)
            throws IOException, SQLException {
        String compacted = mirror.books() + ".compacted";
        try (Connection connection = rig.stack().trino().connect(TableFormat.ICEBERG);
                Statement trino = connection.createStatement()) {
            trino.execute("CREATE TABLE " + compacted + " AS SELECT * FROM " + table.fullName());
            rig.awaitQuiet();
            List<Duration> times = medians(trino, List.of(compacted, table.fullName(), flink.target()));
            Measurement base = Measurement.delay("Trino's scan of a freshly compacted copy", times.get(0));
            return List.of(
                    Measurement.delay("Trino's scan of the mirror", times.get(1))
                            .atMost(1.5, base),
                    Measurement.delay("Trino's scan of Flink CDC's table", times.get(2))
                            .beside(base));
        }
    }

    /** The tables take turns, so that none gains from a warmer JVM. */
    private static List<Duration> medians(Statement trino, List<String> tables) throws SQLException {
        ListMultimap<String, Duration> times = ArrayListMultimap.create();
        for (int round = -WARM_UP_SCANS; round < SCANS; round++) {
            for (String table : tables) {
                long start = System.nanoTime();
                try (ResultSet row = trino.executeQuery(
                        "SELECT sum(id), sum(length(name)), sum(n), sum(price), sum(second(\"at\")), sum(length(body)) FROM "
                                + table)) {
                    row.next();
                }
                if (round >= 0) {
                    times.put(table, Duration.ofNanos(System.nanoTime() - start));
                }
            }
        }
        return tables.stream()
                .map(table -> Latency.percentile(times.get(table), 50))
                .toList();
    }
}
