package io.hivesync.mysql.binlog;

import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.SourceServer;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds where to resume reading. It refuses a server that lacks changes after the position, or that lacks changes which
 * were already sent.
 */
public record Resumption(SourceServer server, Position position) {
    /**
     * What to ask the server for.
     *
     * @param after null to begin at the file position
     * @param read all that has been read by then; null where there are no GTIDs
     */
    record Start(
            FilePosition file,
            @Nullable Gtids after,
            @Nullable Gtids read) {}

    /** Finds where to resume, or throws {@link LostPosition}. */
    static Start of(SourceServer server, Position position) throws SQLException {
        require(server, position, Landmarks.NONE);
        String gtids = position.gtids();
        if (gtids == null || !server.hasGtids()) {
            return new Start(position.file(), null, null);
        }
        if (!server.isMariaDb()) {
            return new Start(
                    position.file(), new MySqlGtids(gtids + "," + unlogged(server, position)), new MySqlGtids(gtids));
        }
        Resumption resumption = new Resumption(server, position);
        Start inFile = resumption.inFile(gtids);
        return inFile == null ? resumption.byGtid(new MariaDbGtids(gtids)) : inFile;
    }

    /**
     * Finds the position on MariaDB by file and offset, which is exact even after a GTID was reused or a domain
     * deleted. It returns null if no place in the binlog is known to be the position, as just after a move from another
     * server.
     */
    private @Nullable Start inFile(String gtids) throws SQLException {
        if (!sameServer()) {
            return null;
        }
        List<String> files = server.binlogFiles();
        FilePosition place = files.contains(position.file().file())
                ? position.file()
                : new FilePosition(files.get(0), DumpCommand.FIRST_OFFSET);
        String there = Position.gtidsAt(server, place);
        if (there == null) {
            return null;
        }
        MariaDbGtids read = new MariaDbGtids(gtids);
        if (wasRead(place)) {
            read.retireAllBut(new MariaDbGtids(there).domains(), server.global("gtid_binlog_state"));
        }
        return read.isAt(new MariaDbGtids(there)) ? new Start(place, null, read) : null;
    }

    // Initial Binlog GTID is stored with the top of the oldest file, which says nothing about where those GTIDs are.
    private static boolean wasRead(FilePosition place) {
        return place.offset() > DumpCommand.FIRST_OFFSET;
    }

    // If the server that deleted a domain has that number again, it is a new domain and must be read from its
    // beginning.
    private Start byGtid(MariaDbGtids read) throws SQLException {
        Set<Long> logged = sameServer() ? Set.of() : new MariaDbGtids(GtidSets.newestOn(server)).domains();
        return new Start(position.file(), read.withDeleted(logged), read);
    }

    /**
     * Returns the transactions that a MySQL server has counted as executed since a position, although they were never
     * in its binlog. Loading a dump of another server does that, by SET gtid_purged.
     */
    static String unlogged(SourceServer server, Position position) throws SQLException {
        String gtids = position.gtids();
        boolean readHere = position.serverId().equals(server.id()) && wasRead(position.file());
        if (gtids == null || server.isMariaDb() || !readHere) {
            return "";
        }
        // The files are listed second, so that a purge between the two queries is not mistaken for a loaded dump.
        String gone = gone(server, gtids);
        return gone.isEmpty() || server.binlogFiles().contains(position.file().file()) ? gone : "";
    }

    private static String gone(SourceServer server, String gtids) throws SQLException {
        MySqlGtids purged = new MySqlGtids(server.global("gtid_purged"));
        return purged.without(new MySqlGtids(gtids)).text();
    }

    /** Throws {@link LostPosition} if the server cannot resume there. MariaDB reports a purge only on a read. */
    public static void require(SourceServer server, Position position, Landmarks landmarks) throws SQLException {
        Resumption resumption = new Resumption(server, position);
        String gtids = server.hasGtids() ? Objects.toString(position.gtids(), "") : "";
        if (resumption.sameServer()) {
            resumption.requireSameBinlog(landmarks);
        }
        if (gtids.isEmpty()) {
            resumption.requireFile();
        } else {
            resumption.requireReached(gtids);
            resumption.requireDelivered(landmarks.unfinished());
            resumption.requireRest(gtids);
        }
    }

