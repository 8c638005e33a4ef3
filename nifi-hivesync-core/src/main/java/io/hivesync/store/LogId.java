package io.hivesync.store;

import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import io.hivesync.util.Digests;

/**
 * One change log, which outlasts the generations that write to it.
 *
 * @param target with the log's whole name
 * @param origin the source table; empty where any may write to it
 */
public record LogId(Target target, String origin) {
    private static final int KEY_DIGITS = 12;

    public static LogId of(TableId generation) {
        Target target = generation.target();
        return new LogId(target, target.shards() || target.existing() ? "" : generation.origin());
    }

    /** Returns a short name for the log, which is stored. */
    public String key() {
        return Digests.hex(
                target.table().digest(origin) + target.mode() + target.shards() + target.existing(), KEY_DIGITS);
    }
}
