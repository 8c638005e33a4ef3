package io.hivesync.order;

import io.hivesync.model.Cascade;
import io.hivesync.model.Sequence;

/**
 * Gives each cascade its {@link Cascade#order}. Deletes commute, so those between two updates share a rank and travel as one list
 * of values. Updates do not: after 2 has become 20, 3 may become 2.
 */
public final class CascadeOrder {
    private Sequence counted = Sequence.NONE;
    private int updates;

    public int ofDelete(Sequence transaction) {
        if (!transaction.equals(counted)) {
            counted = transaction;
            updates = 0;
        }
        return 2 * updates;
    }

    public int ofUpdate(Sequence transaction) {
        int order = ofDelete(transaction) + 1;
        updates++;
        return order;
    }
}
