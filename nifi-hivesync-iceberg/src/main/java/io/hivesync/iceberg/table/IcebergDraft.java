package io.hivesync.iceberg.table;

import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.iceberg.files.Deletes;
import io.hivesync.iceberg.files.IcebergScans;
import io.hivesync.iceberg.files.RowWriter;
import io.hivesync.iceberg.upkeep.DayTags;
import io.hivesync.lake.table.Removals;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableState;
import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import io.hivesync.util.Shares;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.OutputFile;

/** Turns each step of a commit into a snapshot of the draft. */
final class IcebergDraft extends IcebergState implements TableDraft {
    private final Draft draft;
    private Map<String, String> summary = Map.of();

    IcebergDraft(Draft draft, IcebergScans scans, DayTags tags) {
        super(draft.table(), scans, tags);
        this.draft = draft;
    }

    @Override
    public TableState frozen() {
        return new IcebergState(draft.frozen(), scans, tags);
    }

    @Override
    public int lastColumnId() {
        return draft.current().lastColumnId();
    }

    @Override
    public boolean reshape(TableShape shape) throws StoreException {
        if (table.spec().fields().stream().anyMatch(field -> shape.schema().findField(field.sourceId()) == null)) {
            HiddenPartitions.clear(table);
        }
        draft.commit(draft.current(), draft.current().updateSchema(shape.schema()));
        HiddenPartitions.follow(table, shape);
        return false;
    }

    @Override
    public void setProperties(Map<String, String> changed, Set<String> removed) {
        UpdateProperties update = table.updateProperties();
        removed.forEach(update::remove);
        changed.forEach(update::set);
        update.commit();
    }

    @Override
    public void edit(
            Removals removed,
            List<RowEdits.Added<RowFile.Place>> added,
            Supplier<Function<MergePlan.Shaped, StructLike>> encoders)
            throws StoreException, IOException {
        replace(removed.whole(), Rows.NONE);
        Deletes deletes = new Deletes(draft, scans);
        removed.forEach((file, positions) -> deletes.positionsIn(
                        file.data(), ((ScannedFile) file).task().deletes())
                .or(positions));
        Queue<DataFile> written = new ConcurrentLinkedQueue<>();
        Shares.run(added, (number, some) -> {
            Function<MergePlan.Shaped, StructLike> encoder = encoders.get();
            try (RowWriter rows = new RowWriter(draft)) {
                some.forEach(one -> rows.write(encoder.apply(one.row())));
                written.addAll(rows.finish());
            }
        });
        if (!deletes.isEmpty() || !written.isEmpty()) {
            RowDelta delta = deletes.toDelta();
            written.forEach(delta::addRows);
            commit(delta);
        }
    }

    @Override
    public void replace(Collection<RowFile> files, Rows rows) throws StoreException, IOException {
        List<DataFile> written = write(rows);
        if (!files.isEmpty()) {
            OverwriteFiles overwrite = table.newOverwrite();
            files.forEach(file -> overwrite.deleteFile(file.data()));
            written.forEach(overwrite::addFile);
            commit(overwrite);
        } else if (!written.isEmpty()) {
            AppendFiles append = table.newAppend();
            written.forEach(append::appendFile);
            commit(append);
        }
    }

    @Override
    public void replaceAll(Rows rows) throws StoreException, IOException {
        OverwriteFiles overwrite = table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
        write(rows).forEach(overwrite::addFile);
        commit(overwrite);
    }

    private List<DataFile> write(Rows rows) throws StoreException, IOException {
        try (RowWriter writer = new RowWriter(draft)) {
            rows.forEach(writer::write);
            return writer.finish();
        }
    }

    private void commit(SnapshotUpdate<?> update) {
        summary.forEach(update::set);
        update.commit();
    }

    @Override
    public String writePrivate(String suffix, IOConsumer<OutputStream> content) throws IOException {
        OutputFile file = draft.newPrivateFile(suffix);
        try (OutputStream target = file.create()) {
            content.accept(CloseShieldOutputStream.wrap(target));
        }
        return file.location();
    }

    @Override
    public void deletePrivate(String location) {
        draft.replace(location);
    }

    @Override
    public void reach(MergePlan.Reach reach) {
        if (awaits(reach)) {
            tags.mark(table, reach);
        }
        summary = TableDraft.summaryOf(reach);
    }

    @Override
    public void noteGap() {
        DayTags.forget(table);
    }
}
