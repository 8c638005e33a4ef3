package io.hivesync.model;

import org.jspecify.annotations.Nullable;

/**
 * Something that capture does not follow until a person acts.
 *
 * @param table null for all of the source's
 */
public record Stoppage(String source, @Nullable TableName table, String reason) {
    /** Returns the stoppage of a table that the user has taken out of the patterns. */
    public static Stoppage leftOut(String source, TableName table) {
        return new Stoppage(source, table, "");
    }

    public boolean wasAskedFor() {
        return reason.isEmpty();
    }
}
