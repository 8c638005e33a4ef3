package io.hivesync.verify;

import java.util.List;

/**
 * A row that is not the same on both sides.
 *
 * @param identity what {@link VerifiedTable#identityOf} gives; empty for a row in Hive that has no key
 * @param repairable whether reading the row again by its key would put it right
 * @param rows how many equal rows it stands for
 */
record Difference(String identity, boolean repairable, Kind kind, long rows, List<String> columns) {
    /** Says how the mirror differs from the source. */
    enum Kind {
        MISSING,
        EXTRA,
        CHANGED
    }
}
