package io.hivesync.mysql;

import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.Set;
import java.util.function.IntPredicate;

/** Judges the warnings of a read. With some, the server sends an empty or shortened value in place of the true one. */
public final class Warnings {
    private static final int BEYOND_PACKET = 1301;

    /** A table was skipped because it is locked or being altered. */
    private static final Set<Integer> OF_LOCKS = Set.of(Sql.LOCK_WAIT_TIMEOUT, 1684);

    /** A value could not be unpacked or was cut, the query was ended early, or a sort went by a part of each value. */
    private static final Set<Integer> OF_LOSS = Set.of(1256, 1257, 1258, 1259, 1260, 1317, 1931, 1969, 3024, 4202);

    /**
     * These are harmless: deprecations, the optimizer's remarks on its plan, and the cast of a 64th bit to an unsigned
     * number.
     */
    private static final Set<Integer> REMARKS = Set.of(1105, 1287, 1681, 1739, 3170);

    private Warnings() {}

    /** Checks a query of stored values, which has no good reason to warn. Its result must be closed first. */
    public static void requireNone(Statement statement) throws SQLException {
        require(statement, REMARKS::contains);
    }

    /**
     * Checks a query that computes values, as from the catalog or a virtual column. A warning about a conversion is
     * harmless there, since every reader gets the same value. Its result must be closed first.
     */
    public static void requireWhole(Statement statement) throws SQLException {
        require(statement, code -> !OF_LOSS.contains(code));
    }

    // A warning's text may quote a value, so only its number is passed on.
    private static void require(Statement statement, IntPredicate harmless) throws SQLException {
        for (SQLWarning warning = statement.getWarnings(); warning != null; warning = warning.getNextWarning()) {
            int code = warning.getErrorCode();
            if (code == BEYOND_PACKET) {
                throw beyondPacket();
            }
            if (OF_LOCKS.contains(code)) {
                throw UnusableRead.retryable("another session is altering it.");
            }
            if (!harmless.test(code)) {
                throw UnusableRead.permanent(
                        "the server gave warning " + code + " as it was read, so its values may be wrong."
                                + " Select its rows, run SHOW WARNINGS, and cure what that names.");
            }
        }
    }

    /**
     * Creates the fault for a value that the server has replaced by an empty one or NULL. No session can raise this
     * limit for itself.
     */
    public static UnusableRead beyondPacket() {
        return UnusableRead.permanent(
                "one of its values is larger than the server's max_allowed_packet, so the server does not"
                        + " send it (warning 1301). Run SET GLOBAL max_allowed_packet = 1073741824, and put the same in the server's"
                        + " configuration, or leave the column out in Table Rules.");
    }
}
