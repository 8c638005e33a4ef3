package io.hivesync.lake.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.hivesync.lake.layout.LakeEncoder;
import io.hivesync.lake.layout.LakeLayout;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.layout.MirrorState;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.Removals;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableState;
import io.hivesync.model.Change;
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
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** One commit of a mirror. Each step sees those before it, and readers see all of them or none. */
public final class MirrorCommit {
    private final TableDraft draft;
    private final HiveName name;
    private final LakeScans scans;
    private final Tombstones tombstones;

    private MirrorState state;
    private LakeLayout layout;

    /** The steps of a commit. They run again if another writer has committed first. */
    public interface Steps {
        void run(MirrorCommit commit) throws StoreException, IOException;
    }

    private MirrorCommit(TableDraft draft, HiveName name, MirrorState state, LakeScans scans)
            throws StoreException, IOException {
        this.draft = draft;

        this.name = name;
        this.scans = scans;
        this.state = state;
        this.layout = state.layoutIn(name, draft.schema());
        this.tombstones = Tombstones.of(draft);
    }

    /** Returns the mirror as the commit has left it. */
    public static Mirror run(Mirror mirror, LakeScans scans, Steps steps) throws StoreException {
        return new Mirror(mirror.table(), mirror.change((draft, now) -> {
            MirrorCommit commit = new MirrorCommit(draft, mirror.name(), now, scans);
            steps.run(commit);
            commit.tombstones.store(draft);
            if (!commit.state.equals(now)) {
                commit.state.store(draft, now);
            }
            scans.requireRunning();
            return commit.state;
        }));
    }

    public TableDefinition definition() {
        return state.definition();
    }

    /** Applies all of one plan of a plain mirror. */
    public void apply(MergePlan plan) throws StoreException, IOException {
        MergePlan.Reach reach = plan.reach();
        if (reach != null) {
            draft.reach(reach);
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
        TableState before = draft.frozen();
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
            throws StoreException, IOException {
        SchemaChange change = SchemaChange.of(layout, next, continued, draft.lastColumnId());
        state = state.shaped(next);
        layout = state.layoutIn(name, change.schema());
        return draft.reshape(layout.shape()) || change.needsRewrite();
    }

    /** An excluded column must leave the files, and a rescued value must follow its column's name. */
    private boolean leavesValuesBehind(TableState before, LakeLayout old) throws StoreException, IOException {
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
        for (RowFile file : gone.isEmpty() ? List.<RowFile>of() : before.files()) {
            file.readLive(new Schema(old.field(Names.RESCUED)), (row, position) -> {
                Map<?, ?> rescued = row.get(0, Map.class);
                found.compareAndSet(false, rescued != null && !Collections.disjoint(gone, rescued.keySet()));
            });
        }
        return found.get();
    }

    /** Replaces all rows by those of a table in this layout. */
    private void refill(TableState source, LakeLayout from) throws StoreException, IOException {
        LakeLayout.Decoder decoder = from.decoder(from.definition().allColumns());
        LakeEncoder encoder = layout.encoder();
        draft.replaceAll(rows -> {
            for (RowFile file : source.files()) {
                file.readLive(
                        decoder.projection(), (row, position) -> rows.accept(encoder.encode(decoder.decode(row))));
            }
        });
    }

    /** Makes the table that of another generation, with the columns, rows and tombstones of its copy. Columns match by name. */
    public void install(Mirror copy) throws StoreException, IOException {
        TableState source = copy.table().read();
        MirrorState next = copy.stateIn(source);
        LakeLayout old = layout;
        List<String> names = state.columns().namesOf(next.definition());
        reshape(next.definition(), place -> old.field(names.get(place)));
        refill(source, next.layoutIn(copy.name(), source.schema()));
        tombstones.clear();
        tombstones.addAll(Tombstones.of(source).all());
        draft.noteGap();
        state = state.ownedBy(next.owner()).sealed(null);
    }

    /** Applies the rows of plans in the table's columns. No two of them may have a row with the same identity. */
    public void merge(List<MergePlan> plans) throws StoreException, IOException {
        RowEdits<RowFile.Place> edits =
                RowEdits.of(plans, PresentRows.find(draft, layout, scans, MergePlan.rowsOf(plans)), tombstones.all());
        tombstones.addAll(edits.tombstones());
        tombstones.sweep();
        Removals removed = new Removals();
        edits.removed().forEach(place -> removed.add(place.file(), place.position()));
        draft.edit(removed, edits.added(), () -> layout.encoder()::encode);
    }

    /** Deletes the rows of a plain mirror that are older than the floor. */
    public void purge(TableId generation, Sequence floor) throws StoreException, IOException {
        settle(List.of(Tombstone.settled(generation, floor.previous())));
        Removals removed = new Removals();

        Types.NestedField sequence = layout.field(Names.SEQUENCE);
        Expression older = Expressions.or(
                Expressions.isNull(Names.SEQUENCE), Expressions.lessThan(Names.SEQUENCE, floor.toString()));
        for (RowFile file : draft.files(older, Names.SEQUENCE)) {
            Object newest = PresentRows.boundOf(file.data().upperBounds(), sequence);
            if (newest != null && floor.toString().compareTo(newest.toString()) > 0) {
                removed.addWhole(file);
            } else {
                file.readLive(new Schema(sequence), (row, position) -> {
                    if (floor.isAfter(LakeLayout.sequenceOf(row.get(0, String.class)))) {
                        removed.add(file, position);
                    }
                });
            }
        }
        draft.delete(removed);
    }

    /** Deletes the rows that a test picks, which sees only their identity, their sequence and these columns. */
    public void delete(Expression candidates, List<Integer> columns, Predicate<MergePlan.Shaped> doomed)
            throws StoreException, IOException {
        LakeLayout.Decoder decoder = layout.decoder(columns);
        Removals removed = new Removals();
        for (RowFile file : draft.files(candidates)) {
            file.readLive(decoder.projection(), (row, position) -> {
                if (doomed.test(decoder.decode(row))) {
                    removed.add(file, position);
                }
            });
        }
        draft.delete(removed);
    }

    /** Changes the rows that a test picks, which sees what that of {@link #delete} does. It writes anew each file that has one. */
    public void update(
            Expression candidates,
            List<Integer> columns,
            Predicate<MergePlan.Shaped> picked,
            UnaryOperator<Change> change)
            throws StoreException, IOException {
        LakeLayout.Decoder some = layout.decoder(columns);
        List<RowFile> files = new ArrayList<>();
        for (RowFile file : draft.files(candidates)) {
            AtomicBoolean found = new AtomicBoolean();
            file.readLive(
                    some.projection(), (row, position) -> found.compareAndSet(false, picked.test(some.decode(row))));
            if (found.get()) {
                files.add(file);
            }
        }
        LakeLayout.Decoder whole = layout.decoder(definition().allColumns());
        LakeEncoder encoder = layout.encoder();
        if (!files.isEmpty()) {
            draft.replace(
                    files,
                    rows -> files.forEach(file -> file.readLive(whole.projection(), (stored, position) -> {
                        MergePlan.Shaped row = whole.decode(stored);
                        rows.accept(encoder.encode(
                                picked.test(row)
                                        ? new MergePlan.Shaped(row.key(), row.definition(), change.apply(row.change()))
                                        : row));
                    })));
        }
    }
}