    private boolean sameServer() {
        return position.serverId().equals(server.id());
    }

    private void requireSameBinlog(Landmarks landmarks) throws SQLException {
        List<FilePosition> ends = server.binlogFileEnds();
        FilePosition end = ends.stream()
                .filter(one -> one.file().equals(position.file().file()))
                .findFirst()
                .orElse(ends.get(ends.size() - 1));
        if (!end.hasReached(position.file())) {
            throw lost("the binlog of " + server + " goes only to " + end + ". It was reset or cut short by a crash,"
                    + " or this is another server.");
        }
        if (ends.stream().anyMatch(one -> one.file().equals(landmarks.file()))) {
            try (EventStream top =
                    EventStream.peek(server, new FilePosition(landmarks.file(), DumpCommand.FIRST_OFFSET))) {
                long began = top.landmarks().began();
                if (began != landmarks.began()) {
                    throw lost(landmarks.file() + " on " + server + " was begun at " + Instant.ofEpochSecond(began)
                            + ", and the one that was read at " + Instant.ofEpochSecond(landmarks.began())
                            + ". The binlog was reset, or this is another server.");
                }
            }
        }
    }

    private void requireFile() throws SQLException {
        if (!sameServer()) {
            throw lost(server + " is another server than the one that was read, and only GTIDs can find a position"
                    + " there.");
        }
        if (!server.binlogFiles().contains(position.file().file())) {
            throw purged("that file");
        }
    }

    private void requireReached(String gtids) throws SQLException {
        if (!sameServer() && !position.canBeFoundElsewhere()) {
            throw lost(
                    "a restore has used that GTID a second time, so it does not tell where to go on in the binlog of "
                            + server + ".");
        }
        if (GtidSets.missingOn(server, gtids).isEmpty() || (server.isMariaDb() && inFile(gtids) != null)) {
            return;
        }
        if (sameServer() && !server.binlogFiles().contains(position.file().file())) {
            throw purged("that file");
        }
        requireDelivered(gtids);
    }

    private void requireDelivered(String gtids) throws SQLException {
        String missing = GtidSets.missingOn(server, gtids);
        if (!missing.isEmpty()) {
            throw lost(server + " lacks the transactions " + (server.isMariaDb() ? "up to " : "") + missing
                    + ", which were already delivered. It is a replica that is behind, or another server.");
        }
    }

    private void requireRest(String gtids) throws SQLException {
        if (server.isMariaDb()) {
            requireLogged(new MariaDbGtids(gtids));
            return;
        }
        String gone = gone(server, gtids);
        if (!gone.isEmpty() && unlogged(server, position).isEmpty()) {
            throw purged("the transactions " + gone);
        }
    }

    // MariaDB silently skips what it replicated without logging it. The server that was being read may have done so
    // before capture began, which is harmless and shows once it has been written to again.
    private void requireLogged(MariaDbGtids read) throws SQLException {
        MariaDbGtids unlogged = new MariaDbGtids(GtidSets.replicatedUnlogged(server));
        boolean matters = !sameServer()
                || (server.settings().hasSeveralNodes()
                        && new MariaDbGtids(GtidSets.newestOn(server)).hasReached(unlogged));
        if (matters && !read.hasReached(unlogged)) {
            throw lost(server + " has applied the transactions up to " + unlogged.text() + " without writing them to"
                    + " its binlog. A replica needs log_slave_updates=ON.");
        }
    }

    private LostPosition purged(String what) throws SQLException {
        return lost("the binlog of " + server + " does not hold " + what + ". It was purged, and now begins with "
                + server.binlogFiles().get(0) + ".");
    }

    private LostPosition lost(String cause) {
        return new LostPosition("Cannot resume from " + position + ": " + cause);
    }
}
