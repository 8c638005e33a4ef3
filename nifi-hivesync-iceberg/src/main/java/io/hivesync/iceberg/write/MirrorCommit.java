package io.hivesync.iceberg.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.iceberg.files.Deletes;
import io.hivesync.iceberg.files.LakeScans;
import io.hivesync.iceberg.files.RowWriter;
import io.hivesync.iceberg.layout.HiddenPartitions;
import io.hivesync.iceberg.layout.LakeEncoder;
import io.hivesync.iceberg.layout.LakeLayout;
import io.hivesync.iceberg.layout.Mirror;
import io.hivesync.iceberg.layout.MirrorState;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import io.hivesync.store.Tombstone;
import io.hivesync.util.Shares;
import java.io.IOException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One commit of a mirror. Each step sees those before it, and readers see all of them or none. */
public final class MirrorCommit {
    private static final String POSITION = "hivesync.source.position";
    private static final String TIME = "hivesync.source.time";

    private final Draft draft;
    private final Table table;
    private final HiveName name;
    private final LakeScans scans;
    private final Tombstones tombstones;
    private final Map<String, String> summary = new TreeMap<>();
    private MirrorState state;
    private LakeLayout layout;

    /** The steps of a commit. They run again if another writer has committed first. */
    public interface Steps {
        void run(MirrorCommit commit) throws StoreException, IOException;
    }

    private MirrorCommit(Draft draft, HiveName name, MirrorState state, LakeScans scans)
            throws StoreException, IOException {
        this.draft = draft;
        this.table = draft.table();
        this.name = name;
        this.scans = scans;
        this.state = state;
        this.layout = LakeLayout.of(name, state.definition(), table.schema());
        this.tombstones = Tombstones.of(table);
    }

    /** Returns the mirror as the commit has left it. */
    public static Mirror run(Mirror mirror, LakeScans scans, Steps steps) throws StoreException {
        return new Mirror(mirror.table(), mirror.change((draft, now) -> {
            MirrorCommit commit = new MirrorCommit(draft, mirror.name(), now, scans);
            steps.run(commit);
            commit.tombstones.store(draft);
            if (!commit.state.equals(now)) {
                commit.state.store(draft.table(), now);
            }
            scans.requireRunning();
            return commit.state;
        }));
    }

    public TableDefinition definition() {
        return state.definition();
    }

    /** Applies all of one plan of a plain mirror. */
    public void apply(MergePlan plan, DayTags tags) throws StoreException, IOException {
        MergePlan.Reach reach = plan.reach();
        if (reach != null) {
            if (tags.areDue(table, reach)) {
                tags.mark(table, reach);
            }
            summary.put(POSITION, reach.watermark().settled().toString());
            summary.put(
                    TIME, Instant.ofEpochMilli(reach.watermark().sourceTime()).toString());
        }
        Sequence truncated = plan.truncated();
        if (truncated != null) {
            purge(plan.table(), truncated);
        }
        follow(plan.definitions());
        merge(List.of(plan));
        for (MergePlan.Piece piece : plan.pieces()) {
            merge(List.of(piece.read()));
        }
        settle(plan);
    }

    /** Notes that all changes up to the plan's watermark are applied, so that they need no tombstones. */
    public void settle(MergePlan plan) {
        MergePlan.Reach reach = plan.reach();
        if (reach != null) {
            settle(List.of(Tombstone.settled(plan.table(), reach.watermark().settled())));
        }
    }

    public void settle(Collection<Tombstone> settled) {
        tombstones.addAll(settled);
    }

    /** Takes on the newest of these shapes, unless the table has a newer one. */
    public void follow(List<TableDefinition> shapes) throws StoreException, IOException {
        TableDefinition next = requireNonNull(Iterables.getLast(shapes, state.definition()));
        if (next.version() <= state.definition().version()) {
            return;
        }
        LakeLayout old = layout;
        Table before = draft.frozen();
        Map<Integer, Integer> places = old.definition().places();
        boolean retyped = reshape(next, place -> {
            Integer earlier = places.get(next.columns().get(place).id());
            return earlier == null ? null : old.field(earlier);
        });
        if (retyped || leavesValuesBehind(before, old)) {
            refill(before, old);
        }
    }

    /** Returns whether the files must be rewritten for the new schema. */
    private boolean reshape(TableDefinition next, IntFunction<Types.@Nullable NestedField> continued)
            throws StoreException {
        SchemaChange change =
                SchemaChange.of(layout, next, continued, draft.current().lastColumnId());
        if (table.spec().fields().stream().anyMatch(field -> change.schema().findField(field.sourceId()) == null)) {
            HiddenPartitions.clear(table);
        }
        draft.commit(draft.current(), draft.current().updateSchema(change.schema()));
        state = state.shaped(next);
        layout = LakeLayout.of(name, next, table.schema());
        HiddenPartitions.follow(table, layout);
        return change.needsRewrite();
    }

