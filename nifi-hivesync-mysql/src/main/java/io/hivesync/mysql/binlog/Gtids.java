package io.hivesync.mysql.binlog;

/** The transactions read so far, in the server's own terms. */
public sealed interface Gtids permits MariaDbGtids, MySqlGtids {
    /** Adds the transaction that this GTID event begins. */
    void add(Event gtid);

    Gtids copy();

    /** Prints them in the server's syntax. */
    String text();
}
