package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.RowKey;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.cascade.ChildSearches;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.order.BatchChain;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import io.hivesync.util.Daemons;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs the waiting {@link CascadeLookups}, one round at a time for each child: waits until Hive has all that went out before, finds the keys
 * there, and has them repaired. Rounds do not overlap, so each sees the rows that the one before has repaired.
 */
final class CascadeRepairs implements AutoCloseable {
    private static final int MOST_KEYS = 250_000;
    private static final int THREADS = 2;
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(300);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    /** Runs on another thread, and gives keys. */
    private interface Search {
        List<String> run() throws StoreException, IOException, TableUnavailable, InterruptedException;
    }

    private static final class Round {
        private final List<CascadeLookups.Lookup> lookups;
        private final Instant began = Instant.now();
        private final Backoff retries = new Backoff(SHORTEST_PAUSE, LONGEST_PAUSE);
        private @Nullable Callable<Optional<Map<CascadeLookups.Lookup, List<String>>>> question;
        private @Nullable Future<Optional<Map<CascadeLookups.Lookup, List<String>>>> answer;
        private @Nullable TableId life;
        private int revision;
        private boolean repairing;
        private Instant asked = began;

        Round(List<CascadeLookups.Lookup> lookups) {
            this.lookups = new ArrayList<>(lookups);
        }
    }

