package io.hivesync.sandbox.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;

/**
 * A second name for the stack's folder, the same in every process. Hive mangles a path with a space, and reads an ACID
 * table as empty if a folder above it starts with a dot or an underscore.
 */
public final class CleanPath {
    private static final String SETTING = "link";
    // This is not java.io.tmpdir, whose own path may have a space or a dot.
    private static final Path PARENT = Path.of("/tmp");

    private CleanPath() {}

    /** Makes the link. Its name is remembered, since the metastore holds it even if the folder moves. */
    public static Path create(Home home) throws IOException {
        Path folder = home.resolve("");
        if (home.setting(SETTING).isEmpty()) {
            UUID digest = UUID.nameUUIDFromBytes((System.getProperty("user.name") + folder).getBytes(UTF_8));
            home.set(SETTING, PARENT.resolve("hivesync-" + digest).toString());
        }
        Path link = Path.of(home.setting(SETTING).orElseThrow());
        if (Files.exists(link, LinkOption.NOFOLLOW_LINKS)) {
            if (!isOurs(link)) {
                throw new StackException("The stack needs " + link + " for a link to its data, but that is another"
                        + " user's or is no link. Have it removed, or set HIVESYNC_HOME to another folder.");
            }
            if (Files.readSymbolicLink(link).equals(folder)) {
                return link;
            }
            Files.delete(link);
        }
        return Files.createSymbolicLink(link, folder);
    }

    static void remove(Home home) throws IOException {
        Optional<Path> link = home.setting(SETTING).map(Path::of);
        if (link.isPresent() && isOurs(link.get())) {
            Files.delete(link.get());
        }
    }

    private static boolean isOurs(Path link) throws IOException {
        return Files.isSymbolicLink(link)
                && Files.getOwner(link, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(Path.of("/proc/self")));
    }
}
