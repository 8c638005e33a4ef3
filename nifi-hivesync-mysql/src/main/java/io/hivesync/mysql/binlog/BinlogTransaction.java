package io.hivesync.mysql.binlog;

import io.hivesync.mysql.FilePosition;

/**
 * A finished group of events: table maps, rows, statements and incidents.
 *
 * @param xid the XA id, as the server prints it; empty for other transactions
 * @param end the position after it
 */
public record BinlogTransaction(EventBuffer events, Outcome outcome, String xid, FilePosition end, long epochMillis) {
    public enum Outcome {
        COMMITTED,
        ROLLED_BACK,
        XA_PREPARED,
        /** This holds no events, because they came with the XA_PREPARED transaction. */
        XA_COMMITTED,
        XA_ROLLED_BACK
    }
}
