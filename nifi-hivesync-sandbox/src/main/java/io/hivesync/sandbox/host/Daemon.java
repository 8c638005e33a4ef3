package io.hivesync.sandbox.host;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A background process that later commands find again through a file. */
final class Daemon {
    private static final Duration GRACE = Duration.ofSeconds(40);
    // Positions in /proc/PID/stat, counted from the field after the program's name.
    private static final int STATE = 0;
    private static final int THREADS = 17;
    private static final int START_TIME = 19;

    private final Path pidFile;
    private final Lifetime lifetime;

    Daemon(Path pidFile, Lifetime lifetime) {
        this.pidFile = pidFile;
        this.lifetime = lifetime;
    }

    void launch(ProcessBuilder program, Path log) throws IOException {
        // In a session of its own, neither Ctrl-C nor a closed terminal reaches the server.
        String setsid = Programs.require("setsid", "start a server");
        List<String> command = new ArrayList<>(List.of(setsid));
        command.addAll(program.command());
        Process server = program.command(command)
                .redirectInput(new File("/dev/null"))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        if (lifetime == Lifetime.THIS_JVM) {
            guard(server, setsid);
        }
        Files.writeString(pidFile, server.pid() + " " + startTime(server.pid()).orElse("ended"));
    }

    /** The guard reads a pipe that only this JVM holds open, so it wakes however the JVM ends. */
    private static void guard(Process server, String setsid) throws IOException {
        Process guard = new ProcessBuilder(setsid, "sh", "-c", "read -r _; kill -9 " + server.pid())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        // Process.destroy would also close the pipe, and so race with the guard.
        var unused = server.onExit().thenRun(() -> guard.toHandle().destroyForcibly());
    }

    Optional<ProcessHandle> process() throws IOException {
        if (!Files.exists(pidFile)) {
            return Optional.empty();
        }
        String[] recorded = Files.readString(pidFile).split(" ", -1);
        if (recorded.length != 2) {
            return Optional.empty();
        }
        long pid = Long.parseLong(recorded[0]);
        // The start time tells the server from a later process with the same id.
        return startTime(pid).filter(recorded[1]::equals).flatMap(same -> ProcessHandle.of(pid));
    }

    void stop() throws IOException {
        process().ifPresent(ProcessHandle::destroy);
        if (!Poll.within(GRACE, () -> process().isEmpty())) {
            kill();
        }
    }

    void kill() throws IOException {
        process().ifPresent(ProcessHandle::destroyForcibly);
        Poll.until(
                "the process in " + pidFile + " to end", GRACE, () -> process().isEmpty());
    }

    /** Returns when the process started, or nothing once it has ended. ProcessHandle would count a zombie that nobody reaps as alive. */
    private static Optional<String> startTime(long pid) {
        String stat;
        try {
            stat = Files.readString(Path.of("/proc", String.valueOf(pid), "stat"));
        } catch (IOException gone) {
            return Optional.empty();
        }
        String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
        boolean ended = fields[STATE].equals("Z") && fields[THREADS].equals("1");
        return ended ? Optional.empty() : Optional.of(fields[START_TIME]);
    }
}
