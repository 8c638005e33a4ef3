package io.hivesync.iceberg.upkeep;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.catalog.TableHandle;
import io.hivesync.iceberg.files.Deletes;
import io.hivesync.iceberg.files.IcebergScans;
import io.hivesync.iceberg.files.RowWriter;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Rewrites small and wasteful files. It reads and writes beside the rounds, and takes its turn only to commit. Rows keep their
 * order, so one that was deleted meanwhile can be deleted from the new file, and a busy table is compacted like an idle one.
 */
public record FileRewriter(TableHandle table, IcebergScans scans) {
    private static final int GROUPS_PER_PASS = 20;
    static final int SHARED_DELETE_FILES = 6;

    /** @param copied the positions of the rows that went into the new file */
    private record Source(DataFile file, RoaringBitmap copied) {}

    private record Rewritten(List<Source> sources, @Nullable DataFile file) {}

    /** Returns whether more may be left to do. */
    boolean run() throws StoreException {
        return Lake.CALLS.call("compact " + table.name(), () -> {
            Draft old = table.read();
            List<FileScanTask> files = scans.plan(old.table());
            List<List<FileScanTask>> groups = groupsOf(old.table(), files);
            if (groups.isEmpty()) {
                mergeDeletes(old, files);
                return false;
            }
            rewrite(old, groups, row -> {}, draft -> {});
            Draft next = table.read();
            mergeDeletes(next, scans.plan(next.table()));
            return true;
        });
    }

    /** Rewrites the files at these locations with each row edited. It passes over one that has been replaced meanwhile. */
    public void edit(Set<String> locations, Function<Schema, Consumer<StructLike>> editor) throws StoreException {
        Lake.CALLS.call("rewrite " + table.name(), () -> {
            for (List<String> some : Iterables.partition(locations, GROUPS_PER_PASS)) {
                Draft old = table.read();
                List<List<FileScanTask>> groups = scans.plan(old.table()).stream()
                        .filter(file -> some.contains(file.file().location()))
                        .map(List::of)
                        .toList();
                if (!groups.isEmpty()) {
                    rewrite(old, groups, editor.apply(old.table().schema()), HistoryPurge::outdate);
                }
            }
            return true;
        });
    }

    private List<List<FileScanTask>> groupsOf(Table before, List<FileScanTask> all) {
        return all.stream()
                .sorted(Comparator.comparing(file -> file.file().dataSequenceNumber()))
                .collect(Collectors.groupingBy(file -> Deletes.partitionOf(before, file.file())))
                .values()
                .stream()
                .flatMap(files ->
                        CompactionChoice.of(files.stream()
                                        .map(file -> candidateOf(before, file))
                                        .toList())
                                .stream())
                .limit(GROUPS_PER_PASS)
                .toList();
    }

    private void rewrite(Draft old, List<List<FileScanTask>> groups, Consumer<StructLike> edit, Consumer<Table> also)
            throws StoreException, IOException {
        List<Rewritten> rewritten = new ArrayList<>();
        try {
            for (List<FileScanTask> group : groups) {
                rewritten.add(rewrite(old, group, edit));
            }
        } catch (IOException | RuntimeException e) {
            old.discard();
            throw e;
        }
        if (!table.change(draft -> replace(draft, rewritten, also))) {
            old.discard();
        }
    }

    private CompactionChoice.Candidate<FileScanTask> candidateOf(Table before, FileScanTask file) {
        PositionDeleteIndex deleted = scans.deletesOf(before, file);
        return new CompactionChoice.Candidate<>(
                file,
                file.file().fileSizeInBytes(),
                file.file().recordCount(),
                deleted.isEmpty() ? 0 : deleted.cardinality());
    }

    private Rewritten rewrite(Draft old, List<FileScanTask> group, Consumer<StructLike> edit) throws IOException {
        Table before = old.table();
        DataFile first = group.get(0).file();
        List<Source> sources = new ArrayList<>();
        DataWriter<StructLike> writer =
                RowWriter.newFile(old, requireNonNull(before.specs().get(first.specId())), first.partition());
        try (writer) {
            for (FileScanTask file : group) {
                RoaringBitmap copied = new RoaringBitmap();
                scans.readLive(before, file, before.schema(), (row, position) -> {
                    edit.accept(row);
                    writer.write(row);
                    copied.add(position);
                });
                sources.add(new Source(file.file(), copied));
            }
        }
        return new Rewritten(
                sources, sources.stream().allMatch(source -> source.copied().isEmpty()) ? null : writer.toDataFile());
    }

