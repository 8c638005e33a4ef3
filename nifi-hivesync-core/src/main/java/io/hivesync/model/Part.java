package io.hivesync.model;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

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

    /** Returns whether these make up a whole batch. Null stands for a batch that was not split. */
    public static boolean areWhole(Collection<@Nullable Part> parts) {
        return parts.stream()
                .anyMatch(part -> part == null
                        || part.all().stream().allMatch(each -> parts.contains(new Part(each, part.all()))));
    }
}
