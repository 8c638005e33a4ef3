package io.hivesync.mysql.copy;

import com.google.common.collect.Lists;
import io.hivesync.model.Row;
import io.hivesync.model.TableName;
import io.hivesync.mysql.catalog.RowCodec;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;

/** Reads rows by their keys. */
public final class KeyLookup {
    public static final int KEYS_PER_QUERY = 200;
    // This is well within the smallest max_allowed_packet in use, which is 1 MB.
    private static final int QUERY_LENGTH = 256 << 10;

    private KeyLookup() {}

    /** Returns the rows that meet any of the conditions, or nothing if several of them together outgrow the budget. */
    public static Optional<List<Row>> read(
            Connection connection, TableName table, RowCodec codec, List<String> conditions, long budget)
            throws SQLException {
        List<Row> rows = new ArrayList<>();
        AtomicLong bytes = new AtomicLong();
        Predicate<Row> taker = row -> bytes.getAndAdd(row.heapBytes()) <= budget && rows.add(row);
        return each(connection, table, codec, conditions, taker) ? Optional.of(rows) : Optional.empty();
    }

    /** Hands the rows over until the taker refuses one, and returns whether it took all. */
    static boolean each(
            Connection connection, TableName table, RowCodec codec, List<String> conditions, Predicate<Row> taker)
            throws SQLException {
        int longest = conditions.stream().mapToInt(String::length).max().orElse(1);
        int keys = Math.max(1, Math.min(KEYS_PER_QUERY, QUERY_LENGTH / longest));
        for (List<String> some : Lists.partition(conditions, keys)) {
            if (!each(connection, codec, codec.select(table, String.join(" OR ", some)), taker)) {
                return false;
            }
        }
        return true;
    }

    static boolean each(Connection connection, RowCodec codec, String query, Predicate<Row> taker) throws SQLException {
        try (SelectedRows rows = new SelectedRows(connection, codec, query)) {
            for (byte[][] row = rows.next(); row != null; row = rows.next()) {
                if (!taker.test(codec.fromSelect(row))) {
                    return false;
                }
            }
        }
        return true;
    }
}