    /** An excluded column must leave the files, and a rescued value must follow its column's name. */
    private boolean leavesValuesBehind(Table before, LakeLayout old) throws StoreException, IOException {
        Map<Integer, Integer> places = definition().places();
        Set<String> gone = new HashSet<>();
        for (int place : old.definition().allColumns()) {
            Column column = old.definition().columns().get(place);
            Integer now = places.get(column.id());
            if (now == null && definition().excludes(column.name())) {
                return true;
            }
            Types.NestedField field = old.field(place);
            boolean isTime = field.type() instanceof Types.DateType || field.type() instanceof Types.TimestampType;
            if (isTime && (now == null || !layout.field(now).name().equals(field.name()))) {
                gone.add(field.name());
            }
        }
        AtomicBoolean found = new AtomicBoolean();
        for (FileScanTask file : gone.isEmpty() ? List.<FileScanTask>of() : scans.plan(before)) {
            scans.readLive(before, file, new Schema(old.field(Names.RESCUED)), (row, position) -> {
                Map<?, ?> rescued = row.get(0, Map.class);
                found.compareAndSet(false, rescued != null && !Collections.disjoint(gone, rescued.keySet()));
            });
        }
        return found.get();
    }

    /** Replaces all rows by those of a table in this layout. */
    private void refill(Table source, LakeLayout from) throws StoreException, IOException {
        LakeLayout.Decoder decoder = from.decoder(from.definition().allColumns());
        LakeEncoder encoder = layout.encoder();
        OverwriteFiles overwrite = table.newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
        try (RowWriter rows = new RowWriter(draft)) {
            for (FileScanTask file : scans.plan(source)) {
                scans.readLive(
                        source,
                        file,
                        decoder.projection(),
                        (row, position) -> rows.write(encoder.encode(decoder.decode(row))));
            }
            rows.finish().forEach(overwrite::addFile);
        }
        commit(overwrite);
    }

    /** Makes the table that of another generation, with the columns, rows and tombstones of its copy. Columns match by name. */
    public void install(Mirror copy) throws StoreException, IOException {
        Table source = copy.table().read().table();
        MirrorState next = copy.stateIn(source);
        LakeLayout old = layout;
        List<String> names = LakeLayout.namesOf(next.definition());
        reshape(next.definition(), place -> old.field(names.get(place)));
        refill(source, LakeLayout.of(copy.name(), next.definition(), source.schema()));
        tombstones.clear();
        tombstones.addAll(Tombstones.of(source).all());
        DayTags.forget(table);
        state = next.sealed(null);
    }

    /** Applies the rows of plans in the table's columns. No two of them may have a row with the same identity. */
    public void merge(List<MergePlan> plans) throws StoreException, IOException {
        RowEdits<PresentRows.Place> edits =
                RowEdits.of(plans, PresentRows.find(table, layout, scans, MergePlan.rowsOf(plans)), tombstones.all());
        tombstones.addAll(edits.tombstones());
        tombstones.sweep();
        Deletes deletes = new Deletes(draft, scans);
        edits.removed().forEach(place -> deletes.add(place.file(), place.position()));
        Queue<DataFile> added = new ConcurrentLinkedQueue<>();
        Shares.run(edits.added(), (number, some) -> {
            LakeEncoder encoder = layout.encoder();
            try (RowWriter rows = new RowWriter(draft)) {
                some.forEach(one -> rows.write(encoder.encode(one.row())));
                added.addAll(rows.finish());
            }
        });
        if (!deletes.isEmpty() || !added.isEmpty()) {
            RowDelta delta = deletes.toDelta();
            added.forEach(delta::addRows);
            commit(delta);
        }
    }

    /** Deletes the rows of a plain mirror that are older than the floor. */
    public void purge(TableId generation, Sequence floor) throws StoreException, IOException {
        settle(List.of(Tombstone.settled(generation, floor.previous())));
        Deletes deletes = new Deletes(draft, scans);
        DeleteFiles whole = table.newDelete();
        boolean anyWhole = false;
        Types.NestedField sequence = layout.field(Names.SEQUENCE);
        Expression older = Expressions.or(
                Expressions.isNull(Names.SEQUENCE), Expressions.lessThan(Names.SEQUENCE, floor.toString()));
        for (FileScanTask file : scans.plan(table, older, Names.SEQUENCE)) {
            Object newest = PresentRows.boundOf(file.file().upperBounds(), sequence);
            if (newest != null && floor.toString().compareTo(newest.toString()) > 0) {
                whole.deleteFile(file.file());
                anyWhole = true;
            } else {
                scans.readLive(table, file, new Schema(sequence), (row, position) -> {
                    if (floor.isAfter(LakeLayout.sequenceOf(row.get(0, String.class)))) {
                        deletes.add(file, position);
                    }
                });
            }
        }
        if (anyWhole) {
            commit(whole);
        }
        if (!deletes.isEmpty()) {
            commit(deletes.toDelta());
        }
    }

    /** Deletes the rows that a test picks, which sees only their identity, their sequence and these columns. */
    public void delete(Expression candidates, List<Integer> columns, Predicate<MergePlan.Shaped> doomed)
            throws StoreException, IOException {
        LakeLayout.Decoder decoder = layout.decoder(columns);
        Deletes deletes = new Deletes(draft, scans);
        for (FileScanTask file : scans.plan(table, candidates)) {
            scans.readLive(table, file, decoder.projection(), (row, position) -> {
                if (doomed.test(decoder.decode(row))) {
                    deletes.add(file, position);
                }
            });
        }
        if (!deletes.isEmpty()) {
            commit(deletes.toDelta());
        }
    }

    private void commit(SnapshotUpdate<?> update) {
        summary.forEach(update::set);
        update.commit();
    }
}
