package io.hivesync.mysql.capture.tables;

import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.catalog.Grants;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.Charsets;
import java.sql.SQLException;
import java.util.Optional;

/** The readers that share capture's main connection to the source. Only capture's own thread uses them. */
public record SourceReaders(
        SourceServer server, SourceCatalog catalog, Grants grants, Charsets charsets, LoggedStatements statements) {
    public static SourceReaders of(SourceServer server) {
        Charsets charsets = new Charsets(server.connection());
        LoggedStatements statements = new LoggedStatements(server, charsets);
        return new SourceReaders(server, new SourceCatalog(server), new Grants(server), charsets, statements);
    }

    /** Returns the shape that the catalog shows now, unless the binlog has DDL on the table after the position. */
    public Optional<SourceTable> shapeSince(TableName name, FilePosition since) throws SQLException, TableUnavailable {
        SourceCatalog.Description now = catalog.describe(name);
        return statements.shapeHolds(name, since, now.asOf()) ? Optional.of(now.table()) : Optional.empty();
    }
}
