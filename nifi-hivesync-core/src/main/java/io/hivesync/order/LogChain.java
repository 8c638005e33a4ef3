package io.hivesync.order;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.Target;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The chain of a target that {@link Target#isLogged}. Its changes carry a {@link LogEntry}, and a new copy makes no earlier batch needless. */
public final class LogChain extends BatchChain {
    /** A session can set its clock far ahead, which must not hold a history's times there. */
    private static final Duration MOST_AHEAD = Duration.ofMinutes(1);

    private long copyTime;
    private long latest;
    private Map<Operation, Long> lastWith;

    LogChain(TableId id, TableDefinition definition, State state, LogNotes notes) {
        super(id, definition, state);
        this.copyTime = notes.copyTime();
        this.lastWith = notes.lastWith();
        this.latest = notes.latest();
    }

    /** Returns the change, or null if an earlier run has sent it. */
    public @Nullable Change log(Sequence transaction, Row row, LogEntry entry) {
        return add(transaction, sequence -> Change.logged(sequence, row, inOrder(entry)));
    }

    // The binlog dates a statement by its start, so a later commit can have an earlier time.
    private LogEntry inOrder(LogEntry entry) {
        if (id().target().mode() != Target.Mode.HISTORY) {
            return entry;
        }
        latest = Math.max(latest, entry.time());
        return new LogEntry(entry.kind(), latest, entry.old(), entry.oldKey());
    }

    /** Logs what a repair has found. */
    public void logRepaired(Row row, LogEntry entry) {
        append(Change.logged(requireNonNull(repair(), "no repair is in progress"), row, entry));
    }

    /** Logs a TRUNCATE as a row with no values. It also ends a copy. */
    public void logTruncate(Sequence transaction, long epochMillis) {
        if (log(transaction, noRow(), LogEntry.of(LogEntry.Kind.TRUNCATE, epochMillis)) != null) {
            abandonCopy();
        }
    }

    /** Ends the rows of a table that keeps its past, when the source has lost that table. A change log learns it from the phase. */
    public void logDrop(Sequence transaction, long epochMillis) {
        if (id().target().keepsPast()) {
            append(Change.logged(
                    state().last().max(transaction).plus(1),
                    noRow(),
                    inOrder(LogEntry.of(LogEntry.Kind.DROP, epochMillis))));
        }
    }

    @Override
    public void endCopy() {
        super.endCopy();
        if (id().target().keepsPast()) {
            append(Change.logged(state().floor(), noRow(), LogEntry.of(LogEntry.Kind.RESET, copyTime)));
        }
    }

    private Row noRow() {
        return new Row(
                Collections.nCopies(definition().columns().size(), null),
                definition().keyBytes() ? "" : null);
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

    // A new copy is stored by the next drain, which so fixes the time of its rows.
    private void noteTime(long sourceTime) {
        if (isCopying() && copyTime == 0) {
            copyTime = sourceTime;
        }
        if (id().target().mode() == Target.Mode.HISTORY && sourceTime > 0) {
            latest = Math.min(Math.max(latest, copyTime), sourceTime + MOST_AHEAD.toMillis());
        }
    }

    @Override
    public Optional<Batch> drain(long number, long sourceTime) {
        return drain(number, sourceTime, sourceTime);
    }

    /** Takes as currentAsOf the time up to which the table has been sent everything, which a cascade can hold back. While a
     * table that keeps its past is being copied, that is the time of the copy. */
    public Optional<Batch> drain(long number, long sourceTime, long currentAsOf) {
        noteTime(sourceTime);
        Optional<Batch> batch = super.drain(number, isCopying() && id().target().keepsPast() ? copyTime : currentAsOf);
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
        return new LogNotes(copyTime, lastWith, latest);
    }
}
