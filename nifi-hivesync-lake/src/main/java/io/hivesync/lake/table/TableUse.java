package io.hivesync.lake.table;

/** What a table is made for, from which a format chooses its settings. */
public enum TableUse {
    MIRROR,
    LOG,
    /** Its writer replaces whole files, and knows them by their locations. So nothing else may rewrite them. */
    HOUSEKEEPING;

    /** This property marks a housekeeping table. */
    public static final String HOUSEKEEPING_FORMAT = "hivesync.housekeeping.format";
}
