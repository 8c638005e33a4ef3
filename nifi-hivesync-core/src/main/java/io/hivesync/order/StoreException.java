package io.hivesync.order;

import io.hivesync.model.TableId;
import io.hivesync.util.Redaction;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A step that the mirror's store did not complete. It may still have taken effect. */
public final class StoreException extends Exception {
    private static final long serialVersionUID = 1;

    private static final String UNFINISHED = "It is still being written.";

    private enum Outlook {
        PASSING,
        UNCLEAR,
        LASTING
    }

    private final Outlook outlook;

    private final transient @Nullable TableId struck;

    private StoreException(String message, Outlook outlook, @Nullable TableId struck) {
        super(message);
        this.outlook = outlook;
        this.struck = struck;
    }

    /** A fault that another try may cure, such as an outage. */
    public static StoreException passing(String message) {
        return new StoreException(message, Outlook.PASSING, null);
    }

    /** A failure that does not say whether another try can succeed. It passes, but is not tried again without end. */
    public static StoreException unclear(String message) {
        return new StoreException(message, Outlook.UNCLEAR, null);
    }

    /** Keeps a fault that nobody foresaw to the table whose step threw it. */
    static StoreException unforeseen(RuntimeException cause) {
        return unclear("Writing it failed with " + Redaction.describe(cause) + " at "
                + Stream.of(cause.getStackTrace()).limit(3).toList() + ".");
    }

    /** A refusal that will stand until a person acts. */
    public static StoreException lasting(String message) {
        return new StoreException(message, Outlook.LASTING, null);
    }

    /** A write that may have gone to this table, which took the place of the one that it was meant for. It passes. */
    public static StoreException strayed(String message, TableId struck) {
        return new StoreException(message, Outlook.PASSING, struck);
    }

    /** A step that is still going on, beside later rounds. It passes. */
    static StoreException unfinished() {
        return passing(UNFINISHED);
    }

    public boolean isUnfinished() {
        return UNFINISHED.equals(getMessage());
    }

    Optional<TableId> struck() {
        return Optional.ofNullable(struck);
    }

    public boolean isLasting() {
        return outlook == Outlook.LASTING;
    }

    public boolean isUnclear() {
        return outlook == Outlook.UNCLEAR;
    }
}
