package io.hivesync.mysql;

import java.sql.SQLException;

/**
 * A read that the server did not refuse, but whose rows must not be used. The message is a clause about the table, and
 * holds no value.
 */
public final class UnusableRead extends SQLException {
    private static final long serialVersionUID = 1;
    private static final String WARNING = "01000";

    private UnusableRead(String message, int code) {
        super(message, WARNING, code);
    }

    /** Creates a fault that lasts until a person acts. */
    static UnusableRead permanent(String message) {
        return new UnusableRead(message, 0);
    }

    /** Creates a fault that ends when another session has finished, and so counts as a wait for a lock. */
    static UnusableRead retryable(String message) {
        return new UnusableRead(message, Sql.LOCK_WAIT_TIMEOUT);
    }
}
