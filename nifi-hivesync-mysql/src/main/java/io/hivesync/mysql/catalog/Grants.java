package io.hivesync.mysql.catalog;

import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import java.sql.SQLException;

/**
 * Finds out what the account may read by trying it, so that its roles count too. The server checks a right before it
 * looks for a name, so the name need not exist.
 */
public record Grants(SourceServer server) {
    private static final String UNUSED_NAME = "hivesync_grant_check_9f3c";

    /**
     * Tells whether it may read a whole table of this name, whatever columns that has. With rights on columns alone,
     * the catalog hides the other columns and the foreign keys, while the binlog shows their effects.
     */
    public boolean mayRead(TableName name) throws SQLException {
        try {
            server.execute("SELECT " + UNUSED_NAME + " FROM " + Sql.quote(name) + " LIMIT 0");
            return true;
        } catch (SQLException e) {
            Sql.rethrowIfConnectionLost(e);
            return !Sql.isDenied(e);
        }
    }

    boolean mayReadDatabase(String database) throws SQLException {
        return mayRead(new TableName(database, UNUSED_NAME));
    }

    boolean mayReadServer() throws SQLException {
        return !server.variable("partial_revokes").equals("ON") && mayReadDatabase(UNUSED_NAME);
    }
}
