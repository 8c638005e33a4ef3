package io.hivesync.mysql.capture.tables;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Naming;
import io.hivesync.model.Target;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.sample.RowSample;
import io.hivesync.order.BatchChain;
import io.hivesync.order.LogChain;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One table generation: a table from its creation or copy until it is replaced. */
public final class Generation {
    /** That of the table's first target, which is its mirror if it has one. */
    public final BatchChain chain;

    public final RowSample sample;
    public final UncheckedKeys uncheckedKeys = new UncheckedKeys();
    public Selection selection;

    /** While a table with a key is being copied, this SQL condition selects the rows that are still to be read. It may be encrypted. */
    public String remainingRows = "";

    /** Whether the last rows of its copy are still to be sent. */
    public boolean endsCopy;

    /** The name under which the sink has been told that it is stale. */
    @Nullable
    Naming staleAs;

    private List<BatchChain> chains;

    Generation(List<BatchChain> chains, Selection selection, RowSample sample) {
        this.chain = chains.get(0);
        this.chains = chains;
        this.selection = selection;
        this.sample = sample;
    }

    /** Returns one chain for each of the table's targets. All have the same definition. */
    public List<BatchChain> chains() {
        return chains;
    }

    /** Takes out the chains of further targets that are not among these, and returns them. */
    List<BatchChain> keepOnly(List<Target> targets) {
        Map<Boolean, List<BatchChain>> stays = chains.stream()
                .collect(Collectors.partitioningBy(one -> one.equals(chain) || targets.contains(one.target())));
        chains = requireNonNull(stays.get(true));
        return requireNonNull(stays.get(false));
    }

    public boolean isLogged() {
        return chains.get(chains.size() - 1) instanceof LogChain;
    }

    public long pendingBytes() {
        long bytes = 0;
        for (BatchChain one : chains) {
            bytes += one.pendingBytes();
        }
        return bytes;
    }
}
