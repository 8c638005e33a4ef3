package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.Partitions;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.model.HiveName;
import io.hivesync.model.PartitionSpelling;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds out, once, which texts the site holds as partition values, by writing some to a scratch table and reading them back. */
public final class PartitionTrial {
    private final HiveSession hive;
    private final SinkSettings settings;
    private final Consumer<String> warnings;
    private @Nullable PartitionSpelling widest;

    public PartitionTrial(HiveSession hive, SinkSettings settings, Consumer<String> warnings) {
        this.hive = hive;
        this.settings = settings;
        this.warnings = warnings;
    }

    /**
     * Returns the layout with the spelling of its partitions. Queries rely on that of the table which it follows.
     *
     * @param earlier null for a table that follows none
     */
    public MirrorLayout spell(MirrorLayout layout, @Nullable MirrorLayout earlier) throws StoreException {
        if (!layout.hasTextPartitions()) {
            return layout.withPartitions(PartitionSpelling.FIRST);
        }
        boolean stays = earlier != null
                && earlier.hasTextPartitions()
                && !(earlier.partitionSpelling() == PartitionSpelling.FIRST
                        && layout.table().placement().respells());
        return layout.withPartitions(stays ? requireNonNull(earlier).partitionSpelling() : widest());
    }

    private synchronized PartitionSpelling widest() throws StoreException {
        if (widest == null) {
            widest = find();
            if (widest != PartitionSpelling.UNICODE) {
                warnings.accept(
                        "The metastore or the file system cannot hold " + PartitionSpelling.UNICODE.sample()
                                + " in the name of a partition, so such text gets a digest. Each table's comment says how to filter on that.");
            }
        }
        return widest;
    }

    private PartitionSpelling find() throws StoreException {
        StoreException unexplained = null;
        for (PartitionSpelling spelling : List.of(
                PartitionSpelling.UNICODE,
                PartitionSpelling.LATIN1,
                PartitionSpelling.ASCII,
                PartitionSpelling.PLAIN)) {
            try {
                if (holds(spelling.sample())) {
                    return spelling;
                }
            } catch (StoreException e) {
                // A failure is put down to the sample only once a plainer one has been written.
                unexplained = e;
            }
        }
        if (unexplained != null) {
            throw unexplained;
        }
        return PartitionSpelling.FIRST;
    }

    private boolean holds(String sample) throws StoreException {
        HiveName table = new HiveName(settings.housekeeping(), "charset").unique();
        hive.ddl()
                .createTable(
                        table,
                        "(c INT) PARTITIONED BY (p STRING)" + hive.dialect().storage("c", "", Map.of()),
                        true);
        try {
            Map<String, String> session = new HashMap<>(SessionSettings.UNVECTORIZED);
            session.put("hive.exec.dynamic.partition.mode", "nonstrict");
            PackedRows row = new PackedRows(hive.longestLiteral());
            row.add(new PackedRows.Fields().text(sample));
            String rows = Iterables.getOnlyElement(row.subqueries(PackedRows.text(0) + " p"));
            hive.write("INSERT INTO " + table.quoted() + " PARTITION (p) SELECT 1, p FROM " + rows + " s", session);
            return hive.firstColumn("SELECT p FROM " + table.quoted() + " WHERE p <> ''")
                            .equals(List.of(sample))
                    && isSeenFromNifi(table, sample);
        } finally {
            hive.ddl().drop(table);
        }
    }

    // On a local file system, each process spells file names in its own locale.
    private boolean isSeenFromNifi(HiveName name, String sample) throws StoreException {
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        try {
            AcidTable table = warehouse == null ? null : warehouse.table(name);
            return warehouse == null
                    || table == null
                    || !warehouse.has(table.description().getSd().getLocation())
                    || warehouse.has(
                            Partitions.obtain(table, List.of(sample)).getSd().getLocation());
        } catch (IOException e) {
            // Then no table can be written directly.
            return true;
        }
    }
}
