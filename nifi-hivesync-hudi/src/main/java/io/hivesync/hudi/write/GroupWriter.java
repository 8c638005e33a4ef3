package io.hivesync.hudi.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import io.hivesync.hudi.files.FileGroup;
import io.hivesync.hudi.files.GroupFile;
import io.hivesync.hudi.files.GroupReader;
import io.hivesync.hudi.files.RowPlaces;
import io.hivesync.hudi.timeline.PendingCommit;
import io.hivesync.lake.files.WaitingRows;
import io.hivesync.lake.table.Removals;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableUse;
import io.hivesync.model.HiveName;
import io.hivesync.store.MergePlan;
import io.hivesync.store.PartitionLimit;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import io.hivesync.util.Shares;
import java.io.Closeable;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Carries out one step of a commit on a table's file groups. Hudi's own upsert would need all of a commit's rows in memory at once,
 * and would look up each row again.
 */
public final class GroupWriter {
    private static final int MOST_LOGS = 8;
    private static final long MOST_LOG_BYTES = 4L << 20;
    private static final int BYTES_PER_DELETE = 64;
    private static final int ROWS_BETWEEN_CHECKS = 1_000;

    private final HiveName name;
    private final PendingCommit commit;
    private final WrittenGroups groups;
    private final GroupReader reader;
    private final RowPlaces places;
    private final boolean fillsSmallGroups;
    private final boolean hasLogs;

    /** @param hasLogs whether the table is merge-on-read */
    public GroupWriter(
            HiveName name,
            PendingCommit commit,
            WrittenGroups groups,
            GroupReader reader,
            TableUse use,
            boolean hasLogs) {
        this.name = name;
        this.commit = commit;
        this.groups = groups;
        this.reader = reader;
        this.places = new RowPlaces(reader.columns().shape());
        this.fillsSmallGroups = use != TableUse.HOUSEKEEPING;
        this.hasLogs = hasLogs;
    }

    /** An updated row stays in its group unless it changes its partition, so that neighbouring keys stay together. */
    public void edit(
            Removals removed,
            List<RowEdits.Added<RowFile.Place>> added,
            Supplier<Function<MergePlan.Shaped, StructLike>> encoders)
            throws StoreException, IOException {
        Map<String, GroupEdit> edits = new LinkedHashMap<>();
        Function<FileGroup, GroupEdit> editOf = group -> edits.computeIfAbsent(group.id(), any -> new GroupEdit(group));
        removed.whole().forEach(file -> editOf.apply(groupOf(file)).emptied.add(file.location()));
        removed.forEach((file, positions) -> editOf.apply(groupOf(file)).removed.put(file.location(), positions));
        Map<String, List<MergePlan.Shaped>> inserts = new HashMap<>();
        Function<MergePlan.Shaped, StructLike> encoder = encoders.get();
        for (RowEdits.Added<RowFile.Place> one : added) {
            String partition = places.hasPartitions() ? places.partitionOf(encoder.apply(one.row())) : "";
            RowFile.Place replaced = one.replaced();
            if (replaced != null && groupOf(replaced.file()).partition().equals(partition)) {
                GroupEdit edit = editOf.apply(groupOf(replaced.file()));
                edit.added.add(one.row());
                edit.updates++;
            } else {
                inserts.computeIfAbsent(partition, any -> new ArrayList<>()).add(one.row());
            }
        }
        PartitionLimit.require(name, inserts.size());
        GroupChoice choice = new GroupChoice(groups, reader, fillsSmallGroups, Set.of());
        inserts.forEach((partition, rows) -> {
            int files = IntMath.divide(rows.size(), GroupChoice.MOST_ROWS, RoundingMode.UP);
            for (List<MergePlan.Shaped> some :
                    Lists.partition(rows, IntMath.divide(rows.size(), files, RoundingMode.UP))) {
                editOf.apply(choice.take(partition, some.size())).added.addAll(some);
            }
        });
        Shares.each(edits.values(), edit -> write(edit, Lists.transform(edit.added, encoders.get()::apply)));
        groups.deleteSuperseded(commit.folder());
    }

    private static FileGroup groupOf(RowFile file) {
        return ((GroupReader.Part) file).group();
    }

    private void write(GroupEdit edit, List<StructLike> rows) throws IOException {
        if (!hasLogs || !fitsLog(edit)) {
            try (OpenGroup file = new OpenGroup(edit, reader.partsOf(edit.group))) {
                rows.forEach(file::add);
                file.finish();
            }
            return;
        }
        List<String> keys = new ArrayList<>();
        for (GroupReader.Part part : reader.partsOf(edit.group)) {
            Optional.ofNullable(edit.removed.get(part.location()))
                    .ifPresent(positions -> keys.addAll(part.keysAt(positions)));
        }
        FileGroup.Stored log =
                commit.newFile(edit.group, true, reader.columns()).writeLog(keys, rows);
        groups.note(
                edit.group,
                log,
                true,
                new WrittenGroups.Counts(
                        rows.size(), rows.size() - edit.updates, edit.updates, keys.size() - edit.updates));
    }

