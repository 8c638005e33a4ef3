package io.hivesync.hive.write;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.layout.KeyedMerge;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.layout.PartitionValues;
import io.hivesync.hive.layout.RowPacker;
import io.hivesync.hive.ledger.Generations;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.model.HiveName;
import io.hivesync.model.Operation;
import io.hivesync.model.Sequence;
import io.hivesync.store.MergePlan;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The MERGE that brings one table into line with some packed rows. It reads the tombstones itself, and always has a WHEN
 * MATCHED clause, because only then does Hive keep two writers of a table apart.
 */
final class MergeStatement {
    private static final String SEQUENCE = HiveQl.identifier(MirrorLayout.SEQUENCE);
    private static final String ROW_KEY = "t." + HiveQl.identifier(MirrorLayout.KEY);
    private static final String RESCUED = FittedRow.rescuedMap("s.rescued");

    private static final int MOST_UPSERTS = 500;

    private final HiveName target;
    private final Generations generations;
    private final RowSequences sequences;
    private final MirrorLayout layout;
    private final Set<MirrorLayout.Slot> packed;
    private final TombstoneTable tombstones;
    private final @Nullable KeyRange range;

    MergeStatement(
            MirrorTable table,
            Generations generations,
            RowPacker packer,
            TombstoneTable tombstones,
            @Nullable KeyRange range) {
        this.range = range;
        this.target = table.name();
        this.generations = generations;
        this.sequences = RowSequences.of(table);
        this.layout = table.layout();
        this.packed = new LinkedHashSet<>(packer.slots());
        this.tombstones = tombstones;
    }

    /** Takes a subquery of {@link RowPacker#columns()}. */
    String of(String rows) {
        List<String> partitions = PartitionValues.expressions(layout, RowPacker::alias);
        String levels = HiveQl.list(partitions.size(), level -> partitions.get(level) + " part" + level);
        String placed = partitions.isEmpty() ? rows : "(SELECT u.*, " + levels + " FROM " + rows + " u)";
        return layout.table().hasKey() ? keyed(placed) : keyless(placed);
    }

    /** Returns whether {@link #ofUpserts} can write these rows. */
    boolean areFewUpserts(List<MergePlan.Shaped> rows) {
        return rows.size() <= MOST_UPSERTS
                && layout.table().hasKey()
                && layout.partitions().isEmpty()
                && updated().size() <= KeyedMerge.WIDEST_UPDATE
                && rows.stream().noneMatch(row -> row.change().operation() == Operation.DELETE);
    }

    /**
     * Returns a MERGE that needs half as many tasks as {@link #of}. A row that is older than a tombstone is left to the
     * merge that wrote that tombstone.
     */
    String ofUpserts(String rows, Sequence oldest) {
        return inPlace().upserting(tombstones.unstopped(generations, rows, oldest));
    }

    private List<MirrorLayout.Slot> steady() {
        return layout.hasKeyColumn() ? List.of() : layout.key();
    }

    private List<MirrorLayout.Slot> updated() {
        List<MirrorLayout.Slot> steady = steady();
        return packed.stream().filter(slot -> !steady.contains(slot)).toList();
    }

    private KeyedMerge inPlace() {
        StringJoiner assignments = new StringJoiner(", ");
        updated()
                .forEach(slot -> assignments.add(
                        slot.quoted() + " = " + (slot.isDropped() ? kept(slot, "t") : RowPacker.alias(slot))));
        assignments.add(HiveQl.identifier(MirrorLayout.RESCUED) + " = " + RESCUED);
        assignments.add(HiveQl.identifier(MirrorLayout.SEQUENCE) + " = s.seq");
        return new KeyedMerge(
                target, sameKey("t", "s"), sequenceOf("t"), assignments.toString(), inserted("s.seq", this::asPacked));
    }

