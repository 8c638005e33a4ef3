package io.hivesync.hive.write;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.store.StoreException;
import java.util.List;

/**
 * Rows that were inserted by hand into a mirror that has the column {@link MirrorLayout#KEY}. A merge matches by that column, so it
 * writes the source's row beside such a row instead of over it.
 */
public record ManualRows(HiveSession hive, MirrorTable table) {
    private static final String KEY = HiveQl.identifier(MirrorLayout.KEY);
    private static final String SEQUENCE = HiveQl.identifier(MirrorLayout.SEQUENCE);

    static boolean canBeMissedIn(MirrorLayout layout) {
        return layout.table().hasKey() && layout.hasKeyColumn();
    }

    boolean exist() throws StoreException {
        return canBeMissedIn(table.layout())
                && !hive.query("SELECT 1 FROM " + table.name().quoted() + " h WHERE " + isByHand("h") + " LIMIT 1")
                        .isEmpty();
    }

    /** Deletes those that have the same values in these columns as a row of the source's. */
    public void removeReplaced(List<MirrorLayout.Slot> key) throws StoreException {
        String name = table.name().quoted();
        List<String> columns = key.stream().map(MirrorLayout.Slot::quoted).toList();
        String sql = "MERGE INTO " + name + " t USING (SELECT DISTINCT "
                + HiveQl.list(columns, column -> "o." + column)
                + " FROM " + name + " o JOIN " + name + " h ON " + same(columns, "o", "h")
                + " WHERE " + isByHand("h") + " AND NOT " + isByHand("o") + ") s ON " + same(columns, "t", "s")
                + " WHEN MATCHED AND " + isByHand("t") + " THEN DELETE";
        table.write(hive, sql);
    }

    private String isByHand(String row) {
        return "(" + row + "." + KEY + " IS NULL OR " + RowSequences.of(table).excludes(row + "." + SEQUENCE) + ")";
    }

    private static String same(List<String> columns, String row, String other) {
        return columns.stream()
                .map(column -> row + "." + column + " = " + other + "." + column)
                .collect(joining(" AND "));
    }
}
