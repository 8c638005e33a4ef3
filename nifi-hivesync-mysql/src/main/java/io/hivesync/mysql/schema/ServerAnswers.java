package io.hivesync.mysql.schema;

import java.util.Optional;

/** What only the server can say about a statement. Times are {@code yyyy-MM-dd HH:mm:ss}. */
public interface ServerAnswers {
    /** Returns when the statement began, in UTC, with microseconds if the binlog has them. */
    String now();

    /** Returns when the statement began in the session's time zone, if the binlog names that zone. */
    Optional<String> localNow();

    /** Converts a time from the session's zone to UTC, if that can be done. */
    Optional<String> inUtc(String time);

    /** Tells whether the session's zone played no part, or is one whose clocks are never set back. */
    boolean hasFixedZone();

    /** Returns how text reads once a column of this character set has held it. */
    String asStored(String text, String charset);
}
