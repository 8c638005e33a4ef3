package io.hivesync.lake.mirror;

import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.lake.layout.LakeEncoder;
import io.hivesync.lake.layout.Mirror;
import io.hivesync.lake.ledger.LakeFlow;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.Ledger;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;

/** Keeps in the housekeeping database what is about to leave a table. Each table there has the properties of a mirror. */
record Archive(LakeFlow flow, MirrorDirectory directory, Ledger ledger) {
    /** Keeps the values of the columns that the next shape lacks, with each row's key, or with all of a row that has no key. */
    void keepColumns(Mirror mirror, TableDefinition next, Predicate<Column> continues) throws StoreException {
        if (mirror.state().definition().columns().stream().allMatch(continues)) {
            return;
        }
        MirrorScan rows = MirrorScan.of(mirror);
        TableDefinition shape = rows.definition();
        List<Integer> lost = shape.allColumns().stream()
                .filter(place -> !continues.test(shape.columns().get(place))
                        && !next.excludes(shape.columns().get(place).name()))
                .toList();
        Predicate<MergePlan.Shaped> hasValue =
                row -> lost.stream().anyMatch(place -> row.change().row().get(place) != null);
        AtomicBoolean any = new AtomicBoolean();
        if (!lost.isEmpty()) {
            rows.forEach(Expressions.alwaysTrue(), lost, row -> any.compareAndSet(false, hasValue.test(row)));
        }
        if (any.get()) {
            HiveName name = HiveName.ofDroppedColumns(
                    flow.housekeeping(),
                    mirror.id(),
                    lost.stream().map(place -> shape.columns().get(place).id()).toList());
            ledger.append(List.of(), List.of(StatusEntries.kept(name)));
            TableDefinition kept = narrow(
                    shape,
                    place -> lost.contains(place) || shape.identityColumns().contains(place),
                    next);
            write(name, mirror.owner(), kept, rows, Expressions.alwaysTrue(), hasValue);
        }
    }

    /** Keeps all rows under the name that the generation's table has once it is set aside. */
    void keepTable(Mirror mirror, TableDefinition next) throws StoreException {
        MirrorScan rows = MirrorScan.of(mirror);
        TableDefinition kept = narrow(rows.definition(), place -> true, next);
        write(directory.aside(mirror.id()), mirror.owner(), kept, rows, Expressions.alwaysTrue(), row -> true);
    }

    /** Keeps the rows that a test picks, in a table of shards of its own. */
    void keepShards(Mirror shards, HiveName name, Expression candidates, Predicate<MergePlan.Shaped> wanted)
            throws StoreException {
        MirrorScan rows = MirrorScan.of(shards);

        ledger.append(List.of(), List.of(StatusEntries.kept(name)));
        write(name, ShardTable.ownerOf(flow, name), rows.definition(), rows, candidates, wanted);
    }

    /** @param ruled the newest shape, whose excluded columns are kept nowhere */
    private static TableDefinition narrow(TableDefinition shape, Predicate<Integer> wanted, TableDefinition ruled) {
        return shape.narrowedTo(shape.allColumns().stream()
                .filter(wanted)
                .map(shape.columns()::get)
                .filter(column -> !ruled.excludes(column.name()))
                .toList());
    }

    /** All rows come in one commit, so a repeat that finds any adds none. */
    private void write(
            HiveName name,
            Ownership owner,
            TableDefinition kept,
            MirrorScan rows,
            Expression candidates,
            Predicate<MergePlan.Shaped> wanted)
            throws StoreException {
        Optional<Mirror> found = directory.read(name);
        Mirror archive = found.isPresent() ? found.get() : directory.create(name, owner, kept);
        // A row's identity may spell out the value of an excluded column.
        boolean sameIdentity = kept.keyColumns().equals(rows.definition().keyColumns());
        List<Integer> places = kept.columns().stream()
                .map(rows.definition().columns()::indexOf)
                .toList();
        archive.change((draft, state) -> {
            if (draft.files().isEmpty()) {
                LakeEncoder encoder = state.layoutIn(name, draft.schema()).encoder();
                draft.append(sink -> rows.forEach(candidates, places, row -> {
                    if (wanted.test(row)) {
                        sink.accept(encoder.encode(
                                sameIdentity ? row : new MergePlan.Shaped("", row.definition(), row.change())));
                    }
                }));
            }
            return true;
        });
        archive.table().attend();
    }
}
