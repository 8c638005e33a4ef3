package io.hivesync.leftover;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.hivesync.store.StoreException;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Looks for excluded columns in a flow's tables, which it must be given in the order of their {@link Inventory}. */
final class Search {
    /** @param columns the finding's own, and those that only the table's old files may have */
    record Found(Finding finding, Set<String> columns) {}

    private final MadeTables tables;
    private final SetMultimap<String, String> foundAside = HashMultimap.create();

    Search(MadeTables tables) {
        this.tables = tables;
    }

    Optional<Found> of(Demand demand) throws StoreException {
        return tables.find(demand).map(finding -> new Found(finding, columnsOf(demand, finding)));
    }

    private Set<String> columnsOf(Demand demand, Finding finding) {
        MadeTable table = demand.table();
        Set<String> columns = new TreeSet<>(finding.columns());
        for (MadeTable.Origin origin : table.origins()) {
            if (table.kind() == MadeTable.Kind.SET_ASIDE) {
                foundAside.putAll(keyOf(origin), columns);
            } else if (table.kind() == MadeTable.Kind.MIRROR) {
                // A mirror's older files keep a column that has left it for an archive.
                columns.addAll(foundAside.get(keyOf(origin)));
            }
        }
        // They also keep what a new copy has overwritten.
        if (table.kind() == MadeTable.Kind.MIRROR || table.kind() == MadeTable.Kind.SHARDS) {
            demand.sent().forEach(column -> columns.add(column.name()));
        }
        return columns;
    }

    /** Stands in for {@link #of} where a table is known to have had some of the columns. */
    void skip(Demand demand) {
        if (demand.table().kind() == MadeTable.Kind.SET_ASIDE) {
            demand.names().forEach((origin, names) -> foundAside.putAll(keyOf(origin), names));
        }
    }

    private static String keyOf(MadeTable.Origin origin) {
        return origin.table().digest(origin.source());
    }
}
