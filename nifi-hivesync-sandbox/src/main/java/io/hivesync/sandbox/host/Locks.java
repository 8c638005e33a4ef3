package io.hivesync.sandbox.host;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** Keeps two commands from changing the same folder at once. */
public final class Locks {
    private static final Set<Path> HELD = new HashSet<>();

    private Locks() {}

    /** What is done under a lock. */
    public interface Work {
        void run() throws IOException;
    }

    /** Reentrant. A file lock belongs to the whole JVM, so its threads take turns first. */
    public static synchronized void holding(Path file, Work work) throws IOException {
        if (!HELD.add(file)) {
            work.run();
            return;
        }
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            if (channel.tryLock() == null) {
                Terminal.say("Waiting for another command that holds " + file);
                channel.lock();
            }
            work.run();
        } finally {
            HELD.remove(file);
        }
    }
}
