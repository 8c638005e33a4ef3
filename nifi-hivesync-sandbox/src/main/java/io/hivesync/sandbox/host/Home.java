package io.hivesync.sandbox.host;

import java.io.IOException;
import java.io.StringReader;
import java.io.Writer;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

/** The folder with one stack's data, and the settings that must outlast a restart. */
public final class Home {

    private static final String LOCK = "stack.lock";
    private static final String SETTINGS = "stack.properties";
    // Below Linux's ephemeral range, where an outgoing connection could take a stopped server's port.
    private static final int FIRST_PORT = 20_000;
    private static final int LAST_PORT = 32_000;

    // A port looks free while its server is starting or stopped, so no JVM picks a port twice.
    private static final Set<Integer> PICKED_PORTS = ConcurrentHashMap.newKeySet();

    private final Path folder;

    public Home(Path folder) {
        this.folder = folder.toAbsolutePath().normalize();
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    public boolean exists() {
        return Files.exists(resolve(LOCK));
    }

    /** Runs work that starts, stops or deletes something. */
    public void exclusively(Locks.Work work) throws IOException {
        // A purge empties this folder, so it must never be one that holds something else.
        if (!Folders.list(folder, "*").isEmpty() && !exists()) {
            throw new StackException(
                    folder + " holds files that are not a stack's. Set HIVESYNC_HOME to a new or empty folder.");
        }
        Files.createDirectories(folder);
        Locks.holding(resolve(LOCK), work);
    }

    public Optional<String> setting(String name) throws IOException {
        return Optional.ofNullable(settings().getProperty(name));
    }

    public void set(String name, String value) throws IOException {
        Properties settings = settings();
        settings.setProperty(name, value);
        Path draft = resolve(SETTINGS + ".new");
        try (Writer out = Files.newBufferedWriter(draft)) {
            settings.store(out, null);
        }
        Files.move(draft, resolve(SETTINGS), StandardCopyOption.ATOMIC_MOVE);
    }

    public int port(String name) throws IOException {
        return Integer.parseInt(setting(name + ".port")
                .orElseThrow(() -> new StackException("There is no stack in " + folder + ". Run ./hivesync up.")));
    }

    /** Picks a free port the first time, and after that checks that the same one is still free. */
    public int claimPort(String name) throws IOException {
        while (setting(name + ".port").isEmpty()) {
            int candidate = ThreadLocalRandom.current().nextInt(FIRST_PORT, LAST_PORT);

            if (PICKED_PORTS.add(candidate)
                    && isFree(candidate)
                    && !settings().containsValue(String.valueOf(candidate))) {
                set(name + ".port", String.valueOf(candidate));
            }
        }
        int port = port(name);
        if (!isFree(port)) {
            throw new StackException("Another program listens on port " + port + ", which this stack keeps for " + name
                    + ". Stop that program, or start afresh with ./hivesync down --purge.");
        }
        return port;
    }

    /** Deletes all but the lock, which other commands may be waiting for. */
    public void purge() throws IOException {
        CleanPath.remove(this);
        for (Path entry : Folders.list(folder, "*")) {
            if (!entry.endsWith(LOCK)) {
                Folders.delete(entry);
            }
        }
    }

    private Properties settings() throws IOException {
        Properties settings = new Properties();
        if (Files.exists(resolve(SETTINGS))) {
            settings.load(new StringReader(Files.readString(resolve(SETTINGS))));
        }
        return settings;
    }

    private static boolean isFree(int port) throws IOException {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.isBound();
        } catch (BindException e) {
            return false;
        }
    }
}
