package io.hivesync.mysql.capture.tables;

import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.catalog.Catalog;
import io.hivesync.mysql.catalog.Grants;
import io.hivesync.mysql.value.Charsets;

/** The readers that share one server connection. */
public record Source(SourceServer server, Catalog catalog, Grants grants, Charsets charsets, Statements statements) {
    public static Source of(SourceServer server) {
        Charsets charsets = new Charsets(server.connection());
        return new Source(server, new Catalog(server), new Grants(server), charsets, new Statements(server, charsets));
    }
}
