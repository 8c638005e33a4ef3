package io.hivesync.mysql.capture.copy;

import io.hivesync.model.TableId;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.outbox.CascadeLookups.Cause;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.state.CopyAgainEntry;
import io.hivesync.mysql.capture.state.ReadRequest;
import io.hivesync.mysql.capture.state.ReadRequest.Kind;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.order.LogChain;
import io.hivesync.order.RepairRequests;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Future;

/** Collects the {@link ReadRequest}s of the user, of sinks and of verification, and starts what they ask for. */
public final class RequestHandler {
    private final TrackedTables tables;
    private final BinlogCursor cursor;
    private final Outbox outbox;
    private final Repairs repairs;
    private final CaptureHost host;
    private final Set<Future<Void>> taken = Collections.newSetFromMap(new WeakHashMap<>());

    RequestHandler(TrackedTables tables, BinlogCursor cursor, Outbox outbox, Repairs repairs, CaptureHost host) {
        this.tables = tables;
        this.cursor = cursor;
        this.outbox = outbox;
        this.repairs = repairs;
        this.host = host;
    }

    /**
     * Acts once on each entry of Copy Again, for as long as the entry stays in the property.
     *
     * @param handled the entries that have been acted on, which are stored with the position
     */
    public void takeFromUser(Set<String> handled) throws SQLException, InterruptedException {
        List<ReadRequest> requests = new ArrayList<>();
        handled.retainAll(host.copyAgain().stream().map(CopyAgainEntry::text).toList());
        for (CopyAgainEntry entry : host.copyAgain()) {
            try {
                if (!handled.contains(entry.text())) {
                    requests.add(
                            ReadRequest.copy(entry.among(tables.names()), Kind.FORCED_COPY, "Copy Again names it"));
                    handled.add(entry.text());
                }
            } catch (IllegalArgumentException e) {
                host.error(String.valueOf(e.getMessage()));
            }
        }
        start(requests);
    }

    /** A sink's request can outlast the copy that meets it, so only those that no copy has met are acted on. */
    public void takeFromSinks() throws IOException, SQLException, InterruptedException {
        Map<String, Long> afterBatch = host.repairRequests();
        List<ReadRequest> requests = new ArrayList<>();
        for (TrackedTable table : afterBatch.isEmpty() ? List.<TrackedTable>of() : tables.all()) {
            long after = table.followed() == null
                    ? 0
                    : afterBatch.getOrDefault(table.chain().id().key(), 0L);
            if (after == RepairRequests.ANEW) {
                if (!table.has(Flag.DISTRUSTED) || !table.has(Flag.COPY_ALLOWED)) {
                    requests.add(ReadRequest.copy(table.name(), Kind.FORCED_COPY, "a sink is converting its times"));
                }
            } else if (table.state() == TrackedTable.State.CURRENT
                    && after > table.chain().state().copiedAfter()) {
                requests.add(ReadRequest.copy(table.name(), Kind.COPY, "a sink asked for it"));
            }
        }
        start(requests);
    }

    public void takeFromVerification() throws SQLException, InterruptedException {
        for (ReadRequest request : host.link().requests()) {
            if (taken.add(request.done())) {
                start(List.of(request));
            }
        }
    }

    private void start(List<ReadRequest> requests) throws SQLException, InterruptedException {
        List<ReadRequest> copies = new ArrayList<>();
        for (ReadRequest request : requests) {
            TrackedTable table = tables.track(request.table());
            TableId generation = request.generation();
            if (table == null || table.isHelper()) {
                request.done().complete(null);
            } else if (generation != null) {
                repairs.add(
                        table,
                        generation,
                        request.keys(),
                        Cause.of(cursor.lastTransaction()),
                        outcome -> request.done().complete(null));
            } else {
                scheduleCopy(table, request);
                copies.add(request);
            }
        }
        if (!copies.isEmpty()) {
            outbox.flush();
            copies.forEach(request -> request.done().complete(null));
        }
    }

    private void scheduleCopy(TrackedTable table, ReadRequest request) {
        host.info("Table " + table.name() + " will be copied again: " + request.reason() + ".");
        table.wantCopy();
        if (request.kind() == Kind.COPY) {
            if (table.chain() instanceof LogChain log) {
                log.giveUpEarlierBatches();
            }
        } else {
            table.set(Flag.DISTRUSTED);
        }
        if (request.kind() == Kind.FORCED_COPY) {
            table.set(Flag.COPY_ALLOWED);
        }
    }
}
