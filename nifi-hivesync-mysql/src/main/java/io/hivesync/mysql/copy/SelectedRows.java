package io.hivesync.mysql.copy;

import io.hivesync.mysql.Warnings;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.value.SourceColumn;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams the rows of one query. They can be trusted only once {@link #close} has returned. */
final class SelectedRows implements Chunk.Rows, AutoCloseable {
    private final RowCodec codec;
    private final List<SourceColumn> columns;
    private final Statement statement;
    private final ResultSet result;

    SelectedRows(Connection connection, RowCodec codec, String query) throws SQLException {
        this.codec = codec;
        this.columns = codec.table().columns();
        this.statement = connection.createStatement();
        // MySQL's own driver streams rows only with a fetch size of Integer.MIN_VALUE.
        statement.setFetchSize(connection.getMetaData().getDriverName().contains("MariaDB") ? 1 : Integer.MIN_VALUE);
        this.result = statement.executeQuery(query);
    }

    @Override
    public byte @Nullable [][] next() throws SQLException {
        if (!result.next()) {
            return null;
        }
        byte[][] row = codec.selected(result);
        for (int i = 0; i < row.length; i++) {
            // No JSON document is empty, so the server has left this one out. That shows sooner than its warning, and
            // even if the list of warnings is full.
            if (row[i] != null && row[i].length == 0 && columns.get(i).type().is("json")) {
                throw Warnings.beyondPacket();
            }
        }
        return row;
    }

    /** Skips the remaining rows, and fails if the server has warned that any value is not the true one. */
    @Override
    public void close() throws SQLException {
        try (statement) {
            result.close();
            if (columns.stream().anyMatch(column -> column.filling() == SourceColumn.Filling.GENERATED)) {
                Warnings.requireWhole(statement);
            } else {
                Warnings.requireNone(statement);
            }
        }
    }
}
