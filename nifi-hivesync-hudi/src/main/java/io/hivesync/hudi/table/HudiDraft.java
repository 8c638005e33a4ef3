package io.hivesync.hudi.table;

import com.google.common.base.Suppliers;
import io.hivesync.hudi.files.FileGroup;
import io.hivesync.hudi.files.HudiShape;
import io.hivesync.hudi.timeline.HudiFolder;
import io.hivesync.hudi.timeline.PendingCommit;
import io.hivesync.hudi.write.GroupWriter;
import io.hivesync.hudi.write.WrittenGroups;
import io.hivesync.lake.table.Removals;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableShape;
import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** One commit of a Hudi table. It begins with its first file, and each step writes its file groups at once. */
final class HudiDraft extends HudiState implements TableDraft, Closeable {

    private final HudiTable table;
    private final HudiState base;
    private final List<String> newPrivate = new ArrayList<>();
    private final List<String> oldPrivate = new ArrayList<>();
    private final List<PendingCommit> begun = new ArrayList<>();
    private Map<String, String> summary = Map.of();
    private @Nullable PendingCommit commit;
    private @Nullable WrittenGroups written;
    private boolean mayHaveEnded;

    HudiDraft(HudiTable table, HudiState base) {
        super(base.scans, base.folder, base.properties, base.shape, base::groups);
        this.table = table;
        this.base = base;
    }

    @Override
    Map<String, FileGroup> groups() {
        return written == null ? base.groups() : written.all();
    }

    @Override
    public HudiState frozen() {
        // A state that referred to the one before it would keep all earlier ones in memory.
        return new HudiState(
                scans,
                folder,
                properties,
                shape,
                written == null ? base.listing() : Suppliers.ofInstance(Map.copyOf(written.all())));
    }

    @Override
    public int lastColumnId() {
        return shape.lastColumnId();
    }

    @Override
    public boolean reshape(TableShape next) throws StoreException, IOException {
        HudiShape.requireFit(next);
        HudiShape before = shape;
        shape = before.followedBy(next);
        if (!shape.partitionNames().equals(before.partitionNames())) {
            move();
        }
        return !before.filesSuit(next);
    }

    /** Hudi cannot change a table's partition columns, so the rest of the commit goes into a new folder. */
    private void move() throws IOException {
        HudiFolder old = folder;
        folder = new HudiFolder(old.site(), old.site().newFolder(table.name()));
        PendingCommit first = new PendingCommit(folder.initialize(table.name(), table.type(), shape));
        begun.add(first);
        commit = first;
        written = new WrittenGroups(Map.of());
        Path from = old.privateFolder();
        FileSystem files = old.site().fileSystem(from);
        if (files.exists(from)) {
            FileUtil.copy(
                    files,
                    from,
                    old.site().fileSystem(folder.privateFolder()),
                    folder.privateFolder(),
                    false,
                    files.getConf());
        }
        setProperties(Map.of(FORMER_FOLDER + first.instant(), base.location()), Set.of());
    }

    boolean hasMoved() {
        return !folder.equals(base.folder);
    }

    @Override
    public void setProperties(Map<String, String> changed, Set<String> removed) {
        Map<String, String> next = new HashMap<>(properties);
        next.keySet().removeAll(removed);
        next.putAll(changed);
        properties = Map.copyOf(next);
    }

    /** Begins the commit unless it has begun, so that it is made even if it changes nothing. */
    PendingCommit begin() throws StoreException, IOException {
        if (commit == null) {
            commit = table.begin();
            begun.add(commit);
            commit.requireLatest();
        }
        return commit;
    }

    private GroupWriter writer() throws StoreException, IOException {
        PendingCommit pending = begin();
        written = written == null ? new WrittenGroups(base.groups()) : written;
        return new GroupWriter(
                table.name(), pending, written, reader(), use(), table.type() == HoodieTableType.MERGE_ON_READ);
    }

    @Override
    public void edit(
            Removals removed,
            List<RowEdits.Added<RowFile.Place>> added,
            Supplier<Function<MergePlan.Shaped, StructLike>> encoders)
            throws StoreException, IOException {
        if (!removed.isEmpty() || !added.isEmpty()) {
            writer().edit(removed, added, encoders);
        }
    }

    @Override
    public void replace(Collection<RowFile> files, Rows rows) throws StoreException, IOException {
        writer().replace(files, rows);
    }

    @Override
    public void replaceAll(Rows rows) throws StoreException, IOException {
        writer().replaceAll(rows);
    }

    /** Merges the logs of each group that has one from before this instant. */
    void compact(String before) throws StoreException, IOException {
        List<FileGroup> due = groups().values().stream()
                .filter(group ->
                        !group.logs().isEmpty() && group.logs().get(0).instant().compareTo(before) <= 0)
                .toList();
        if (!due.isEmpty()) {
            writer().compact(due);
        }
    }

    @Override
    public String writePrivate(String suffix, IOConsumer<OutputStream> content) throws IOException {
        String name = UUID.randomUUID() + "-" + suffix;
        Path file = folder.privateFile(name);
        newPrivate.add(name);
        try (OutputStream target = folder.site().fileSystem(file).create(file, false)) {
            content.accept(target);
        }
        return name;
    }

    @Override
    public void deletePrivate(String name) {
        oldPrivate.add(name);
    }

    @Override
    public void reach(MergePlan.Reach reach) {
        summary = TableDraft.summaryOf(reach);
    }

    boolean changesNothing() {
        return commit == null
                && properties.equals(base.properties)
                && shape.print().equals(base.shape.print());
    }

    Set<String> newPartitions() {
        return written == null ? Set.of() : written.newPartitions();
    }

    /** Completes the commit in Hudi. The caller holds the table's lock, and has seen that no other commit has ended meanwhile. */
    void complete() throws StoreException, IOException {
        Map<String, String> metadata = toMetadata();
        metadata.putAll(summary);
        PendingCommit pending = begin();
        mayHaveEnded = true;
        pending.complete(written == null ? List.of() : written.stats(), reader().columns(), metadata);
        deleteAll(oldPrivate);
    }

    private void deleteAll(List<String> privateFiles) throws IOException {
        for (String name : privateFiles) {
            folder.site().delete(folder.privateFile(name).toString());
        }
    }

    /** Removes what it has written, unless the commit may have been completed. */
    @Override
    public void close() throws IOException {
        begun.forEach(PendingCommit::close);
        if (!mayHaveEnded) {
            deleteAll(newPrivate);
            for (PendingCommit pending : begun) {
                if (!pending.folder().equals(base.folder)) {
                    folder.site().delete(pending.folder().location());
                }
            }
        }
    }
}
