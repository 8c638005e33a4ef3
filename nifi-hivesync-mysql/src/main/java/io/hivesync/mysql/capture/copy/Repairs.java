package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableId;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.cascade.ChildSearches;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.order.BatchChain;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows again by their keys, beside the binlog reader. Like a copy, each read takes its sequence first, so it never
 * overwrites a newer change.
 */
public final class Repairs {
    private static final int MOST_KEYS_AT_ONCE = 5_000;
    private static final Duration RETRY = Duration.ofSeconds(2);

    /** How a repair has ended. */
    enum Outcome {
        REPAIRED,
        /** The table is no longer the one that was meant, or cannot be read by key, and a copy takes the repair's place. */
        SUPERSEDED
    }

    private static final class Job {
        private final TrackedTable table;
        private final TableId life;
        private final List<String> keys;
        private final CascadeLookups.Cause cause;
        private final Consumer<Outcome> ended;
        private int next;
        private int stride = MOST_KEYS_AT_ONCE;
        private Instant notBefore = Instant.MIN;

        Job(TrackedTable table, TableId life, List<String> keys, CascadeLookups.Cause cause, Consumer<Outcome> ended) {
            this.table = table;
            this.life = life;
            this.keys = keys;
            this.cause = cause;
            this.ended = ended;
        }
    }

    private final SourceReaders main;
    private final CopySource source;
    private final BackgroundReads errands;
    private final ChildSearches children;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final long budget;
    private final Deque<Job> jobs = new ArrayDeque<>();
    private @Nullable FilePosition firstEnd;

    Repairs(
            SourceReaders main,
            CopySource source,
            BackgroundReads errands,
            ChildSearches children,
            TrackedTables tables,
            Outbox outbox,
            long budget) {
        this.main = main;
        this.source = source;
        this.errands = errands;
        this.children = children;
        this.tables = tables;
        this.outbox = outbox;
        this.budget = budget;
    }

    void add(TrackedTable table, TableId life, List<String> keys, CascadeLookups.Cause cause, Consumer<Outcome> ended) {
        if (keys.isEmpty()) {
            ended.accept(Outcome.REPAIRED);
        } else {
            jobs.add(new Job(table, life, keys, cause, ended));
        }
    }

    /** Sends one errand if any is due. */
    boolean sendNext() throws SQLException, InterruptedException {
        if (jobs.isEmpty() || !hasPassedEarlierRuns()) {
            return false;
        }
        for (int left = jobs.size(); left > 0; left--) {
            Job job = jobs.removeFirst();
            TrackedTable.Life life = job.table.followed();
            if (life == null || !life.chain.id().equals(job.life)) {
                job.ended.accept(Outcome.SUPERSEDED);
            } else if (life.chain.isRepairing() || Instant.now().isBefore(job.notBefore)) {
                jobs.addLast(job);
            } else {
                send(job, life);
                return true;
            }
        }
        return false;
    }

    // A run that crashed may have sent more than its state tells, and the sink would take an earlier sequence for a
    // repeat.
    private boolean hasPassedEarlierRuns() throws SQLException {
        if (firstEnd == null) {
            firstEnd = main.server().binlogEnd();
        }
        return outbox.position().file().hasReached(firstEnd);
    }

    private void send(Job job, TrackedTable.Life life) throws SQLException, InterruptedException {
        TableRevision seen = new TableRevision(job.table);
        BatchChain chain = life.chain;
        KeyedRows rows = new KeyedRows(seen.name(), requireNonNull(job.table.shape()), life.selection, main.charsets());
        List<String> keys = job.keys.subList(job.next, Math.min(job.keys.size(), job.next + job.stride));
        chain.beginRepair(outbox.lastTransaction());
        // Stored before any batch has it, so that no later run gives the same sequence to other rows.
        outbox.flush();
        CopyPoint point = new CopyPoint(outbox.position());
        errands.send(
                () -> source.onSource(seen.name(), server -> {
                    point.awaitOn(server);
                    return rows.withKeys(server.connection(), keys, budget);
                }),
                found -> {
                    if (!seen.stillHolds()
                            || !chain.isRepairing()
                            || !chain.equals(requireNonNull(job.table.generation()).chain)) {
                        jobs.add(job);
                    } else if (found.isEmpty()) {
                        job.stride = Math.max(1, keys.size() / 4);
                        jobs.add(job);
                    } else {
                        accept(job, chain, keys, found.get());
                    }
                    chain.endRepair();
                },
                fault -> {
                    chain.endRepair();
                    if (fault.reason() == TableUnavailable.Reason.BUSY || !seen.stillHolds()) {
                        job.notBefore = Instant.now().plus(RETRY);
                        jobs.add(job);
                    } else {
                        tables.copyAgain(seen.name(), "its rows cannot be read by their keys");
                        job.ended.accept(Outcome.SUPERSEDED);
                    }
                });
    }

    private void accept(Job job, BatchChain chain, List<String> keys, Map<String, Row> found)
            throws SQLException, InterruptedException {
        long before = chain.pendingBytes();
        found.values().forEach(row -> chain.repaired(Operation.UPDATE, row));
        for (String key : keys) {
            if (!found.containsKey(key)) {
                Row gone = RowKey.parse(chain.definition(), key);
                chain.repaired(Operation.DELETE, gone);
                children.gone(job.table, gone, job.cause);
                // A cascade may have set the row's key to NULL.
                job.table.doubtKey();
            }
        }
        chain.endRepair();
        long added = chain.pendingBytes() - before;
        job.next += keys.size();
        if (job.next < job.keys.size()) {
            jobs.add(job);
            outbox.added(added);
        } else {
            outbox.send();
            job.ended.accept(Outcome.REPAIRED);
        }
    }
}
