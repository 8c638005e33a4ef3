package io.hivesync.hive.records;

/** Records that cannot be written as they are. The message gives the place, the cause and the remedy, and never a value. */
public final class BadRecords extends Exception {
    private static final long serialVersionUID = 1;

    public BadRecords(String message) {
        super(message);
    }

    public BadRecords(long record, String column, String cause) {
        this("Record " + record + ", column " + column + ": " + cause);
    }
}