    private final ChildSearches children;
    private final Repairs repairs;
    private final CopySource source;
    private final Charsets charsets;
    private final CopySchedule schedule;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final CaptureHost host;
    private final CascadeLookups lookups;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Daemons.named("lookup"));
    private final Map<TableName, Round> rounds = new HashMap<>();
    private final Map<TableName, Instant> restsUntil = new HashMap<>();
    private Instant nextLook = Instant.MIN;
    private Instant nextWarning = Instant.MIN;

    CascadeRepairs(
            ChildSearches children,
            Repairs repairs,
            CopySource source,
            Charsets charsets,
            CopySchedule schedule,
            TrackedTables tables,
            Outbox outbox,
            CaptureHost host) {
        this.children = children;
        this.repairs = repairs;
        this.source = source;
        this.charsets = charsets;
        this.schedule = schedule;
        this.tables = tables;
        this.outbox = outbox;
        this.host = host;
        this.lookups = outbox.lookups();
    }

    void advance() throws SQLException, InterruptedException {
        if (lookups.isEmpty()) {
            rounds.clear();
            return;
        }
        children.watchCopies();
        Instant now = Instant.now();
        if (now.isBefore(nextLook)) {
            return;
        }
        nextLook = now.plus(LOOK_INTERVAL);
        lookups.overgrown()
                .forEach(lookup -> children.giveUp(
                        lookup,
                        "too many rows of " + lookup.key.parent() + " changed to follow their cascades one by one"));
        rounds.values().removeIf(round -> round.lookups.isEmpty());
        restsUntil.values().removeIf(now::isAfter);
        lookups.waiting().stream()
                .filter(lookup -> !rounds.containsKey(lookup.key.child())
                        && !restsUntil.containsKey(lookup.key.child())
                        && isReady(lookup))
                .collect(Collectors.groupingBy(lookup -> lookup.key.child()))
                .forEach(this::begin);
        for (Map.Entry<TableName, Round> round : rounds.entrySet()) {
            if (!round.getValue().repairing) {
                advance(tables.find(round.getKey()), round.getValue());
            }
        }
    }

    private boolean isReady(CascadeLookups.Lookup lookup) {
        TrackedTable child = tables.find(lookup.key.child());
        TrackedTable parent = tables.find(lookup.key.parent());
        return (child == null || child.followed() != null || !child.wantsCopy())
                && (lookup.search != CaptureState.Search.ORPHANS
                        || parent == null
                        || !(parent.wantsCopy() || parent.isCopying()));
    }

    private void begin(TableName child, List<CascadeLookups.Lookup> taken) {
        taken.forEach(lookups::begin);
        rounds.put(child, new Round(taken));
        Optional.ofNullable(tables.find(child)).ifPresent(schedule::renewPoint);
    }

    private void advance(@Nullable TrackedTable child, Round round) throws SQLException, InterruptedException {
        TrackedTable.Life life = child == null ? null : child.followed();
        if (child == null || life == null) {
            if (child == null || !child.wantsCopy()) {
                giveUp(round, "a table on its way has gone");
            }
            return;
        }
        if (round.question != null && !(life.chain.id().equals(round.life) && child.revision() == round.revision)) {
            round.question = null;
            round.answer = null;
        }
        if (round.answer != null) {
            if (round.answer.isDone()) {
                take(child, round, round.answer);
            }
        } else if (round.question == null) {
            // What was read of the table before the round began may be from before the cascade, and must go out first.
            if (!schedule.isAwaySince(child, round.began) && !life.chain.isRepairing()) {
                outbox.send();
                round.life = life.chain.id();
                round.revision = child.revision();
                round.question = questionOf(child, round);
            }
        } else if (!round.retries.isWaiting(Instant.now())) {
            round.asked = Instant.now();
            round.answer = threads.submit(round.question);
        }
    }

    private Callable<Optional<Map<CascadeLookups.Lookup, List<String>>>> questionOf(TrackedTable table, Round round)
            throws SQLException {
        MirrorReader hive = host.link().mirrors().orElse(null);
        List<MirrorReader.End> ends = new ArrayList<>();
        Map<CascadeLookups.Lookup, Search> searches = new LinkedHashMap<>();
        for (CascadeLookups.Lookup lookup : List.copyOf(round.lookups)) {
            MirrorReader.End child = children.endOf(table, lookup.key.columns()).orElse(null);
            MirrorReader.End parent = lookup.search == CaptureState.Search.ORPHANS
                    ? children.endOf(tables.find(lookup.key.parent()), lookup.key.referenced())
                            .orElse(null)
                    : child;
            if (hive == null || child == null || parent == null || !children.joinsAlike(lookup.key)) {
                round.lookups.remove(lookup);
                children.giveUp(
                        lookup, "Hive cannot tell which rows a cascade from " + lookup.key.parent() + " has changed");
                continue;
            }
            ends.addAll(List.of(child, parent));
            searches.put(
                    lookup,
                    switch (lookup.search) {
                        case LEFT -> () -> hive.referring(child, lookup.values, MOST_KEYS + 1);
                        case ORPHANS -> () -> hive.orphans(child, parent, MOST_KEYS + 1);
                        case ARRIVED -> arrivals(table, child, lookup.values.keySet());
                    });
        }
        return () -> {
            for (MirrorReader.End end : ends) {
                if (!requireNonNull(hive).hasApplied(end)) {
                    return Optional.empty();
                }
            }
            Map<CascadeLookups.Lookup, List<String>> found = new LinkedHashMap<>();
            for (Map.Entry<CascadeLookups.Lookup, Search> search : searches.entrySet()) {
                found.put(search.getKey(), search.getValue().run());
            }
            return Optional.of(found);
        };
    }

    private Search arrivals(TrackedTable table, MirrorReader.End child, Set<List<String>> values) throws SQLException {
        KeyedRows rows = new KeyedRows(
                table.name(), requireNonNull(table.shape()), requireNonNull(table.generation()).selection, charsets);
        CopyPoint point = new CopyPoint(outbox.position());
        TableName name = table.name();
        return () -> source.onSource(name, server -> {
            point.awaitOn(server);
            return rows.keysHolding(server.connection(), child.columns(), values, MOST_KEYS + 1);
        });
    }

    private void take(
            TrackedTable child, Round round, Future<Optional<Map<CascadeLookups.Lookup, List<String>>>> answer)
            throws InterruptedException, SQLException {
        round.answer = null;
        Instant now = Instant.now();
        round.retries.failed(now);
        try {
            Map<CascadeLookups.Lookup, List<String>> found = answer.get().orElse(null);
            if (found != null) {
                // Hive is asked half of the time at most.
                restsUntil.put(child.name(), now.plus(Duration.between(round.asked, now)));
                repair(child, round, found);
            }
        } catch (ExecutionException e) {
            Throwable fault = requireNonNull(e.getCause());
            if (fault instanceof StoreException ofHive
                    ? ofHive.isPermanent()
                    : !(fault instanceof TableUnavailable ofSource
                            && ofSource.reason() == TableUnavailable.Reason.BUSY)) {
                giveUp(
                        round,
                        "the rows that a foreign key's cascade has changed cannot be looked up: "
                                + Redaction.describe(fault));
            } else if (now.isAfter(nextWarning) && now.isAfter(round.began.plus(REMINDER))) {
                nextWarning = now.plus(REMINDER);
                host.warn("A foreign key's cascade has not reached the mirror of " + child.name() + " yet: "
                        + Redaction.describe(fault) + " It is tried again by itself.");
            }
        }
    }

    private void repair(TrackedTable child, Round round, Map<CascadeLookups.Lookup, List<String>> found)
            throws SQLException {
        round.repairing = true;
        BatchChain chain = requireNonNull(child.generation()).chain;
        for (Map.Entry<CascadeLookups.Lookup, List<String>> entry : found.entrySet()) {
            CascadeLookups.Lookup lookup = entry.getKey();
            if (entry.getValue().size() > MOST_KEYS) {
                round.lookups.remove(lookup);
                children.giveUp(
                        lookup,
                        "a cascade from " + lookup.key.parent() + " may have changed more than " + MOST_KEYS + " rows");
                continue;
            }
            if (lookup.search == CaptureState.Search.ARRIVED) {
                for (String key : entry.getValue()) {
                    children.moved(child, RowKey.parse(chain.definition(), key), lookup.cause());
                }
            }
            repairs.add(child, chain.id(), entry.getValue(), lookup.cause(), outcome -> {
                round.lookups.remove(lookup);
                if (outcome == Repairs.Outcome.REPAIRED) {
                    lookups.done(lookup);
                    outbox.changed();
                } else {
                    children.giveUp(
                            lookup,
                            "the rows that a cascade from " + lookup.key.parent()
                                    + " has changed could not be read again");
                }
            });
        }
    }

    private void giveUp(Round round, String reason) {
        round.lookups.forEach(lookup -> children.giveUp(lookup, reason));
        round.lookups.clear();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
