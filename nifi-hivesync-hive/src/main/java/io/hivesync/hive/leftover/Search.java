package io.hivesync.hive.leftover;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.store.StoreException;
import java.util.Optional;

/** Looks for excluded columns in a flow's tables, which it must be given in the order of their {@link Inventory}. */
final class Search {
    private final HiveSession hive;
    private final String flow;
    private final SetMultimap<String, String> foundAside = HashMultimap.create();

    Search(HiveSession hive, String flow) {
        this.hive = hive;
        this.flow = flow;
    }

    Optional<Finding> of(Demand demand) throws StoreException {
        MadeTable table = demand.table();
        Optional<Finding> found = Finding.in(hive, flow, table, demand.names());
        found.ifPresent(finding -> {
            for (MadeTable.Origin origin : table.origins()) {
                String key = keyOf(origin);
                if (table.kind() == MadeTable.Kind.SET_ASIDE) {
                    foundAside.putAll(key, finding.columns);
                } else if (table.kind() == MadeTable.Kind.MIRROR) {
                    // A mirror's older files keep a column that has left it for an archive.
                    finding.columns.addAll(foundAside.get(key));
                }
            }
            // They also keep what a new copy has overwritten.
            if (table.kind() == MadeTable.Kind.MIRROR || table.kind() == MadeTable.Kind.SHARDS) {
                demand.sent().forEach(column -> finding.columns.add(column.name()));
            }
        });
        return found;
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
