package io.hivesync.hive.acid;

/**
 * A row that is present.
 *
 * @param key which of the keys it has
 * @param position within its row group
 */
public record FoundRow(int key, RowSpan group, int position, RowId id) {}
