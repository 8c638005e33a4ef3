package io.hivesync.sandbox.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** One server of the stack, with a folder of its own in the stack's home. */
public abstract class Server {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(5);

    protected final Home home;
    protected final Path folder;
    private final String name;
    private final Daemon daemon;

    protected Server(String name, Home home, Lifetime lifetime) {
        this.name = name;
        this.home = home;
        this.folder = home.resolve(name);
        this.daemon = new Daemon(folder.resolve("pid"), lifetime);
    }

    /** Obtains the programs, writes the configuration, and returns the command that runs the server. */
    protected abstract ProcessBuilder prepare() throws IOException;

    /** What the stack has chosen for this server's JVM, on top of the usual. */
    protected List<String> jvmOptions() throws IOException {
        return home.setting(folder.getFileName() + ".jvm")
                .map(options -> List.of(options.split(" ")))
                .orElse(List.of());
    }

    protected abstract boolean isReady() throws IOException;

    /** Whether a running server must restart to be what {@link #prepare} would now make. */
    protected boolean isOutdated() throws IOException {
        return false;
    }

    /** Where clients reach the server. */
    public abstract String address() throws IOException;

    public final String name() {
        return name;
    }

    public final boolean isRunning() throws IOException {
        return daemon.process().isPresent();
    }

    public final long pid() throws IOException {
        requireRunning();
        return daemon.process().orElseThrow().pid();
    }

    /** Starts the server unless it runs, and returns when it is ready. */
    public final void start() throws IOException {
        launch();
        awaitReady();
    }

    /** The first half of {@link #start}, for starting several servers side by side. */
    public final void launch() throws IOException {
        home.exclusively(() -> {
            if (isRunning()) {
                if (!isOutdated()) {
                    return;
                }
                daemon.stop();
            }
            Files.createDirectories(folder);
            ProcessBuilder program = prepare().directory(folder.toFile());
            Terminal.say("Starting " + name);
            daemon.launch(program, log());
        });
    }

    public final void awaitReady() throws IOException {
        Poll.until(name + " to start (see " + log() + ")", START_TIMEOUT, () -> {
            if (!isRunning()) {
                throw new StackException(name + " ended while starting. The end of " + log() + ":\n" + lastMessages());
            }
            return isReady();
        });
    }

    public void stop() throws IOException {
        if (isRunning()) {
            Terminal.say("Stopping " + name);
            home.exclusively(daemon::stop);
        }
    }

    /** Sends SIGKILL, and returns when the process is gone. */
    public void kill() throws IOException {
        daemon.kill();
    }

    public final Path log() {
        return folder.resolve(name + ".log");
    }

    public final List<String> lastLines(int count) throws IOException {
        Deque<String> last = new ArrayDeque<>();
        if (Files.exists(log())) {
            try (BufferedReader lines = new BufferedReader(new InputStreamReader(Files.newInputStream(log()), UTF_8))) {
                lines.lines().forEach(line -> {
                    last.add(line);
                    if (last.size() > count) {
                        last.remove();
                    }
                });
            }
        }
        return List.copyOf(last);
    }

    public final void requireRunning() throws IOException {
        if (!isRunning()) {
            throw new StackException(name + " is not running. Run ./hivesync up.");
        }
    }

    private String lastMessages() throws IOException {
        List<String> messages = lastLines(500).stream()
                .filter(line -> !line.startsWith("\tat "))
                .toList();
        return String.join("\n", messages.subList(Math.max(0, messages.size() - 15), messages.size()));
    }

    protected static boolean listens(int port) {
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }
}
