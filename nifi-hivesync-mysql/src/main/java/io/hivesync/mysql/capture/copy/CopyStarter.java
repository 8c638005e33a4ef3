package io.hivesync.mysql.capture.copy;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.DuplicateKeys;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySettings;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.schema.ShapeComparison;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.order.BatchChain;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** Describes the tables that want a copy, checks them, and begins their copies. Keyed ones begin together. */
final class CopyStarter {
    private record Described(TableRevision seen, SourceCatalog.Description catalog, Binding binding) {
        boolean hasLooseKey() {
            return binding.selection().hasLooseKey(catalog.table());
        }
    }

    private final CopySettings settings;
    private final CopySource source;
    private final Charsets charsets;
    private final BackgroundReads errands;
    private final OpenSnapshots snapshots;
    private final CopySchedule schedule;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final Deque<Described> awaitingLongRead = new ArrayDeque<>();
    private int keyChecks;
    private boolean surveying;

    CopyStarter(
            CopySettings settings,
            CopySource source,
            Charsets charsets,
            BackgroundReads errands,
            OpenSnapshots snapshots,
            CopySchedule schedule,
            TrackedTables tables,
            Outbox outbox) {
        this.settings = settings;
        this.source = source;
        this.charsets = charsets;
        this.errands = errands;
        this.snapshots = snapshots;
        this.schedule = schedule;
        this.tables = tables;
        this.outbox = outbox;
    }

    /** Sends one errand if any is due. */
    boolean sendNext(Predicate<TrackedTable> beingRead) throws SQLException, IOException {
        while (!awaitingLongRead.isEmpty() && keyChecks + snapshots.count() < settings.longReads()) {
            Described next = awaitingLongRead.removeFirst();
            if (!next.seen().stillHolds()) {
                schedule.back(next.seen().table());
            } else if (next.hasLooseKey()) {
                checkKey(next);
                return true;
            } else {
                takeSnapshot(next);
                return true;
            }
        }
        List<TableRevision> some = surveying
                ? List.of()
                : schedule.send(
                        table -> table.wantsCopy() && !snapshots.has(table) && !beingRead.test(table),
                        TableReads.MOST_TABLES);
        if (some.isEmpty()) {
            return false;
        }
        surveying = true;
        errands.send(() -> TableReads.of(source, some), survey -> take(some, survey), fault -> {
            surveyEnded(some);
            some.forEach(seen -> couldNotStart(seen, fault));
        });
        return true;
    }

    private void surveyEnded(List<TableRevision> asked) {
        surveying = false;
        asked.forEach(seen -> schedule.back(seen.table()));
    }

    private void take(List<TableRevision> asked, TableReads survey) throws SQLException, InterruptedException {
        surveyEnded(asked);
        survey.faults().forEach(this::couldNotStart);
        List<Described> ready = new ArrayList<>();
        survey.described().forEach((seen, now) -> {
            if (!seen.stillHolds()) {
                return;
            }
            try {
                Described one = new Described(seen, now, tables.rules().begin(seen.table(), now.table()));
                schedule.requireAllowed(seen.table(), now.bytes());
                if (now.table().hasKey() && !one.hasLooseKey()) {
                    ready.add(one);
                } else {
                    schedule.send(seen.table());
                    awaitingLongRead.add(one);
                }
            } catch (TableUnavailable e) {
                couldNotStart(seen, e);
            }
        });
        if (!ready.isEmpty()) {
            begin(ready);
        }
    }

    private void couldNotStart(TableRevision seen, TableUnavailable fault) {
        if (!seen.stillHolds()) {
            return;
        }
        // No statement on the way explains a missing table, so it was dropped with the binlog off.
        if (fault.reason() == TableUnavailable.Reason.MISSING) {
            tables.drop(seen.name());
            outbox.changed();
        } else {
            schedule.failed(seen.table(), fault);
        }
    }

    private void checkKey(Described one) {
        TableRevision seen = one.seen();
        TableDefinition definition = one.binding().definition();
        CopyPoint point = schedule.pointOf(seen.table());
        schedule.send(seen.table());
        keyChecks++;
        errands.send(
                () -> source.since(point, seen.name(), server -> {
                    DuplicateKeys.requireUnique(server, seen.name(), definition);
                    return one;
                }),
                unique -> {
                    keyChecks--;
                    if (seen.stillHolds() && !one.catalog().table().hasKey()) {
                        takeSnapshot(one);
                        return;
                    }
                    schedule.back(seen.table());
                    if (seen.stillHolds()) {
                        begin(List.of(one));
                    }
                },
                fault -> {
                    keyChecks--;
                    schedule.back(seen.table());
                    couldNotStart(seen, fault);
                    schedule.rest(seen.table());
                });
    }

    private void takeSnapshot(Described one) throws SQLException, IOException {
        RowCodec codec =
                new RowCodec(one.catalog().table(), one.binding().selection().leftOut(), charsets);
        snapshots.take(one.seen(), source.snapshot(one.catalog(), codec), () -> begin(List.of(one)));
    }

    private void begin(List<Described> described) throws SQLException, InterruptedException {
        outbox.send();
        CopyPoint point = new CopyPoint(outbox.position());
        List<BatchChain> begun = new ArrayList<>();
        for (Described one : described) {
            TrackedTable table = one.seen().table();
            BatchChain chain = beginCopy(table, one.binding());
            chain.expect(one.catalog().rows());
            begun.add(chain);
            schedule.began(table, point);
        }
        // Stored before any batch tells of it.
        outbox.flush();
        begun.forEach(BatchChain::announce);
        outbox.changed();
    }

    /** The same chain goes on where the table is as it was known to be. A shard starts afresh, with no column counted as added. */
    private BatchChain beginCopy(TrackedTable table, Binding described) {
        Sequence transaction = outbox.lastTransaction();
        TrackedTable.Life old = table.generation();
        SourceTable known = table.shape();
        if (old != null
                && known != null
                && known.hasKey() == described.shape().hasKey()
                && !old.chain.id().target().mergesShards()) {
            ShapeComparison comparison = new ShapeComparison(known, described.shape());
            if (comparison.difference().isEmpty()) {
                table.confirm(comparison.merged());
                BatchChain chain = table.has(CaptureState.Flag.DISTRUSTED)
                                && old.chain.id().target().ownsTable()
                        ? old.chain.copyAnew(transaction)
                        : old.chain.copyAgain(transaction, outbox.lastNumber());
                tables.follow(table, chain, new Binding(comparison.merged(), table.ruled(), old.selection));
                return chain;
            }
        }
        table.confirm(described.shape());
        TableId id = tables.newId(table.name(), old == null ? transaction.nextCopy() : old.chain.nextCopy(transaction));
        // A copy of the very same table has its predecessor discarded, where a replaced one would be kept aside.
        if (old != null
                && id.first().route().equals(old.chain.state().naming().route())
                && (id.target().mergesShards() || described.leavesOutOf(old.chain.definition()))) {
            id = new TableId(id.source(), old.chain.state().naming(), id.created());
        }
        BatchChain chain = BatchChain.ofCopied(id, described.definition());
        tables.follow(table, chain, described);
        return chain;
    }
}
