package io.hivesync.verify;

/** Says why a table cannot be compared at this moment. The report shows the table as unchecked, with this message. */
public final class CannotCompare extends Exception {
    private static final long serialVersionUID = 1;

    CannotCompare(String reason) {
        super(reason);
    }
}
