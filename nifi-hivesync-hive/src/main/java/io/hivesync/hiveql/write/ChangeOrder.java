package io.hivesync.hiveql.write;

import io.hivesync.model.Sequence;

/**
 * Orders one change among the others of its table.
 *
 * @param written the sequence of the row that it writes
 * @param deleted the sequence of the key that it deletes, which for an update's old key may be earlier
 */
public record ChangeOrder(Sequence written, Sequence deleted) {}
