package io.hivesync.mysql.capture.state;

import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Keeps column comments out of a state that would be too large with them. The state then holds a placeholder for each,
 * and the next run reads the text from the catalog.
 */
public final class ColumnComments {
    private static final String PLACEHOLDER = " ";

    private record Place(TableName table, String column) {}

    private ColumnComments() {}

    static String asPlaceholder(String comment) {
        return comment.isEmpty() ? "" : PLACEHOLDER;
    }

    /** Replaces the placeholders with the comments that the catalog has now. */
    public static List<CaptureState.Table> restore(List<CaptureState.Table> tables, Connection source)
            throws SQLException {
        if (tables.stream()
                .flatMap(table -> Stream.ofNullable(table.shape()))
                .flatMap(shape -> shape.columns().stream())
                .noneMatch(column -> column.comment().equals(PLACEHOLDER))) {
            return tables;
        }
        Map<Place, String> comments = Sql.map(
                source,
                "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COLUMN_COMMENT FROM information_schema.COLUMNS"
                        + " WHERE LENGTH(COLUMN_COMMENT) > 0",
                row -> new Place(new TableName(row.getString(1), row.getString(2)), row.getString(3)),
                row -> row.getString(4));
        return tables.stream().map(table -> restore(table, comments)).toList();
    }

    private static CaptureState.Table restore(CaptureState.Table table, Map<Place, String> comments) {
        SourceTable shape = table.shape();
        if (shape == null) {
            return table;
        }
        List<SourceColumn> columns = shape.columns().stream()
                .map(column -> column.comment().equals(PLACEHOLDER)
                        ? column.commented(comments.getOrDefault(new Place(table.name(), column.name()), PLACEHOLDER))
                        : column)
                .toList();
        SourceTable restored = shape.withColumns(columns);
        return new CaptureState.Table(
                table.name(), restored, table.generation(), table.flags(), table.ruled(), table.problem());
    }
}
