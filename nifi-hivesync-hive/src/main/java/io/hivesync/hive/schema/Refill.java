package io.hivesync.hive.schema;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Streams;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.compaction.Compactions;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Replaces all rows of a mirror in one commit, while queries go on. INSERT OVERWRITE cannot do that. It locks readers out, and if
 * it is told not to, a query that meets its end finds no rows.
 */
public record Refill(HiveSession hive, String housekeeping, Compactions compactions) {
    private static final int GROUPS = 1024;

    /**
     * Writes a table's own rows anew.
     *
     * @param present its columns as they are now
     * @param guard a column that goes once the change is complete, so that Hive refuses the statement of a late writer
     */
    void rewrite(MirrorTable table, List<MirrorLayout.Slot> present, RowQuery rows, String guard)
            throws StoreException {
        String column = "o." + HiveQl.identifier(guard);
        try {
            merge(
                    table,
                    present,
                    rows,
                    rows.sql(hive.dialect()) + " WHERE " + column + " IS NULL OR " + column + " IS NOT NULL");
        } catch (StoreException e) {
            if (e.isPermanent()) {
                ColumnEditor.requireNames(hive, table, present);
            }
            throw e;
        }
    }

    /** Gives a table the rows of a new copy. */
    void install(MirrorTable table, List<MirrorLayout.Slot> present, RowQuery rows) throws StoreException {
        MirrorTable copy = rows.table();
        if (!hive.query("SELECT 1 FROM " + copy.name().quoted() + " LIMIT 1").isEmpty()) {
            merge(table, present, rows, rows.sql(hive.dialect()));
            return;
        }
        fence().drain(table.name(), table.layout().hasPartitions());
        // The condition spares the copy's own rows, which another writer may have added by the time that this runs.
        table.write(
                hive,
                "DELETE FROM " + table.name().quoted() + " WHERE "
                        + RowSequences.of(copy).orOldest(HiveQl.identifier(MirrorLayout.SEQUENCE)) + " < "
                        + HiveQl.literal(copy.id().created().toString()));
        compact(table);
    }

    /**
     * Each old row matches one of some rows that only delete, and no new row matches any. The rows that delete exist only if
     * there are new ones. So the statement does nothing if the copy has been dropped meanwhile, which Hive would read as an empty table.
     */
    private void merge(MirrorTable table, List<MirrorLayout.Slot> present, RowQuery rows, String query)
            throws StoreException {
        String values = HiveQl.list(rows.width(), place -> "c" + place);
        List<String> newIdentity = rows.partitioning().bucketSlots().stream()
                .map(slot -> "c" + rows.partitioning().order().indexOf(slot.id()))
                .toList();
        List<String> oldIdentity = table.layout().bucketSlots().stream()
                .map(slot -> "t."
                        + present.get(table.layout().order().indexOf(slot.id())).quoted())
                .toList();
        Stream<String> blanks = Stream.concat(
                rows.columns().stream()
                        .map(slot -> slot.name().equals(MirrorLayout.RESCUED)
                                ? "map('', '')"
                                : HiveQl.cast("NULL", slot.type())),
                rows.partitioning().partitions().stream().map(any -> "''"));
        // A LIMIT would turn off the planner, without which Hive 4 cannot compile a MERGE into partitions.
        String source = "(SELECT " + values + ", " + GROUPS + " + " + groupOf(newIdentity) + " row_group FROM (" + query
                + ") new_rows UNION ALL SELECT "
                + Streams.mapWithIndex(blanks, (blank, place) -> blank + " c" + place)
                        .collect(joining(", "))
                + ", row_group FROM (SELECT n FROM (SELECT COUNT(*) n FROM "
                + rows.table().name().quoted()
                + ") counted WHERE n > 0) any_rows LATERAL VIEW posexplode(split(space(" + (GROUPS - 1)
                + "), ' ')) g AS row_group, blank)";
        // Hive takes a row for matched wherever the ON condition holds, as it does for the hash of an absent row.
        fence().run(
                        table.name(),
                        table.layout().hasPartitions(),
                        fenced -> table.write(
                                hive,
                                "MERGE INTO " + table.name().quoted() + " t USING " + fenced.apply(source) + " s ON "
                                        + groupOf(oldIdentity)
                                        + " = s.row_group WHEN MATCHED AND t.ROW__ID IS NOT NULL THEN DELETE"
                                        + " WHEN NOT MATCHED AND s.row_group >= " + GROUPS
                                        + " THEN INSERT VALUES (" + HiveQl.list(rows.width(), place -> "s.c" + place)
                                        + ")"));
        compact(table);
    }

    // The groups only spread the join over Hive's tasks.
    private static String groupOf(List<String> identity) {
        return "PMOD(HASH(" + String.join(", ", identity) + "), " + GROUPS + ")";
    }

    private void compact(MirrorTable table) throws StoreException {
        List<String> places = table.layout().hasPartitions()
                ? hive.firstColumn("SHOW PARTITIONS " + table.name().quoted())
                : List.of("");
        places.forEach(place -> compactions.emptied(new TablePartition(table.name(), place)));
    }

    private WriteFence fence() {
        return new WriteFence(hive, housekeeping);
    }
}
