package io.hivesync.order;

import io.hivesync.model.Cascade;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Capture's side of the cascades: one foreign key, and the keys through which its cascade goes on.
 *
 * @param referenced the ids of the parent's columns. The first key of a route needs none.
 * @param columns the ids of the child's columns
 */
public record CascadeRoute(
        List<Integer> referenced,
        BatchChain child,
        List<Integer> columns,
        Cascade.Action action,
        List<Cascade.SelfKey> within,
        List<CascadeRoute> below) {
    /**
     * Adds one parent row's cascade to the next batch of each table on the route, and returns the heap that this takes.
     *
     * @param order as in {@link Cascade}
     */
    public long send(Sequence transaction, int order, Cascade.Value value) {
        return add(transaction, cascadeAt(transaction, order, null), List.of(value));
    }

    private Cascade cascadeAt(Sequence transaction, int order, @Nullable TableId above) {
        List<Cascade.Link> links = below.stream()
                .map(next -> new Cascade.Link(
                        next.referenced, next.child.id(), next.cascadeAt(transaction, order, child.id())))
                .toList();
        return new Cascade(
                action, columns, child.next(transaction), order, child.repair(), above, within, links, List.of());
    }

    private long add(Sequence transaction, Cascade cascade, List<Cascade.Value> values) {
        long bytes = child.cascade(transaction, cascade, values);
        for (int i = 0; i < below.size(); i++) {
            bytes += below.get(i).add(transaction, cascade.below().get(i).cascade(), List.of());
        }
        return bytes;
    }
}
