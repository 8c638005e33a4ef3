package io.hivesync.store;

import io.hivesync.model.Cascade;
import java.util.List;
import java.util.Set;

/**
 * Asks for the rows of a mirror that hold certain values in a foreign key.
 *
 * @param columns the ids of the foreign key's columns
 * @param values as {@link Cascade#textsOf} gives them. None has a NULL.
 * @param whole false if only the rows' keys and these columns are needed
 */
public record ChildSearch(List<Integer> columns, Set<List<String>> values, boolean whole) {
    public static final int MOST_ROWS = 250_000;

    /** The heap that whole rows may take. */
    public static final long MOST_BYTES = 128L << 20;

    public static StoreException tooMany() {
        return StoreException.permanent("They are too many to hold in memory.");
    }
}
