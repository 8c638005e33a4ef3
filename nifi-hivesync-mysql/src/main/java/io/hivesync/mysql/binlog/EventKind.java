package io.hivesync.mysql.binlog;

/** The binlog's event types, by what capture does with them. */
public enum EventKind {
    QUERY,
    TABLE_MAP,
    INSERT_ROWS,
    UPDATE_ROWS,
    DELETE_ROWS,
    COMMIT,
    XA_PREPARE,
    MYSQL_GTID,
    /** This begins a MySQL transaction that has no GTID. */
    ANONYMOUS_GTID,
    MARIADB_GTID,
    /** This lists the MySQL transactions that came before its file. */
    PREVIOUS_GTIDS,
    /** This lists MariaDB's last GTIDs before its file. */
    GTID_LIST,
    ROTATE,
    FORMAT,
    HEARTBEAT,
    /** With this, the server reports that the binlog lacks some changes. */
    INCIDENT,
    /** A stream never returns this, but the events inside it. */
    COMPRESSED_TRANSACTION,
    /** This holds neither rows nor statements. */
    FILLER,
    UNKNOWN;

    static EventKind of(int type) {
        return switch (type) {
            case 2, 18, 165 -> QUERY;
            case 19 -> TABLE_MAP;
            case 23, 30, 166, 169 -> INSERT_ROWS;
            case 24, 31, 39, 167, 170 -> UPDATE_ROWS;
            case 25, 32, 168, 171 -> DELETE_ROWS;
            case 16 -> COMMIT;
            case 38 -> XA_PREPARE;
            case 33, 42 -> MYSQL_GTID;
            case 34 -> ANONYMOUS_GTID;
            case 35 -> PREVIOUS_GTIDS;
            case 162 -> MARIADB_GTID;
            case 163 -> GTID_LIST;
            case 4 -> ROTATE;
            case 15 -> FORMAT;
            case 27, 41 -> HEARTBEAT;
            case 26 -> INCIDENT;
            case 40 -> COMPRESSED_TRANSACTION;
            // These carry values and files for a statement, whose own event follows.
            case 5, 9, 11, 13, 14, 17 -> FILLER;
            // These are comments, such as the text of the statement behind some rows.
            case 28, 29, 160 -> FILLER;
            // These record a shutdown, group membership, checkpoints, and the start of encryption.
            case 3, 36, 37, 161, 164 -> FILLER;
            default -> UNKNOWN;
        };
    }
}
