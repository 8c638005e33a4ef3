package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The chain of a change log. Its changes carry a {@link LogEntry}, and a new copy makes no earlier batch needless. */
public final class LogChain extends BatchChain {
    private long copyTime;
    private Map<Operation, Long> lastWith;

    LogChain(TableId id, TableDefinition definition, State state, LogNotes notes) {
        super(id, definition, state);
        this.copyTime = notes.copyTime();
        this.lastWith = notes.lastWith();
    }

    /** Returns the change, or null if an earlier run has sent it. */
    public @Nullable Change log(Sequence transaction, Row row, LogEntry entry) {
        return add(transaction, sequence -> Change.logged(sequence, row, entry));
    }

    /** Logs a TRUNCATE as a row with no values. It also ends a copy. */
    public void logTruncate(Sequence transaction, long epochMillis) {
        Row none = new Row(
                Collections.nCopies(definition().columns().size(), null),
                definition().keyBytes() ? "" : null);
        if (log(transaction, none, LogEntry.of(LogEntry.Kind.TRUNCATE, epochMillis)) != null) {
            abandonCopy();
        }
    }

    /** Lets the sink stop waiting for a batch that is lost. It still writes that batch if it comes late. */
    public void giveUpEarlierBatches() {
        super.supersedeEarlierBatches();
        lastWith = Map.of();
        announce();
    }

    @Override
    void supersedeEarlierBatches() {
        // A log keeps its history, so the sink still needs them.
    }

    @Override
    public BatchChain copyAgain(Sequence transaction, long lastNumber) {
        BatchChain next = super.copyAgain(transaction, lastNumber);
        copyTime = definition().hasKey() ? 0 : copyTime;
        return next;
    }

    @Override
    Change copiedChange(Sequence sequence, Row row) {
        return Change.logged(sequence, row, LogEntry.of(LogEntry.Kind.COPY, copyTime));
    }

    @Override
    public Optional<Batch> drain(long number, long sourceTime) {
        // A new copy is stored by the next drain, which so fixes the time of its rows.
        if (isCopying() && copyTime == 0) {
            copyTime = sourceTime;
        }
        Optional<Batch> batch = super.drain(number, sourceTime);
        batch.ifPresent(drained -> {
            Map<Operation, Long> newer = new TreeMap<>(lastWith);
            drained.operations().forEach(operation -> newer.put(operation, number));
            lastWith = newer;
        });
        return batch;
    }

    @Override
    Map<Operation, Long> lastWith() {
        return lastWith;
    }

    @Override
    LogNotes notes() {
        return new LogNotes(copyTime, lastWith);
    }
}
