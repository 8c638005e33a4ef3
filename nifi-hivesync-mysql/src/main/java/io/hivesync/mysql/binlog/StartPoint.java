package io.hivesync.mysql.binlog;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;

/** Where capture begins when it has no state. */
public sealed interface StartPoint {
    Position on(SourceServer server) throws SQLException, IOException;

    /** Starts at one end of the binlog. */
    enum Edge implements StartPoint {
        /** This is the end, with a copy of the rows that exist there. */
        COPY,
        END,
        /** This is the top of the oldest file. */
        OLDEST;

        @Override
        public Position on(SourceServer server) throws SQLException {
            return this == OLDEST ? Position.topOf(server, server.binlogFiles().get(0)) : Position.endOf(server);
        }
    }

    /**
     * Starts at a file position. The stock processor can store one inside a transaction, which means that transaction's
     * start.
     */
    record At(FilePosition position) implements StartPoint {
        @Override
        public Position on(SourceServer server) throws SQLException, IOException {
            List<String> files = server.binlogFiles();
            if (!files.contains(position.file()) || !server.binlogEnd().hasReached(position)) {
                throw new CaptureException("Cannot start from " + position + ": the binlog of " + server + " runs from "
                        + files.get(0) + " to " + server.binlogEnd()
                        + ". Correct Initial Binlog Filename and Initial Binlog Position.");
            }
            Position start = Position.topOf(server, position.file());
            try (TransactionReader reader = new TransactionReader(server, start, table -> false)) {
                while (!reader.boundary().hasReached(position)) {
                    start = reader.position();
                    reader.pass();
                }
                return reader.boundary().equals(position) ? reader.position() : start;
            }
        }
    }

    /**
     * Starts after a set of GTIDs. The stock processor counts a MySQL transaction as done when it begins, so the newest
     * one of the set is read again. No older one is, since that would undo what came after it.
     */
    record After(String gtids) implements StartPoint {
        @Override
        public Position on(SourceServer server) throws SQLException, IOException {
            if (!server.hasGtids() || !GtidSets.isValid(server, gtids)) {
                throw new CaptureException(
                        "Initial Binlog GTID is not a GTID set of " + server + ", or that server has GTIDs"
                                + " off. Correct it, or give Initial Binlog Filename and Initial Binlog Position instead.");
            }
            FilePosition oldest = new FilePosition(server.binlogFiles().get(0), DumpCommand.FIRST_OFFSET);
            Function<String, Position> after = set -> new Position(oldest, set, server.id());
            if (server.isMariaDb()) {
                return after.apply(new MariaDbGtids(gtids).text());
            }
            MySqlGtids given = new MySqlGtids(gtids);
            Resumption.require(server, after.apply(given.text()), Landmarks.NONE);
            String purged = server.global("gtid_purged");
            String read = given.withoutLastOfEachSeries(new MySqlGtids(purged)).text();
            String start = given.text();
            FilePosition end = server.binlogEnd();
            try (TransactionReader reader = new TransactionReader(server, after.apply(read), table -> false)) {
                while (!read.equals(given.text()) && !reader.boundary().hasReached(end)) {
                    reader.pass();
                    String now = reader.position().gtids();
                    if (now == null || !given.containsAll(new MySqlGtids(now))) {
                        break;
                    }
                    start = now.equals(read) ? start : read;
                    read = now;
                }
            }
            return after.apply(start);
        }
    }
}