    /** Each query must merge a group's logs, and each commit must have them in memory. So one that has enough is compacted instead. */
    private boolean fitsLog(GroupEdit edit) {
        FileGroup group = edit.group;
        long bytes = group.logBytes()
                + edit.added.stream().mapToLong(row -> row.change().heapBytes()).sum()
                + edit.removedRows() * BYTES_PER_DELETE;
        return edit.emptied.isEmpty()
                && !groups.hasWritten(group)
                && group.logs().size() < MOST_LOGS
                && bytes < MOST_LOG_BYTES
                && !reader.partsOf(group).isEmpty();
    }

    /** Writes each of these groups as one base file. */
    public void compact(List<FileGroup> some) throws IOException {
        Shares.each(some, group -> rewrite(new GroupEdit(group), reader.partsOf(group)));
        groups.deleteSuperseded(commit.folder());
    }

    private void rewrite(GroupEdit edit, List<GroupReader.Part> parts) throws IOException {
        try (OpenGroup file = new OpenGroup(edit, parts)) {
            file.finish();
        }
    }

    /** Deletes the rows of some files, and adds others without having them all in memory. */
    public void replace(Collection<RowFile> files, TableDraft.Rows rows) throws StoreException, IOException {
        Map<String, GroupEdit> edits = new HashMap<>();
        files.forEach(file -> edits.computeIfAbsent(groupOf(file).id(), any -> new GroupEdit(groupOf(file)))
                .emptied
                .add(file.location()));
        Set<String> cleared = new HashSet<>();
        for (GroupEdit edit : edits.values()) {
            List<GroupReader.Part> parts = reader.partsOf(edit.group);
            if (parts.size() == edit.emptied.size()) {
                cleared.add(edit.group.id());
            } else {
                rewrite(edit, parts);
            }
        }
        refill(cleared, rows);
    }

    /** The old files are not read, so they may have other columns. */
    public void replaceAll(TableDraft.Rows rows) throws StoreException, IOException {
        refill(new HashSet<>(groups.all().keySet()), rows);
    }

    /** A group with no rows left gets an empty file, as after Hudi's own deletes. It takes the next rows of its partition. */
    private void refill(Set<String> cleared, TableDraft.Rows rows) throws StoreException, IOException {
        try (Filling filling = new Filling(cleared)) {
            if (places.hasPartitions()) {
                WaitingRows<String> waiting = new WaitingRows<>(filling::addAll);
                rows.forEach(row -> waiting.add(places.partitionOf(row), row));
                waiting.flush();
            } else {
                rows.forEach(row -> filling.add("", row, 0));
            }
            filling.endFile();
        }
        Shares.each(
                cleared, id -> rewrite(new GroupEdit(requireNonNull(groups.all().get(id))), List.of()));
        groups.deleteSuperseded(commit.folder());
    }

    /** Gives rows to one group after another. */
    private final class Filling implements Closeable {
        private final Set<String> cleared;
        private final GroupChoice choice;
        private @Nullable OpenGroup open;

        Filling(Set<String> cleared) {
            this.cleared = cleared;
            this.choice = new GroupChoice(groups, reader, fillsSmallGroups, cleared);
        }

        void addAll(String partition, List<StructLike> rows) {
            rows.forEach(row -> add(partition, row, rows.size()));
            FileGroup last = endFile();
            if (last != null) {
                choice.offer(last);
            }
        }

        void add(String partition, StructLike row, int expected) {
            if (open == null) {
                FileGroup group = choice.take(partition, expected);
                List<GroupReader.Part> kept = cleared.remove(group.id()) ? List.of() : reader.partsOf(group);
                open = Uncheck.get(() -> new OpenGroup(new GroupEdit(group), kept));
            }
            open.add(row);
            if (open.isFull()) {
                endFile();
            }
        }

        @Nullable
        FileGroup endFile() {
            OpenGroup file = open;
            open = null;
            return file == null ? null : Uncheck.get(file::finish);
        }

        @Override
        public void close() throws IOException {
            if (open != null) {
                open.close();
            }
        }
    }

    /** The next base file of a group, which begins with the rows that stay. */
    private final class OpenGroup implements Closeable {
        private final GroupEdit edit;
        private final GroupFile.Base file;
        private long deleted;
        private long added;

        OpenGroup(GroupEdit edit, List<GroupReader.Part> parts) throws IOException {
            this.edit = edit;
            this.file = commit.newFile(edit.group, false, reader.columns()).openBase();
            this.deleted = edit.removedRows() - edit.updates;
            try {
                for (GroupReader.Part part : parts) {
                    if (edit.emptied.contains(part.location())) {
                        deleted += part.data().recordCount();
                    } else {
                        part.readKept(edit.removed.getOrDefault(part.location(), new RoaringBitmap()), file::keep);
                    }
                }
            } catch (RuntimeException e) {
                file.close();
                throw e;
            }
        }

        void add(StructLike row) {
            file.add(row);
            added++;
        }

        boolean isFull() {
            return file.rows() >= GroupChoice.MOST_ROWS
                    || (added % ROWS_BETWEEN_CHECKS == 0 && file.bytes() > GroupChoice.MOST_BYTES);
        }

        FileGroup finish() throws IOException {
            FileGroup.Stored stored = file.finish();
            groups.note(
                    edit.group,
                    stored,
                    false,
                    new WrittenGroups.Counts(file.rows(), added - edit.updates, edit.updates, deleted));
            return edit.group.rewrittenAs(stored);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
