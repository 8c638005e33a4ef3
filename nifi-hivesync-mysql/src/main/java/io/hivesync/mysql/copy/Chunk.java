package io.hivesync.mysql.copy;

import io.hivesync.model.Row;
import io.hivesync.mysql.catalog.RowCodec;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one step of a copy.
 *
 * @param rest for a table with a key, the SQL condition that selects the rows after these; otherwise empty
 */
public record Chunk(List<Row> rows, long heapBytes, boolean last, String rest) {
    /** Gives undecoded rows, and then null. */
    interface Rows {
        byte @Nullable [][] next() throws SQLException, IOException;
    }

    /** Reads rows until they fill the budget. It is the last chunk if they end first. */
    static Chunk read(Rows source, RowCodec codec, long budget) throws SQLException, IOException {
        List<Row> rows = new ArrayList<>();
        long bytes = 0;
        byte[][] lastSelected = {};
        for (byte[][] selected = source.next(); selected != null; selected = bytes < budget ? source.next() : null) {
            Row row = codec.fromSelect(selected);
            rows.add(row);
            bytes += row.heapBytes();
            lastSelected = selected;
        }
        return new Chunk(rows, bytes, bytes < budget, rows.isEmpty() ? "" : codec.after(lastSelected));
    }
}
