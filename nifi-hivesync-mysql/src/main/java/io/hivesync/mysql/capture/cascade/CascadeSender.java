package io.hivesync.mysql.capture.cascade;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Cascade;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.ExpiringFlag;
import io.hivesync.mysql.capture.outbox.PartialRowReads;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.order.CascadeOrder;
import io.hivesync.order.CascadeRoute;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends a cascade with the batches of the tables that it reaches, so that the sink derives their rows and commits them with the
 * parent's. That takes mirrors whose rows are as the source had them at the time. Otherwise it leaves the cascade to a lookup.
 */
public final class CascadeSender {
    // The sink has all of a transaction's cascades in memory at once.
    private static final long MOST_BYTES_PER_TRANSACTION = 32 << 20;

    enum Outcome {
        SENT,
        /** The sink may miss some rows, so a lookup must follow. That usually finds none. */
        SENT_IN_DOUBT,
        NOT_SENT
    }

    private final ForeignKeyCache foreignKeys;
    private final TrackedTables tables;
    private final BinlogCursor cursor;
    private final CascadeLookups lookups;
    private final PartialRowReads partialRows;
    private final ExpiringFlag early;
    private final CascadeOrder order = new CascadeOrder();
    private Sequence counted = Sequence.NONE;
    private long bytesOfTransaction;
    private long untakenBytes;

    public CascadeSender(
            ForeignKeyCache foreignKeys,
            TrackedTables tables,
            BinlogCursor cursor,
            CascadeLookups lookups,
            PartialRowReads partialRows) {
        this.foreignKeys = foreignKeys;
        this.tables = tables;
        this.cursor = cursor;
        this.lookups = lookups;
        this.partialRows = partialRows;
        this.early = new ExpiringFlag(CaptureState.Flag.EARLY_CASCADE, tables, cursor);
    }

    /**
     * Takes a parent row's printed values in one foreign key.
     *
     * @param now null for a delete
     */
    Outcome send(ForeignKey key, SourceTable parent, List<@Nullable String> old, @Nullable List<@Nullable String> now) {
        Sequence transaction = cursor.nextTransaction();
        int rank = now == null ? order.ofDelete(transaction) : order.ofUpdate(transaction);
        bytesOfTransaction = transaction.equals(counted) ? bytesOfTransaction : 0;
        counted = transaction;
        if (!foreignKeys.looksUp() || bytesOfTransaction > MOST_BYTES_PER_TRANSACTION) {
            return Outcome.NOT_SENT;
        }
        ForeignKeyGraph graph = foreignKeys.inUse().orElseThrow();
        RoutePlanner planner = new RoutePlanner(graph, tables, lookups, partialRows, now != null);
        CascadeRoute route = planner.routeOf(key, parent);
        // An earlier run may have left a cascade to a lookup that it never stored, so that the mirrors lack it.
        boolean inDoubt = planner.mayMissRows() || cursor.mayRepeatEarlierRun();
        if (route == null || (now != null && cursor.mayRepeatEarlierRun())) {
            return Outcome.NOT_SENT;
        }
        for (TrackedTable table : planner.reached()) {
            requireNonNull(table.followed()).sample.forget();
            if (!cursor.boundary().hasReached(graph.readUntil())) {
                early.set(table, graph.readUntil());
            }
        }
        List<String> left =
                textsOf(key, parent, old).stream().map(Objects::requireNonNull).toList();
        boolean updates = now != null && route.action() == Cascade.Action.UPDATE;
        long bytes = route.send(
                transaction,
                rank,
                new Cascade.Value(left, updates ? textsOf(key, parent, requireNonNull(now)) : List.of()));
        bytesOfTransaction += bytes;
        untakenBytes += bytes;
        return inDoubt ? Outcome.SENT_IN_DOUBT : Outcome.SENT;
    }

    private static List<@Nullable String> textsOf(ForeignKey key, SourceTable parent, List<@Nullable String> printed) {
        List<Integer> places = ChildSearches.placesOf(key.referenced(), parent);
        List<@Nullable String> texts = new ArrayList<>();
        for (int part = 0; part < places.size(); part++) {
            texts.add(
                    Cascade.textOf(parent.columns().get(places.get(part)).type().columnType(), printed.get(part)));
        }
        return texts;
    }

    /** Returns the heap of the cascades that tables have taken since the last call. */
    public long takeBytes() {
        long bytes = untakenBytes;
        untakenBytes = 0;
        return bytes;
    }

    boolean readsAhead(TableName table) {
        return partialRows.readsAhead(tables.find(table));
    }

    public void expireFlags() {
        early.expire();
        partialRows.expireFlags();
    }

    /** The catalog shows only the present, so a cascade may have been sent through a foreign key that this statement only now adds. */
    void after(Effect effect) throws SQLException {
        boolean adds = effect.kind() == Effect.Kind.ALTERED
                && (effect.clauses().addsForeignKey || !effect.clauses().understood)
                && early.isSet(tables.find(effect.table()));
        if (adds || (effect.kind() == Effect.Kind.CREATED && early.isSetOnAny())) {
            ForeignKeyGraph graph = foreignKeys.current();
            Stream<TableName> below =
                    graph.referring(effect.table()).stream().flatMap(key -> graph.reachOf(key).stream());
            String reason = "a cascade may have been followed through a foreign key of " + effect.table()
                    + " before that existed";
            Stream.concat(Stream.of(effect.table()).filter(any -> adds), below)
                    .filter(table -> early.isSet(tables.find(table)))
                    .forEach(table -> tables.copyAgain(table, reason));
        }
    }
}