    private String keyed(String rows) {
        String source = tombstones.withDeletes(generations, rows);
        String oldRow = "o." + layout.bucketSlots().get(0).quoted() + " IS NOT NULL";
        if (updated().size() > KeyedMerge.WIDEST_UPDATE) {
            return replacing(source, "", oldRow);
        }
        String moves = IntStream.range(0, layout.partitions().size())
                .filter(level -> !steady().contains(
                                layout.slot(layout.partitions().get(level).column())))
                .mapToObj(level ->
                        "o." + HiveQl.identifier(layout.partitions().get(level).name()) + " <> n.part" + level)
                .collect(joining(" OR "));
        return moves.isEmpty()
                ? inPlace().of(source)
                : replacing(source, inPlace().assignments(), oldRow + " AND (" + moves + ")");
    }

    private String replacing(String source, String assignments, String replaces) {
        StringJoiner selected = new StringJoiner(", ").add("n.*");
        layout.slots().stream()
                .filter(MirrorLayout.Slot::isDropped)
                .forEach(slot -> selected.add(kept(slot, "o") + " kept" + slot.id()));
        String inserted = inserted("s.seq", slot -> "s.kept" + slot.id());
        return new KeyedMerge(target, sameKey("t", "s"), sequenceOf("t"), assignments, inserted)
                .replacing(source, selected.toString(), sameKey("o", "n"), sequenceOf("o"), replaces);
    }

    private String sequenceOf(String row) {
        return sequences.orOldest(row + "." + SEQUENCE);
    }

    /** A dropped column keeps its last value, which a change of an older shape may still bring. */
    private String kept(MirrorLayout.Slot dropped, String row) {
        String old = row + "." + dropped.quoted();
        return packed.contains(dropped) ? "COALESCE(" + RowPacker.alias(dropped) + ", " + old + ")" : old;
    }

    private String asPacked(MirrorLayout.Slot dropped) {
        return packed.contains(dropped) ? RowPacker.alias(dropped) : "CAST(NULL AS " + dropped.type() + ")";
    }

    private String sameKey(String row, String change) {
        if (layout.hasKeyColumn()) {
            return row + "." + HiveQl.identifier(MirrorLayout.KEY) + " = " + change + ".row_key";
        }
        return layout.key().stream()
                .map(slot -> row + "." + slot.quoted() + " = " + change + "." + RowPacker.alias(slot))
                .collect(joining(" AND ", "", range == null ? "" : " AND " + range.holds(row)));
    }

    private String keyless(String rows) {
        return "MERGE INTO " + target.quoted()
                + " t USING (SELECT b.*, a.seq added, a.place > COALESCE(r.removed, 0) alive, "
                + TombstoneTable.isUnsettled("a.seq") + " unsettled FROM " + rows + " b"
                + " JOIN " + tombstones.addedRows(generations) + " a ON a.row_key = b.row_key"
                + " LEFT JOIN " + tombstones.removedCounts(generations) + " r ON r.row_key = b.row_key"
                + tombstones.joinSettled(generations, "a") + TombstoneTable.unlessOvertaken(generations)
                + ") s ON " + ROW_KEY + " = s.row_key AND t." + SEQUENCE + " = s.added"
                + " WHEN MATCHED AND NOT s.alive THEN DELETE"
                + " WHEN NOT MATCHED AND s.alive AND s.unsettled THEN INSERT VALUES ("
                + inserted("s.added", this::asPacked) + ")";
    }

    // Hive 3 takes no column list here.
    private String inserted(String sequence, Function<MirrorLayout.Slot, String> ofDropped) {
        return layout.slots().stream()
                        .map(slot -> switch (slot.name()) {
                            case MirrorLayout.RESCUED -> RESCUED;
                            case MirrorLayout.SEQUENCE -> sequence;
                            case MirrorLayout.KEY -> "s.row_key";
                            default -> slot.isDropped() ? ofDropped.apply(slot) : RowPacker.alias(slot);
                        })
                        .collect(joining(", "))
                + IntStream.range(0, layout.partitions().size())
                        .mapToObj(level -> ", s.part" + level)
                        .collect(joining());
    }
}
