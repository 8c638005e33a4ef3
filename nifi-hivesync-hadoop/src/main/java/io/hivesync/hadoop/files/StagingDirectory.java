package io.hivesync.hadoop.files;

import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Holds staged rows for Hive, in one folder for each statement. A folder's name says who wrote it and when its statement must be
 * over, so that the leftovers of a killed NiFi can be told from folders that another node still uses.
 */
public final class StagingDirectory implements Closeable {
    private static final Pattern FOLDER = Pattern.compile("hivesync_([0-9a-f-]{36})_until_(\\d{1,12})_[0-9a-f-]{36}");
    private static final Pattern LOCATION =
            Pattern.compile("([a-zA-Z][a-zA-Z0-9+.-]*:(?://[^/\\s]*)?)?((?:/+[a-zA-Z0-9][\\w.=@+-]*)*)/*");
    private static final Duration LONGEST_STATEMENT = Duration.ofDays(7);
    private static final Duration MARGIN = Duration.ofHours(1);
    private static final FsPermission NEW_DIRECTORY =
            new FsPermission(FsAction.ALL, FsAction.READ_EXECUTE, FsAction.NONE);

    private final HadoopSite site;
    private final Path location;
    private final UUID writer;
    private final Duration lifetime;
    private final Set<String> inUse = ConcurrentHashMap.newKeySet();

    /**
     * Takes ownership of the site, and closes it with this directory.
     *
     * @param writer an id that survives a restart, and differs between nodes and between processors
     * @param timeout the limit for one statement, or zero for none
     */
    public StagingDirectory(HadoopSite site, Path location, UUID writer, Duration timeout) {
        this.site = site;
        this.location = location;
        this.writer = writer;
        this.lifetime = (timeout.isZero() ? LONGEST_STATEMENT : timeout).plus(MARGIN);
    }

    /** Reads a location as typed. The IllegalArgumentException says what to write instead. */
    public static Path parse(String typed) {
        Matcher parts = LOCATION.matcher(typed.strip());
        if (typed.isBlank() || !parts.matches()) {
            throw new IllegalArgumentException("it must be an absolute path or a URI, such as"
                    + " hdfs://namenode:8020/staging/hivesync. Each folder's name must start with a letter or digit, and have"
                    + " only those and _ . = @ + -, since Hive may find no files under others.");
        }
        String root = parts.group(1) == null ? "" : parts.group(1);
        int colon = root.indexOf(':') + 1;
        return new Path(root.substring(0, colon).toLowerCase(Locale.ROOT)
                + root.substring(colon)
                + ("/" + parts.group(2)).replaceAll("/+", "/"));
    }

    public FileSystem fileSystem() throws IOException {
        return site.fileSystem(location);
    }

    /** Makes a folder. Its group has the rights that it has on the directory, and other users have none. */
    public Folder newFolder(Instant now) throws IOException {
        FileSystem files = fileSystem();
        if (!files.exists(location)) {
            FileSystem.mkdirs(files, location, NEW_DIRECTORY);
        }
        FsAction group = files.getFileStatus(location).getPermission().getGroupAction();
        String name = "hivesync_" + writer + "_until_" + now.plus(lifetime).getEpochSecond() + "_" + UUID.randomUUID();
        Path folder = files.makeQualified(new Path(location, name));
        inUse.add(name);
        try {
            FileSystem.mkdirs(files, folder, new FsPermission(FsAction.ALL, group, FsAction.NONE));
        } catch (IOException e) {
            inUse.remove(name);
            throw e;
        }
        return new Folder(this, folder);
    }

    /** Deletes this writer's folders that are not in use, and any writer's whose time is over. */
    public void removeLeftovers(Instant now) throws IOException {
        FileStatus[] entries;
        try {
            entries = fileSystem().listStatus(location);
        } catch (FileNotFoundException notYetMade) {
            return;
        }
        for (FileStatus entry : entries) {
            Matcher name = FOLDER.matcher(entry.getPath().getName());
            if (entry.isDirectory()
                    && name.matches()
                    && !inUse.contains(name.group())
                    && (name.group(1).equals(writer.toString())
                            || Long.parseLong(name.group(2)) < now.getEpochSecond())) {
                delete(entry.getPath());
            }
        }
    }

    private void delete(Path folder) throws IOException {
        if (!fileSystem().delete(folder, true) && fileSystem().exists(folder)) {
            throw new IOException("Cannot delete " + folder);
        }
    }

    @Override
    public void close() throws IOException {
        site.close();
    }

    @Override
    public String toString() {
        return location.toString();
    }

    /** One statement's folder. Closing it deletes it. */
    public record Folder(StagingDirectory directory, Path path) implements Closeable {
        @Override
        public void close() throws IOException {
            try {
                directory.delete(path);
            } finally {
                directory.inUse.remove(path.getName());
            }
        }
    }
}
