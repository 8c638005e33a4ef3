package io.hivesync.hiveql.write;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.ledger.TombstoneTable;
import io.hivesync.hive.types.DescribeParser;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Caches what one round has learned of Hive's tables, so that ten thousand statements ask once. */
public final class TableCache {
    private final String housekeeping;
    private final Map<List<String>, UserTable> tables = new HashMap<>();
    private final Map<List<String>, StoreException> unreadable = new HashMap<>();
    private int longestLiteral;
    private boolean hasTombstones;

    /** @param housekeeping the database of the tombstones */
    public TableCache(String housekeeping) {
        this.housekeeping = housekeeping;
    }

    /** Call this after any statement that may have changed a table or the current database. */
    public void forgetTables() {
        tables.clear();
        unreadable.clear();
    }

    UserTable table(HiveSession hive, List<String> name) throws StoreException {
        StoreException known = unreadable.get(name);
        if (known != null) {
            throw known;
        }
        UserTable table = tables.get(name);
        if (table == null) {
            String quoted = name.stream().map(HiveQl::identifier).collect(joining("."));
            try {
                table = DescribeParser.read(name.get(name.size() - 1), hive.query("DESCRIBE FORMATTED " + quoted));
            } catch (StoreException e) {
                unreadable.put(name, e);
                throw e;
            }
            tables.put(name, table);
        }
        return table;
    }

    /** Returns the table's description, read again if the cache has been cleared since. */
    UserTable current(HiveSession hive, UserTable table) throws StoreException {
        return tables.containsValue(table)
                ? table
                : table(hive, List.of(table.name().database(), table.name().table()));
    }

    /** Gives the table a column for its rows' sequences, unless it has one. */
    UserTable withSequence(HiveSession hive, UserTable table) throws StoreException {
        if (table.has(TableColumn.SEQUENCE)) {
            return table;
        }
        forgetTables();
        try {
            hive.execute(table.addColumns(
                    HiveQl.identifier(TableColumn.SEQUENCE) + " STRING COMMENT 'The change that wrote this row'"));
        } catch (StoreException e) {
            // Another node may have been first.
            if (!current(hive, table).has(TableColumn.SEQUENCE)) {
                throw e;
            }
        }
        return current(hive, table);
    }

    public int longestLiteral(HiveSession hive) throws StoreException {
        if (longestLiteral == 0) {
            longestLiteral = hive.longestLiteral();
        }
        return longestLiteral;
    }

    WriteFence fence(HiveSession hive) {
        return new WriteFence(hive, housekeeping);
    }

    TombstoneTable tombstones(HiveSession hive) throws StoreException {
        TombstoneTable table = new TombstoneTable(hive, housekeeping, longestLiteral(hive), null);
        if (!hasTombstones) {
            table.createIfAbsent();
            hasTombstones = true;
        }
        return table;
    }
}
