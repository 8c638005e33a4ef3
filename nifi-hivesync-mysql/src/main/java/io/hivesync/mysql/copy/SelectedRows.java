package io.hivesync.mysql.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.Warnings;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.value.SourceColumn;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A query of a table's rows, which arrive one by one. They count only once {@link #close} has returned. */
final class SelectedRows implements Chunk.Rows, AutoCloseable {
    private final RowCodec codec;
    private final List<SourceColumn> columns;
    private final Statement statement;
    private final ResultSet result;

    /** Takes what follows the table's name in the query. */
    SelectedRows(Connection connection, TableName table, RowCodec codec, String clauses) throws SQLException {
        this.codec = codec;
        this.columns = codec.table().columns();
        this.statement = connection.createStatement();
        // MySQL's own driver streams only for this number.
        statement.setFetchSize(connection.getMetaData().getDriverName().contains("MariaDB") ? 1 : Integer.MIN_VALUE);
        this.result = statement.executeQuery(codec.select(table) + clauses);
    }

    @Override
    public byte @Nullable [][] next() throws SQLException {
        if (!result.next()) {
            return null;
        }
        byte[][] row = codec.selected(result);
        for (int i = 0; i < row.length; i++) {
            // No document is empty. This shows sooner than the warning, and also where the server's list of them is
            // full.
            if (row[i] != null && row[i].length == 0 && columns.get(i).type().is("json")) {
                throw Warnings.beyondPacket();
            }
        }
        return row;
    }

    /** Passes over the remaining rows, and fails if the server has warned that any value is not the true one. */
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
