package io.hivesync.mysql.capture.copy;

import com.google.common.collect.Maps;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.rules.Projection;
import io.hivesync.order.BatchChain;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Describes the tables that want a copy, checks them, and begins their copies. Those with a key begin together. */
final class CopyStarter {
    private record Described(TableRevision planned, SourceCatalog.Description catalog, Binding binding) {
        TrackedTable table() {
            return planned.table();
        }

        boolean hasLooseKey() {
            return binding.selection().hasLooseKey(catalog.table());
        }
    }

    private final RunContext run;
    private final CopySource source;
    private final BackgroundReads reads;
    private final OpenSnapshots snapshots;
    private final CopySchedule schedule;
    private final Deque<Described> awaitingLongRead = new ArrayDeque<>();
    private int keyChecks;
    private boolean describing;

    CopyStarter(
            RunContext run, CopySource source, BackgroundReads reads, OpenSnapshots snapshots, CopySchedule schedule) {
        this.run = run;
        this.source = source;
        this.reads = reads;
        this.snapshots = snapshots;
        this.schedule = schedule;
    }

    /** Starts one background read if any is due, and returns whether it did. */
    boolean startNext(Predicate<TrackedTable> beingCopied) throws SQLException, IOException {
        while (!awaitingLongRead.isEmpty() && keyChecks + snapshots.count() < source.longReads()) {
            Described next = awaitingLongRead.removeFirst();
            if (!next.planned().isCurrent()) {
                schedule.readEnded(next.table());
            } else if (next.hasLooseKey()) {
                checkKey(next);
                return true;
            } else {
                takeSnapshot(next);
                return true;
            }
        }
        Predicate<TrackedTable> wanted =
                table -> table.wantsCopy() && !snapshots.has(table) && !beingCopied.test(table);
        List<TableRevision> some = describing ? List.of() : schedule.pick(wanted, TableReads.MOST_TABLES);
        if (some.isEmpty()) {
            return false;
        }
        describing = true;
        reads.start(
                () -> TableReads.run(source, Maps.toMap(some, table -> TableReads.describing(table.name())), run.clock),
                described -> take(some, described),
                fault -> {
                    describingEnded(some);
                    some.forEach(table -> couldNotStart(table, fault));
                });
        return true;
    }

    private void describingEnded(List<TableRevision> asked) {
        describing = false;
        asked.forEach(planned -> schedule.readEnded(planned.table()));
    }

    private void take(List<TableRevision> asked, TableReads<SourceCatalog.Description> described)
            throws SQLException, InterruptedException {
        describingEnded(asked);
        described.faults().forEach(this::couldNotStart);
        List<Described> ready = new ArrayList<>();
        described.values().forEach((planned, now) -> {
            if (!planned.isCurrent()) {
                return;
            }
            try {
                Described one = new Described(planned, now, run.tables.rules().begin(planned.table(), now.table()));
                schedule.requireAllowed(one.table(), now.bytes());
                if (now.table().hasKey() && !one.hasLooseKey()) {
                    ready.add(one);
                } else {
                    schedule.readStarted(one.table());
                    awaitingLongRead.add(one);
                }
            } catch (TableUnavailable e) {
                couldNotStart(planned, e);
            }
        });
        if (!ready.isEmpty()) {
            begin(ready);
        }
    }

    private void couldNotStart(TableRevision planned, TableUnavailable fault) {
        if (!planned.isCurrent()) {
            return;
        }
        // No statement in the binlog explains why the table is missing, so it was dropped with the binlog off.
        if (fault.reason() == TableUnavailable.Reason.MISSING) {
            planned.table().logDrop(run.cursor.lastTransaction(), run.cursor.sourceTime());
            run.tables.drop(planned.name());
            run.outbox.changed();
        } else {
            schedule.failed(planned.table(), fault);
        }
    }

    private void checkKey(Described one) throws SQLException {
        TableRevision planned = one.planned();
        KeyedRows rows = new KeyedRows(planned.name(), projectionOf(one), run.source.charsets());
        CopyPoint point = schedule.pointOf(one.table());
        schedule.readStarted(one.table());
        keyChecks++;
        reads.start(
                () -> source.since(point, planned.name(), server -> {
                    rows.requireUniqueKey(server);
                    return one;
                }),
                unique -> {
                    keyChecks--;
                    if (planned.isCurrent() && !one.catalog().table().hasKey()) {
                        takeSnapshot(one);
                        return;
                    }
                    schedule.readEnded(one.table());
                    if (planned.isCurrent()) {
                        begin(List.of(one));
                    }
                },
                fault -> {
                    keyChecks--;
                    schedule.readEnded(one.table());
                    couldNotStart(planned, fault);
                    schedule.rest(one.table());
                });
    }

    private Projection projectionOf(Described one) {
        return new Projection(
                run.settings.rules(),
                one.planned().name(),
                one.binding().shape(),
                one.binding().selection());
    }

    private void takeSnapshot(Described one) throws SQLException, IOException {
        RowCodec codec = projectionOf(one).codec(run.source.charsets());
        snapshots.take(one.planned(), source.snapshot(one.catalog(), codec), () -> begin(List.of(one)));
    }

    private void begin(List<Described> described) throws SQLException, InterruptedException {
        run.outbox.send();
        CopyPoint point = new CopyPoint(run.cursor.position());
        for (Described one : described) {
            run.tables.beginCopy(one.table(), one.binding(), run.cursor.lastTransaction(), run.outbox.lastNumber());
            one.table().chains().forEach(chain -> chain.expect(one.catalog().rows()));
            schedule.began(one.table(), point);
        }
        // The copies are stored before any batch carries them, so that a restart cannot reuse their sequences.
        run.outbox.flush();
        described.forEach(one -> one.table().chains().forEach(BatchChain::announce));
        run.outbox.changed();
    }
}
