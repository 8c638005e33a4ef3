package io.hivesync.hiveql.write;

import io.hivesync.model.Sequence;

/**
 * Where one change stands among its table's.
 *
 * @param written the sequence of the row that it writes
 * @param deleted the sequence of the key that it deletes, which for an update's old key may be earlier
 */
public record ChangeOrder(Sequence written, Sequence deleted) {}
