package io.hivesync.mysql.schema;

import java.util.Optional;

/** What only the server can say about a statement. Times are {@code yyyy-MM-dd HH:mm:ss}. */
public interface ServerAnswers {
    /** When the statement began, in UTC, with six more digits where the binlog has them. */
    String now();

    /** The same in the session's zone; empty where the binlog does not name that. */
    Optional<String> localNow();

    /** Moves a time from the session's zone to UTC; empty where that cannot be done. */
    Optional<String> inUtc(String time);

    /** Whether the session's zone played no part, or is one whose clocks are never set back. */
    boolean hasFixedZone();

    /** How text reads once a column of this character set has held it. */
    String asStored(String text, String charset);
}
