package io.hivesync.mysql.capture.tables;

import io.hivesync.model.Naming;
import io.hivesync.model.TableId;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.sample.RowSample;
import io.hivesync.order.BatchChain;
import org.jspecify.annotations.Nullable;

/** One table generation: a table under one {@link TableId}, from its creation or copy until it is replaced. */
public final class Generation {
    public final BatchChain chain;
    public final RowSample sample;
    public final UncheckedKeys uncheckedKeys = new UncheckedKeys();
    public Selection selection;
    /** While a table with a key is being copied, this SQL condition selects the rows that are still to be read. */
    public String remainingRows = "";

    /** Whether the last rows of its copy are still to be sent. */
    public boolean endsCopy;

    /** The name under which the sink has been told that it is stale. */
    @Nullable
    Naming staleAs;

    Generation(BatchChain chain, Selection selection, RowSample sample) {
        this.chain = chain;
        this.selection = selection;
        this.sample = sample;
    }
}
