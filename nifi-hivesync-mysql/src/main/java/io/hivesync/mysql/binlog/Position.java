package io.hivesync.mysql.binlog;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A point between two transactions. Reading resumes by GTID where there are any, and else by file and offset.
 *
 * @param gtids null where the server gives none that can be resumed from
 * @param serverId the server to which the file and offset belong
 */
public record Position(FilePosition file, @Nullable String gtids, String serverId) {
    public static Position endOf(SourceServer server) throws SQLException {
        SourceServer.BinlogStatus status = server.binlogStatus();
        FilePosition end = status.end();
        if (!server.isMariaDb()) {
            return new Position(end, server.hasGtids() ? new MySqlGtids(status.gtids()).text() : null, server.id());
        }
        String gtids = end.offset() <= EventDecoder.LOW_BITS ? mariaDbGtidsAt(server, end) : null;
        if (gtids != null) {
            return new Position(end, gtids, server.id());
        }
        // BINLOG_GTID_POS takes no offset past 4 GiB, and reads no event beyond max_allowed_packet. The newest GTIDs
        // hold for the end if nothing was written meanwhile.
        String newest = GtidSets.newestOn(server);
        try {
            return server.binlogEnd().equals(end)
                    ? new Position(end, newest, server.id())
                    : new StartPoint.At(end).on(server);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the start of a file. On MySQL it has no GTIDs, which the reader learns from the file's first events. */
    static Position topOf(SourceServer server, String file) throws SQLException {
        FilePosition top = new FilePosition(file, DumpCommand.FIRST_OFFSET);
        return new Position(top, server.isMariaDb() ? mariaDbGtidsAt(server, top) : null, server.id());
    }

    /** Returns MariaDB's GTIDs at a place in one of its binlog files, or null if no event begins there. */
    static @Nullable String gtidsAt(SourceServer server, FilePosition place) throws SQLException {
        String told = place.offset() <= EventDecoder.LOW_BITS ? mariaDbGtidsAt(server, place) : null;
        if (told != null) {
            return told;
        }
        Position top = topOf(server, place.file());
        MariaDbGtids gtids = new MariaDbGtids(Objects.toString(top.gtids(), ""));
        try (EventStream stream = EventStream.peek(server, top.file())) {
            while (!stream.position().hasReached(place)) {
                Event event = stream.next();
                if (event.kind() == EventKind.MARIADB_GTID) {
                    gtids.add(event);
                }
            }
            return stream.position().equals(place) ? gtids.text() : null;
        }
    }

    private static @Nullable String mariaDbGtidsAt(SourceServer server, FilePosition file) throws SQLException {
        String sql = "SELECT BINLOG_GTID_POS(?, " + file.offset() + ")";
        return Sql.one(server.connection(), sql, row -> Optional.ofNullable(row.getString(1)), file.file())
                .orElse(null);
    }

    /** Returns the GTIDs as the server would print them, without the earlier ones that {@link MariaDbGtids} keeps. */
    public @Nullable String lastGtids() {
        return gtids == null ? null : gtids.split(";", -1)[0];
    }

    /** Tells whether another server can find this position by its GTIDs. It cannot once a restore has reused one. */
    public boolean canBeFoundElsewhere() {
        return gtids == null || !gtids.contains(";") || !new MariaDbGtids(gtids).isAmbiguous();
    }

    public boolean isInFilesOf(SourceServer server) throws SQLException {
        return serverId.equals(server.id()) && server.binlogEnd().hasReached(file);
    }

    @Override
    public String toString() {
        return gtids == null || gtids.isEmpty() ? file.toString() : file + " (GTID " + lastGtids() + ")";
    }
}
