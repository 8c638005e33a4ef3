package io.hivesync.hive.records;

import java.util.List;

/**
 * Records that are written all or not at all.
 *
 * @param staticValues those of the first partition columns
 */
public record RecordBatch(Records.Source source, List<String> staticValues) {
    /** What became of a load. */
    public sealed interface Fate {}

    public record Written(long records) implements Fate {}

    public record Refused(String reason) implements Fate {}

    /** It waits for another transaction. */
    public record Deferred() implements Fate {}
}
