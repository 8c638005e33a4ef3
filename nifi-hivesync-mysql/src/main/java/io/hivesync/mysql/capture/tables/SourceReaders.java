package io.hivesync.mysql.capture.tables;

import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.catalog.Grants;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.value.Charsets;

/** The readers that share one server connection. */
public record SourceReaders(
        SourceServer server, SourceCatalog catalog, Grants grants, Charsets charsets, LoggedStatements statements) {
    public static SourceReaders of(SourceServer server) {
        Charsets charsets = new Charsets(server.connection());
        return new SourceReaders(
                server,
                new SourceCatalog(server),
                new Grants(server),
                charsets,
                new LoggedStatements(server, charsets));
    }
}