    /** Returns false, with nothing done, if a new copy or another engine has replaced one of the files meanwhile. */
    private boolean replace(Draft draft, List<Rewritten> rewritten, Consumer<Table> also)
            throws StoreException, IOException {
        Table now = draft.table();
        Map<String, FileScanTask> live = byLocation(scans.plan(now));
        RewriteFiles rewrite =
                now.newRewrite().validateFromSnapshot(now.currentSnapshot().snapshotId());
        Deletes meanwhile = new Deletes(draft, scans);
        for (Rewritten group : rewritten) {
            DataFile added = group.file();
            int offset = 0;
            for (Source source : group.sources()) {
                FileScanTask file = live.get(source.file().location());
                if (file == null) {
                    return false;
                }
                rewrite.deleteFile(file.file());
                file.deletes().stream().filter(ContentFileUtil::isFileScoped).forEach(rewrite::deleteFile);
                int start = offset;
                scans.deletesOf(now, file).forEach(position -> {
                    if (added != null && source.copied().contains((int) position)) {
                        meanwhile
                                .positionsIn(added, List.of())
                                .add(start + source.copied().rank((int) position) - 1);
                    }
                });
                offset += source.copied().getCardinality();
            }
            if (added != null) {
                rewrite.addFile(added);
            }
        }
        rewrite.commit();
        if (!meanwhile.isEmpty()) {
            meanwhile.toDelta().commit();
        }
        also.accept(now);
        return true;
    }

    private static Map<String, FileScanTask> byLocation(List<FileScanTask> files) {
        return Maps.uniqueIndex(files, file -> file.file().location());
    }

    /**
     * A commit puts all of a partition's deletes into one file, which a reader must open for each data file. Once there are several,
     * each data file gets one delete file of its own.
     */
    private void mergeDeletes(Draft old, List<FileScanTask> files) throws StoreException, IOException {
        Table before = old.table();
        Map<String, DeleteFile> replaced = new HashMap<>(dueDeletes(before, files));
        if (replaced.isEmpty()) {
            return;
        }
        List<DeleteFile> merged = new ArrayList<>();
        for (FileScanTask file : files) {
            List<DeleteFile> due = file.deletes().stream()
                    .filter(one -> replaced.containsKey(one.location()))
                    .toList();
            if (!scans.deletesOf(before, file.file().location(), due).isEmpty()) {
                Deletes own = new Deletes(old, scans);
                RoaringBitmap positions = own.positionsIn(file.file(), List.of());
                scans.deletesOf(before, file).forEach(position -> positions.add((int) position));
                merged.addAll(own.write());
                file.deletes().stream()
                        .filter(ContentFileUtil::isFileScoped)
                        .forEach(one -> replaced.put(one.location(), one));
            }
        }
        boolean done = table.change(draft -> {
            Table now = draft.table();
            // A rewrite by another engine would have left the new delete files with nothing to refer to.
            if (!deleteFilesOf(now).keySet().containsAll(replaced.keySet())
                    || !byLocation(scans.plan(now))
                            .keySet()
                            .containsAll(byLocation(files).keySet())) {
                return false;
            }
            RewriteFiles rewrite =
                    now.newRewrite().validateFromSnapshot(now.currentSnapshot().snapshotId());
            replaced.values().forEach(rewrite::deleteFile);
            merged.forEach(
                    file -> rewrite.addFile(file, before.currentSnapshot().sequenceNumber()));
            rewrite.commit();
            return true;
        });
        if (!done) {
            old.discard();
        }
    }

    /** Returns the position deletes of each partition that has several more of those than one for each data file. */
    private static Map<String, DeleteFile> dueDeletes(Table table, List<FileScanTask> files) throws IOException {
        Map<String, DeleteFile> loose = deleteFilesOf(table);
        loose.values().removeIf(ContentFileUtil::isDV);
        for (FileScanTask file : files) {
            file.deletes().stream()
                    .filter(ContentFileUtil::isFileScoped)
                    .max(Comparator.comparingLong(DeleteFile::recordCount))
                    .ifPresent(own -> loose.remove(own.location()));
        }
        Map<Object, Long> counts = loose.values().stream()
                .collect(Collectors.groupingBy(file -> Deletes.partitionOf(table, file), Collectors.counting()));
        return Maps.filterValues(
                loose, file -> counts.getOrDefault(Deletes.partitionOf(table, file), 0L) >= SHARED_DELETE_FILES);
    }

    /** Lists also those whose data files have gone. */
    private static Map<String, DeleteFile> deleteFilesOf(Table table) throws IOException {
        Map<String, DeleteFile> files = new HashMap<>();
        for (ManifestFile manifest : table.currentSnapshot() == null
                ? List.<ManifestFile>of()
                : table.currentSnapshot().deleteManifests(table.io())) {
            try (ManifestReader<DeleteFile> entries =
                    ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                entries.forEach(file -> files.put(file.location(), file.copy()));
            }
        }
        return files;
    }
}
