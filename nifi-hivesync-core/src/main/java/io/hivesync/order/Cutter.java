package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.Cut;
import io.hivesync.model.Phase;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Capture's side of the cuts: tells each batch of a plain mirror whether its delivery ends between two transactions. */
public final class Cutter {
    private final Set<TableId> unclosed = new HashSet<>();
    private long previous;
    private boolean started;

    /**
     * Drains the chains, and returns the batches with their cuts.
     *
     * @param next the first transaction that has not been read to its end
     */
    public List<Batch> cut(Collection<BatchChain> chains, Sequence next, Supplier<List<Batch>> drain) {
        List<BatchChain> mirrors =
                chains.stream().filter(chain -> chain.id().target().ownsTable()).toList();
        boolean open = mirrors.stream().anyMatch(chain -> chain.hasReached(next));
        if (!open) {
            mirrors.stream().filter(chain -> unclosed.contains(chain.id())).forEach(BatchChain::announce);
            unclosed.clear();
        } else if (!started) {
            // The last run stopped inside a transaction, and any table may be waiting for its end.
            mirrors.forEach(chain -> unclosed.add(chain.id()));
        }
        if (!started) {
            previous = mirrors.stream()
                    .filter(chain -> !chain.isCopying())
                    .mapToLong(chain -> chain.state().previous())
                    .max()
                    .orElse(0);
        }
        started = true;

        List<Batch> batches = drain.get();
        List<Batch> members = batches.stream().filter(Cutter::hasCut).toList();
        Cut cut = new Cut(previous, members.size(), open, next);
        for (Batch member : members) {
            previous = member.coverage().number();
            if (open) {
                unclosed.add(member.table());
            }
        }
        // A stale table's batch is never committed, since part of a transaction may have gone before it.
        Cut never = new Cut(cut.previous(), members.size(), true, next);
        return batches.stream()
                .map(batch -> hasCut(batch)
                        ? batch.at(cut)
                        : batch.coverage().phase() == Phase.STALE ? batch.at(never) : batch)
                .toList();
    }

    /** Returns whether the sink is waiting for the end of a transaction. */
    public boolean isOpen() {
        return !unclosed.isEmpty();
    }

    // A drop must take effect even if an earlier batch is lost, since no copy could close that gap.
    private static boolean hasCut(Batch batch) {
        return batch.table().target().ownsTable() && batch.coverage().phase() == Phase.STREAMING;
    }
}
