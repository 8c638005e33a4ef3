package io.hivesync.mysql.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.catalog.RowCodec;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Pages through keyed tables with plain reads, so it takes no lock and can resume anywhere. Any thread may read. */
final class KeyedReader {
    private static final long FIRST_LIMIT = 500;

    private final long mostRows;
    private final Map<TableName, Long> rowBytes = new ConcurrentHashMap<>();

    KeyedReader(long mostRows) {
        this.mostRows = mostRows;
    }

    /** Reads the chunk after the one that gave this {@link Chunk#rest()}, or the first if that is empty. */
    Chunk read(Connection connection, TableName table, RowCodec codec, String rest, long budget)
            throws SQLException, IOException {
        Long known = rowBytes.get(table);
        long limit = Math.min(mostRows, known == null ? FIRST_LIMIT : budget / known + 1);
        String clauses = (rest.isEmpty() ? "" : " WHERE " + rest) + " ORDER BY " + codec.keyOrder() + " LIMIT " + limit;
        Chunk chunk;
        try (SelectedRows rows = new SelectedRows(connection, table, codec, clauses)) {
            chunk = Chunk.read(rows, codec, budget);
        }
        if (chunk.last() && chunk.rows().size() < limit) {
            rowBytes.remove(table);
            return chunk;
        }
        rowBytes.put(table, chunk.heapBytes() / chunk.rows().size());
        return new Chunk(chunk.rows(), chunk.heapBytes(), false, chunk.rest());
    }
}
