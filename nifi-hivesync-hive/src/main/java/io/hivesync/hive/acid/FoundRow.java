package io.hivesync.hive.acid;

/**
 * A live row that a search has found.
 *
 * @param key the index of its key in the {@link KeySearch}
 * @param position its position in the row group
 */
public record FoundRow(int key, RowSpan group, int position, RowId id) {}
