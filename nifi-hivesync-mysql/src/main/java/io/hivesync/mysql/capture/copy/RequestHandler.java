package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.TableId;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.CopyAgainEntry;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.order.RepairRequests;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Future;

/** Takes what sinks, verification and the user ask to have read again. */
public final class RequestHandler {
    private final TrackedTables tables;
    private final Outbox outbox;
    private final Repairs repairs;
    private final CaptureHost host;
    private final Set<Future<Void>> taken = Collections.newSetFromMap(new WeakHashMap<>());

    public RequestHandler(TrackedTables tables, Outbox outbox, Repairs repairs, CaptureHost host) {
        this.tables = tables;
        this.outbox = outbox;
        this.repairs = repairs;
        this.host = host;
    }

    /** Acts once on each entry, for as long as it stays among them. */
    public void takeFromUser(List<CopyAgainEntry> wishes) {
        Set<String> done = outbox.notes().copiedAgain();
        done.retainAll(wishes.stream().map(CopyAgainEntry::text).toList());
        for (CopyAgainEntry wish : wishes) {
            if (done.contains(wish.text())) {
                continue;
            }
            try {
                TrackedTable table = requireNonNull(tables.find(
                        wish.among(tables.all().stream().map(TrackedTable::name).toList())));
                host.info("Table " + table.name() + " will be copied again: Copy Again names it.");
                table.wantFreshCopy(CaptureState.Flag.COPY_ALLOWED);
                done.add(wish.text());
            } catch (IllegalArgumentException e) {
                host.error(String.valueOf(e.getMessage()));
            }
        }
    }

    public void takeFromSinks() throws IOException {
        Map<String, Long> requests = host.repairRequests();
        if (requests.isEmpty()) {
            return;
        }
        for (TrackedTable table : tables.all()) {
            TrackedTable.Life life = table.followed();
            if (life == null) {
                continue;
            }
            long after = requests.getOrDefault(life.chain.id().key(), 0L);
            if (after == RepairRequests.ANEW) {
                if (!table.has(CaptureState.Flag.DISTRUSTED) || !table.has(CaptureState.Flag.COPY_ALLOWED)) {
                    host.info("Table " + table.name() + " will be copied again: a sink is converting its times.");
                    table.wantFreshCopy(CaptureState.Flag.COPY_ALLOWED);
                    outbox.changed();
                }
            } else if (!table.wantsCopy() && after > life.chain.state().copiedAfter()) {
                host.info("Table " + table.name() + " will be copied again: a sink asked for it.");
                table.wantCopy();
                life.chain.giveUpEarlierBatches();
                outbox.changed();
            }
        }
    }

    public void takeFromVerification() throws SQLException, InterruptedException {
        for (CaptureLink.Request request : host.link().requests()) {
            if (!taken.add(request.done())) {
                continue;
            }
            TrackedTable table = tables.track(request.table());
            TableId life = request.life();
            if (table != null && life != null) {
                repairs.add(
                        table,
                        life,
                        request.keys(),
                        new CascadeLookups.Cause(outbox.lastTransaction().transaction(), 0),
                        outcome -> request.done().complete(null));
                continue;
            }
            if (table != null && !table.has(CaptureState.Flag.HELPER)) {
                host.info("Table " + table.name() + " will be copied again: its mirror differs.");
                table.wantFreshCopy();
                outbox.flush();
            }
            request.done().complete(null);
        }
    }
}
