package io.hivesync.mysql.capture.copy;

import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableId;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.outbox.CascadeLookups.Cause;
import io.hivesync.mysql.capture.outbox.LogEntries;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.order.BatchChain;
import io.hivesync.order.LogChain;
import io.hivesync.util.Alarm;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows again by their keys, beside the binlog reader. Like a copy, each read takes its sequence before it starts,
 * so it never overwrites a newer change.
 */
final class Repairs {
    private static final int MOST_KEYS_AT_ONCE = 5_000;
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** How a repair has ended. */
    enum Outcome {
        REPAIRED,
        /** The table has another generation by now, or cannot be read by key, so a copy takes the repair's place. */
        SUPERSEDED
    }

    /**
     * What the targets have of a row that a cascade may have changed.
     *
     * @param row null if they have none with its key
     * @param time of the cascade, in epoch milliseconds
     */
    record Former(@Nullable Row row, long time) {}

    /** The keys that are still to be read, at most {@code stride} at a time. */
    private record Job(
            TrackedTable table,
            TableId generation,
            List<String> keys,
            Map<String, Former> former,
            int stride,
            Alarm retry,
            Cause cause,
            Consumer<Outcome> ended) {
        Job with(List<String> remaining, int newStride) {
            return new Job(table, generation, remaining, former, newStride, retry, cause, ended);
        }
    }

    private final RunContext run;
    private final CopySource source;
    private final BackgroundReads reads;
    private final Deque<Job> jobs = new ArrayDeque<>();

    Repairs(RunContext run, CopySource source, BackgroundReads reads) {
        this.run = run;
        this.source = source;
        this.reads = reads;
    }

    /** Returns the cause of a repair that no transaction has called for. */
    Cause causeOfNow() {
        return Cause.of(run.cursor.lastTransaction(), run.cursor.sourceTime());
    }

    /** A change log gets rows only for the keys whose former state is given. */
    void add(
            TrackedTable table,
            TableId generation,
            List<String> keys,
            Map<String, Former> former,
            Cause cause,
            Consumer<Outcome> ended) {
        if (keys.isEmpty()) {
            ended.accept(Outcome.REPAIRED);
        } else {
            jobs.add(new Job(table, generation, keys, former, MOST_KEYS_AT_ONCE, new Alarm(run.clock), cause, ended));
        }
    }

    /** Starts as many of the due repairs as there is room for. */
    void startAll() throws SQLException, InterruptedException {
        // The sink would take a repair for a repeat if an earlier run has sent later sequences.
        for (int left = jobs.size(); left > 0 && reads.hasRoom() && !run.cursor.mayRepeatEarlierRun(); left--) {
            Job job = jobs.removeFirst();
            if (job.table().followed() == null || !job.table().chain().id().equals(job.generation())) {
                job.ended().accept(Outcome.SUPERSEDED);
            } else if (job.table().chain().isRepairing() || !job.retry().isDue()) {
                jobs.addLast(job);
            } else {
                start(job);
            }
        }
    }

    private void start(Job job) throws SQLException, InterruptedException {
        TableRevision planned = new TableRevision(job.table());
        BatchChain chain = job.table().chain();
        KeyedRows rows = run.tables.rowsOf(job.table());
        List<String> keys = job.keys().subList(0, Math.min(job.keys().size(), job.stride()));
        List<BatchChain> chains = job.table().chains();
        chains.forEach(one -> one.beginRepair(run.cursor.lastTransaction()));
        // The sequence is stored before any batch has it, so that no later run gives it to other rows.
        run.outbox.flush();
        CopyPoint point = new CopyPoint(run.cursor.position());
        long budget = run.settings.batchBytes();
        reads.start(
                () -> source.onSource(
                        point, planned.name(), server -> rows.withKeys(server.connection(), keys, budget)),
                found -> {
                    boolean stillWanted = planned.isCurrent() && chain.isRepairing();
                    if (!stillWanted
                            || !chains.equals(job.table().chains())
                            || !chains.stream().allMatch(BatchChain::isRepairing)) {
                        jobs.add(job);
                    } else if (found.isEmpty()) {
                        // The rows outgrew the memory budget.
                        jobs.add(job.with(job.keys(), Math.max(1, keys.size() / 4)));
                    } else {
                        accept(job, chain, keys, found.get());
                    }
                    chains.forEach(BatchChain::endRepair);
                },
                fault -> {
                    chains.forEach(BatchChain::endRepair);
                    if (fault.isRetryable() || !planned.isCurrent()) {
                        job.retry().set(RETRY);
                        jobs.add(job);
                    } else {
                        run.tables.copyAgain(planned.name(), "its rows cannot be read by their keys");
                        job.ended().accept(Outcome.SUPERSEDED);
                    }
                });
    }

    private void accept(Job job, BatchChain chain, List<String> keys, Map<String, Row> found)
            throws SQLException, InterruptedException {
        // These rows are newer than their sequence. No later run may send them the cascades that came during the read.
        if (chain.hasCascadedSinceRepair()) {
            run.outbox.flush();
        }
        TrackedTable table = job.table();
        long before = table.pendingBytes();
        found.forEach((key, row) -> send(job, key, row));
        for (String key : keys) {
            if (!found.containsKey(key)) {
                send(job, key, null);
                run.children.gone(
                        table,
                        RowKey.parse(chain.definition(), key),
                        job.cause().at(timeOf(job, key)));
                // The row may still be there, with a key that a cascade has set to NULL.
                table.recheckAllKeys();
            }
        }
        table.chains().forEach(BatchChain::endRepair);
        if (keys.size() < job.keys().size()) {
            jobs.add(job.with(job.keys().subList(keys.size(), job.keys().size()), job.stride()));
            run.outbox.added(table.pendingBytes() - before);
        } else {
            run.outbox.send();
            job.ended().accept(Outcome.REPAIRED);
        }
    }

    private long timeOf(Job job, String key) {
        Former former = job.former().get(key);
        long time = former == null ? job.cause().time() : former.time();
        return time == 0 ? run.cursor.sourceTime() : time;
    }

    /** @param now null if the source has no such row */
    private void send(Job job, String key, @Nullable Row now) {
        Row row = now == null ? RowKey.parse(job.table().chain().definition(), key) : now;
        Former former = job.former().get(key);
        for (BatchChain chain : job.table().chains()) {
            if (!(chain instanceof LogChain log)) {
                chain.repaired(now == null ? Operation.DELETE : Operation.UPDATE, row);
            } else if (log.target().keepsPast()) {
                log.logRepaired(
                        row, LogEntry.of(now == null ? LogEntry.Kind.DELETE : LogEntry.Kind.UPDATE, timeOf(job, key)));
            } else if (former != null) {
                Row before = former.row();
                LogEntries.logDifference(
                        log, before == null ? null : new Row(before.values(), row.keyBytes()), now, timeOf(job, key));
            }
        }
    }
}
