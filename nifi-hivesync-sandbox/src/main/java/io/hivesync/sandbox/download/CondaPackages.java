package io.hivesync.sandbox.download;

import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Makes environments from conda-forge with the user's micromamba, mamba or conda. */
public final class CondaPackages {
    private CondaPackages() {}

    public static Optional<Path> tool() {
        return Stream.of("micromamba", "mamba", "conda")
                .flatMap(program -> Programs.find(program).stream())
                .findFirst();
    }

    /** Returns the environment's prefix. The arguments are package specifications and options of "create". */
    public static Path install(String name, List<String> arguments) throws IOException {
        Path entry = Cache.entry(name, arguments.toString(), folder -> {
            Path conda = tool().orElseThrow(() -> new StackException("Cannot download " + name
                    + " from conda-forge: none of micromamba, mamba and conda is on PATH. Install one."));
            Terminal.say("Downloading " + name + " from conda-forge");
            List<String> command = new ArrayList<>(List.of(
                    conda.toString(),
                    "create",
                    "--yes",
                    "--override-channels",
                    "--channel",
                    "conda-forge",
                    "--prefix"));
            command.add(folder.resolve("env").toString());
            command.addAll(arguments);
            Programs.run(new ProcessBuilder(command), line -> {
                if (line.contains("Total")) {
                    Terminal.say("  " + line.strip());
                }
            });
        });
        return entry.resolve("env");
    }
}
