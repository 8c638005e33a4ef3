package io.hivesync.sandbox.cli;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.bench.Benchmark;
import io.hivesync.sandbox.bench.Chart;
import io.hivesync.sandbox.bench.Measurement;
import io.hivesync.sandbox.bench.Rig;
import io.hivesync.sandbox.bench.Table;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "bench", description = "Starts what is not running, runs the benchmarks and prints one table.")
final class BenchCommand implements Callable<Integer> {
    private static final double SMALLEST_SCALE = 0.01;

    @Parameters(paramLabel = "NAME", arity = "0..*", description = "${COMPLETION-CANDIDATES}. Default: all.")
    List<Benchmark> names = new ArrayList<>();

    @Option(names = "--scale", paramLabel = "SHARE", description = "Runs this share of the sizes, from 0.01 to 1.")
    double scale = 1;

    @Option(
            names = "--tables",
            paramLabel = "COUNT",
            description = "How many tables there are in the benchmarks of many tables.")
    @Nullable
    Integer tables;

    @Option(names = "--profile", paramLabel = "FOLDER", description = "Keeps a flight recording of NiFi for each.")
    @Nullable
    Path profiles;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draws the rates as SVG.")
    @Nullable
    Path chart;

    @Override
    public Integer call() throws IOException, SQLException {
        if (!(scale >= SMALLEST_SCALE && scale <= 1)) {
            throw new StackException("--scale takes a number from " + SMALLEST_SCALE + " to 1.");
        }
        if (tables != null && tables < 1) {
            throw new StackException("--tables takes a number from 1 up.");
        }
        Stack stack = Stack.ofCommandLine();
        Set<Benchmark> chosen = names.isEmpty() ? EnumSet.allOf(Benchmark.class) : EnumSet.copyOf(names);
        if (chosen.stream().anyMatch(Benchmark::needsLakeNar)) {
            stack.nifi().addLakeNar();
        }
        stack.up();
        List<Measurement> lines = new ArrayList<>();
        // A flow of every database would capture the benchmarks' rows too, and take their cores.
        Optional<Group> paused = stack.flow().find(stack);
        if (paused.isPresent()) {
            paused.get().stop();
        }
        try (Rig rig = new Rig(stack, scale, tables == null ? OptionalInt.empty() : OptionalInt.of(tables), profiles)) {
            for (Benchmark benchmark : chosen) {
                Terminal.say("Benchmark " + benchmark);
                lines.addAll(benchmark.run(rig));
            }
        } finally {
            // A late failure does not take the earlier figures with it.
            print(lines);
            if (paused.isPresent()) {
                paused.get().start();
            }
        }
        if (chart != null) {
            Files.writeString(chart, Chart.of(lines));
        }
        return 0;
    }

    private void print(List<Measurement> lines) {
        if (!lines.isEmpty()) {
            System.out.print(Table.of(lines));
            if (scale < 1) {
                System.out.println("Sizes are scaled by " + scale + ". The bars are meant for the full sizes.");
            }
        }
    }
}
