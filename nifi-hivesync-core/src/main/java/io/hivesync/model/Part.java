package io.hivesync.model;

import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/**
 * Marks what is left of a batch that was split by operation.
 *
 * @param all the operations of the whole batch, each of which has one part
 */
public record Part(Operation operation, Set<Operation> all) {
    public Part {
        if (!all.contains(operation)) {
            throw new IllegalArgumentException("the batch has no " + operation.label());
        }
        all = Collections.unmodifiableSet(EnumSet.copyOf(all));
    }
}
