package io.hivesync.mysql.binlog;

import com.google.common.collect.Lists;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.SourceServer;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Resumes by GTID inside a MariaDB binlog file of more than 4 GiB. The server would silently skip what was read, and
 * then report only the low 32 bits of its offset. So the file is read from its top, and the skipping is done here.
 */
final class LongFile {
    private final FilePosition top;
    private final MariaDbGtids read;
    private final Set<Long> domainsBehind;
    private boolean skipping;

    private LongFile(FilePosition top, MariaDbGtids atTop, MariaDbGtids read) {
        this.top = top;
        this.read = read;
        this.domainsBehind = read.domainsThatDifferFrom(atTop);
    }

    /** Returns null if reading resumes in a file of ordinary length. */
    static @Nullable LongFile holding(SourceServer server, MariaDbGtids read) throws SQLException {
        List<FilePosition> ends = server.binlogFileEnds();
        if (ends.stream().noneMatch(LongFile::isLong)) {
            return null;
        }
        for (FilePosition end : Lists.reverse(ends)) {
            Position top = Position.topOf(server, end.file());
            MariaDbGtids atTop = new MariaDbGtids(Objects.toString(top.gtids(), ""));
            if (read.hasReached(atTop)) {
                return isLong(end) ? new LongFile(top.file(), atTop, new MariaDbGtids(read.text())) : null;
            }
        }
        return null;
    }

    private static boolean isLong(FilePosition end) {
        return end.offset() > EventDecoder.LOW_BITS;
    }

    FilePosition top() {
        return top;
    }

    /** Tells whether an event comes before the resume position. It must see every event from the top of the file. */
    boolean wasRead(Event event) {
        switch (event.kind()) {
            case MARIADB_GTID -> {
                skipping = domainsBehind.contains(MariaDbGtids.domain(event));
                if (read.endsWith(event)) {
                    domainsBehind.remove(MariaDbGtids.domain(event));
                }
            }
            case HEARTBEAT -> {
                if (!domainsBehind.isEmpty()) {
                    throw new LostPosition("Cannot resume from GTID " + read.text()
                            + ": the binlog does not have that position. It was reset, or it is another server's.");
                }
                skipping = false;
            }
            case ROTATE -> skipping = false;
            default -> {}
        }
        return skipping;
    }
}
