package io.hivesync.mysql.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import java.sql.SQLException;
import java.util.List;

/** Asks the source whether a rule's key has a duplicate or a NULL. The query scans the whole table. */
public final class DuplicateKeys {
    private DuplicateKeys() {}

    public static void requireUnique(SourceServer server, TableName table, TableDefinition definition)
            throws SQLException, TableUnavailable {
        List<Column> key = definition.keyColumns();
        // Text is compared as bytes, because a mirror tells values apart that the source's collation takes for equal.
        String values = key.stream()
                .map(column -> (column.type() == ColumnType.TEXT ? "BINARY " : "") + Sql.quote(column.name()))
                .collect(joining(", "));
        String anyNull = key.stream()
                .map(column -> Sql.quote(column.name()) + " IS NULL")
                .collect(joining(" OR "));
        String sql = "SELECT 1 FROM " + Sql.quote(table) + " GROUP BY " + values + " HAVING COUNT(*) > 1 OR MAX("
                + anyNull + ") LIMIT 1";
        try {
            if (server.query(sql, row -> 1).isEmpty()) {
                return;
            }
        } catch (SQLException e) {
            throw TableUnavailable.of(e, table, server);
        }
        throw refusal(definition);
    }

    public static TableUnavailable refusal(TableDefinition definition) {
        return TableUnavailable.refused(
                "the key " + Lists.transform(definition.keyColumns(), Column::name)
                        + " that Table Rules give it is NULL in a row, or equal in two. Mend those rows, or choose another key.");
    }
}
