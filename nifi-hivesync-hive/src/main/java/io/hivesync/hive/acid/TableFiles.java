package io.hivesync.hive.acid;

import com.fasterxml.jackson.databind.JsonNode;
import io.hivesync.util.Json;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.PathFilter;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.jspecify.annotations.Nullable;

/** Reads the files of one table or partition through the cache. One file is open at a time. */
final class TableFiles implements Closeable {
    private static final String COMPACTION_METADATA = "_metadata_acid";

    private record StripesOf(String scope, String folder) implements FileCache.Key<RowSpan.Run> {}

    private record GroupsOf(String scope, AcidFile file, int stripe) implements FileCache.Key<RowSpan.Run> {}

    private final AcidTable table;
    private final FileCache cache;
    private final String scope;
    private final List<Integer> watched;
    private @Nullable OpenFile open;

    /** @param scope a cache prefix that differs whenever the table or the watched columns do */
    TableFiles(AcidTable table, String scope, List<Integer> watched) {
        this.table = table;
        this.cache = table.warehouse().cache();
        this.scope = scope;
        this.watched = watched;
    }

    List<String> names() throws IOException {
        return visibleIn(table.folder()).stream()
                .map(entry -> entry.getPath().getName())
                .toList();
    }

    private List<FileStatus> visibleIn(Path folder) throws IOException {
        PathFilter visible =
                path -> !path.getName().startsWith("_") && !path.getName().startsWith(".");
        return List.of(table.fileSystem().listStatus(folder, visible));
    }

    boolean isCompacted(AcidFolder base) throws IOException {
        Path metadata = new Path(new Path(table.folder(), base.name()), COMPACTION_METADATA);
        if (!table.fileSystem().exists(metadata)) {
            return false;
        }
        try (InputStream json = table.fileSystem().open(metadata)) {
            return Json.parse(json, JsonNode.class).path("dataFormat").asText().equals("compacted");
        }
    }

    List<RowSpan> stripes(AcidFolder folder) throws IOException {
        return cache.get(new StripesOf(scope, folder.name()), () -> readStripes(folder))
                .spans();
    }

    private RowSpan.Run readStripes(AcidFolder folder) throws IOException {
        List<RowSpan> stripes = new ArrayList<>();
        for (FileStatus file : visibleIn(new Path(table.folder(), folder.name()))) {
            if (!file.isFile() || file.getPath().getName().endsWith("_flush_length")) {
                throw new UnfitTable("has " + file.getPath() + ", which is no finished ORC file");
            }
            if (file.getLen() > 0) {
                stripes.addAll(open(file.getPath(), file.getLen()).stripes(watchedIn(folder)));
            }
        }
        return new RowSpan.Run(stripes);
    }

    private List<Integer> watchedIn(AcidFolder folder) {
        return folder.kind() == AcidFolder.Kind.DELETE_DELTA ? List.of() : watched;
    }

    /** Returns the folder's row groups that pass the test. A stripe that fails it is skipped whole. */
    List<RowSpan> groups(AcidFolder folder, Predicate<RowSpan> wanted) throws IOException {
        List<RowSpan> groups = new ArrayList<>();
        for (RowSpan stripe : stripes(folder)) {
            if (stripe.rows() > 0 && wanted.test(stripe)) {
                groupsOf(stripe, folder).stream().filter(wanted).forEach(groups::add);
            }
        }
        return groups;
    }

    private List<RowSpan> groupsOf(RowSpan stripe, AcidFolder folder) throws IOException {
        AcidFile file = stripe.file();
        if (stripe.rows() <= file.rowsPerGroup()) {
            return List.of(stripe);
        }
        FileCache.Loader<RowSpan.Run> read =
                () -> new RowSpan.Run(open(file.path(), file.length()).groups(stripe, watchedIn(folder)));
        return cache.get(new GroupsOf(scope, file, stripe.stripe()), read).spans();
    }

    VectorizedRowBatch read(RowSpan group, List<Integer> columns) throws IOException {
        return open(group.file().path(), group.file().length()).read(group, columns);
    }

    private OpenFile open(Path path, long length) throws IOException {
        if (open == null || !open.file().path().equals(path)) {
            close();
            open = new OpenFile(table, path, length);
        }
        return open;
    }

    @Override
    public void close() throws IOException {
        OpenFile closing = open;
        open = null;
        IOUtils.close(closing);
    }
}
