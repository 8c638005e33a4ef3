package io.hivesync.hive.records;

import java.util.List;

/**
 * The records of one FlowFile, which are written all or not at all.
 *
 * @param staticValues the values of the leading partition columns
 */
public record RecordBatch(Records.Source source, List<String> staticValues) {
    /** Says what became of a batch. */
    public sealed interface Fate {}

    public record Written(long records) implements Fate {}

    public record Refused(String reason) implements Fate {}

    /** The transaction has no room for the batch's partitions, so the batch waits for the next one. */
    public record Deferred() implements Fate {}
}
