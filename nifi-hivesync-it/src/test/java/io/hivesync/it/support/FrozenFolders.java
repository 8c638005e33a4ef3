package io.hivesync.it.support;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Has folders refuse all writes until it is closed, or this JVM ends. */
public final class FrozenFolders implements Closeable {
    // Permissions do not bind root.
    private static final String SCRIPT = """
            if [ "$(id -u)" = 0 ]; then tool=chattr freeze=+i thaw=-i; else tool=chmod freeze=a-w thaw=u+w; fi
            $tool -R $freeze "$@" 2>/dev/null
            echo
            read -r _
            $tool -R $thaw "$@" 2>/dev/null
            """;

    private final Process keeper;

    public FrozenFolders(List<Path> folders) throws IOException {
        ProcessBuilder shell = new ProcessBuilder("setsid", "sh", "-c", SCRIPT, "sh");
        folders.forEach(folder -> shell.command().add(folder.toString()));
        keeper = shell.start();
        keeper.getInputStream().read();
        if (folders.stream().anyMatch(Files::isWritable)) {
            close();
            throw new IOException(
                    "Cannot make " + folders + " refuse writes. As root, that needs chattr and a file system with its"
                            + " flag i. Run the tests as another user.");
        }
    }

    @Override
    public void close() throws IOException {
        keeper.getOutputStream().close();
        keeper.onExit().join();
    }
}
