package io.hivesync.mysql.value;

import io.hivesync.model.Names;
import java.util.List;

/**
 * What the values of a generated column depend on.
 *
 * @param names every word of the expression that may name a column, as {@link Names#fold} spells it
 * @param stored false for a virtual column, which each reader computes anew
 */
public record Formula(List<String> names, boolean stored, Calls calls) {
    /** What the expression's functions and operators read beside their arguments. */
    public enum Calls {
        /** They give the same result in every session. */
        STEADY,
        /** One of them is not known to do so. */
        UNKNOWN,
        /** One of them reads the session's time zone or the clock. */
        ZONED
    }

    public boolean reads(String column) {
        return names.contains(Names.fold(column));
    }
}
