package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.cascade.ChildSearches;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.CascadeLookups.Lookup;
import io.hivesync.mysql.capture.state.CaptureState.Search;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.StoreException;
import io.hivesync.util.Alarm;
import io.hivesync.util.Backoff;
import io.hivesync.util.Daemons;
import io.hivesync.util.Redaction;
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
 * Runs the waiting {@link CascadeLookups}, one pass at a time for each child table. A pass waits until Hive has all
 * that went out before it, finds the keys there, and has them repaired. The next pass therefore sees the repaired rows.
 */
final class CascadeRepairs implements AutoCloseable {
    private static final int MOST_KEYS = 250_000;
    private static final int THREADS = 2;
    private static final Duration LOOK_INTERVAL = Duration.ofMillis(50);
    private static final Duration SHORTEST_PAUSE = Duration.ofMillis(300);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);
    private static final Duration REMINDER = Duration.ofMinutes(1);

    /** The keys that a lookup has found, and for a table that {@link Generation#isLogged}, their rows in Hive. */
    private record Found(List<String> keys, Map<String, Row> rows) {}

    /** The lookups on one child table that are run together. Its question has no answer while Hive is behind. */
    private static final class Pass {
        private final List<Lookup> lookups;
        private final Instant began;
        private final Backoff retries = new Backoff(SHORTEST_PAUSE, LONGEST_PAUSE);
        private @Nullable Callable<Optional<Map<Lookup, Found>>> question;
        private @Nullable Future<Optional<Map<Lookup, Found>>> answer;
        private @Nullable TableId generation;
        private int revision;
        private boolean repairing;
        private Instant asked;

        Pass(List<Lookup> lookups, Instant now) {
            this.lookups = new ArrayList<>(lookups);
            this.began = now;
            this.asked = now;
        }
    }

    private final RunContext run;
    private final Repairs repairs;
    private final CopySource source;
    private final CopySchedule schedule;
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Daemons.named("lookup"));
    private final Map<TableName, Pass> passes = new HashMap<>();
    private final Map<TableName, Instant> restsUntil = new HashMap<>();
    private final Alarm nextLook;
    private final Alarm nextWarning;

    CascadeRepairs(RunContext run, CopySource source, CopySchedule schedule, Repairs repairs) {
        this.run = run;
        this.repairs = repairs;
        this.source = source;
        this.schedule = schedule;
        this.nextLook = new Alarm(run.clock);
        this.nextWarning = new Alarm(run.clock);
    }

    void advance() throws SQLException, InterruptedException {
        run.cascades.sender().expireFlags();
        if (run.lookups.isEmpty()) {
            passes.clear();
            return;
        }
        run.children.watchCopies();
        if (!nextLook.every(LOOK_INTERVAL)) {
            return;
        }
        for (Lookup lookup : run.lookups.overgrown()) {
            giveUp(lookup, "too many rows of " + lookup.key.parent() + " changed to follow their cascades one by one");
        }
        passes.values().removeIf(pass -> pass.lookups.isEmpty());
        restsUntil.values().removeIf(run.clock.now()::isAfter);
        run.lookups.waiting().stream()
                .filter(this::isReady)
                .collect(Collectors.groupingBy(lookup -> lookup.key.child()))
                .forEach(this::begin);
        for (Map.Entry<TableName, Pass> pass : passes.entrySet()) {
            if (!pass.getValue().repairing) {
                advance(run.tables.find(pass.getKey()), pass.getValue());
            }
        }
    }

    private boolean isReady(Lookup lookup) {
        TrackedTable child = run.tables.find(lookup.key.child());
        TrackedTable parent = run.tables.find(lookup.key.parent());
        return !passes.containsKey(lookup.key.child())
                && !restsUntil.containsKey(lookup.key.child())
                && (child == null || child.state() != TrackedTable.State.AWAITING_COPY)
                && (lookup.search != Search.ORPHANS || parent == null || !(parent.wantsCopy() || parent.isCopying()));
    }

    private void begin(TableName child, List<Lookup> taken) {
        taken.forEach(run.lookups::begin);
        passes.put(child, new Pass(taken, run.clock.now()));
        Optional.ofNullable(run.tables.find(child)).ifPresent(schedule::renewPoint);
    }

    private void advance(@Nullable TrackedTable child, Pass pass) throws SQLException, InterruptedException {
        if (child == null || child.state() == TrackedTable.State.DORMANT) {
            giveUp(pass, "a table on its way has gone");
            return;
        }
        if (child.state() == TrackedTable.State.AWAITING_COPY) {
            return;
        }
        if (pass.question != null
                && !(child.chain().id().equals(pass.generation) && child.revision() == pass.revision)) {
            pass.question = null;
            pass.answer = null;
        }
        if (pass.answer != null) {
            if (pass.answer.isDone()) {
                take(child, pass, pass.answer);
            }
        } else if (pass.question == null) {
            // A read that started before the pass may hold rows from before the cascade, and those must go out first.
            if (!schedule.isReadingSince(child, pass.began) && !child.chain().isRepairing()) {
                run.outbox.send();
                pass.generation = child.chain().id();
                pass.revision = child.revision();
                pass.question = questionOf(child, pass);
            }
        } else if (!pass.retries.isWaiting(run.clock.now())) {
            pass.asked = run.clock.now();
            pass.answer = threads.submit(pass.question);
        }
    }

    private Callable<Optional<Map<Lookup, Found>>> questionOf(TrackedTable table, Pass pass) throws SQLException {
        MirrorReader hive = run.host.link().mirrors().orElse(null);
        List<MirrorReader.End> ends = new ArrayList<>();
        Map<Lookup, Callable<List<String>>> searches = new LinkedHashMap<>();
        for (Lookup lookup : List.copyOf(pass.lookups)) {
            MirrorReader.End child = run.children.endOf(table, lookup.key.columns());
            MirrorReader.End parent = lookup.search == Search.ORPHANS
                    ? run.children.endOf(run.tables.find(lookup.key.parent()), lookup.key.referenced())
                    : child;
            if (hive == null
                    || child == null
                    || parent == null
                    || !run.children.foreignKeys().joinsAlike(lookup.key)
                    || !run.children.masksAlike(lookup.key)) {
                pass.lookups.remove(lookup);
                giveUp(lookup, "Hive cannot tell which rows a cascade from " + lookup.key.parent() + " has changed");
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
        boolean logged = requireNonNull(table.generation()).isLogged();
        return () -> {
            for (MirrorReader.End end : ends) {
                if (!requireNonNull(hive).hasApplied(end.generation(), end.batch())) {
                    return Optional.empty();
                }
            }
            Map<Lookup, Found> found = new LinkedHashMap<>();
            for (Map.Entry<Lookup, Callable<List<String>>> search : searches.entrySet()) {
                List<String> keys = search.getValue().call();
                boolean needsRows = logged && !keys.isEmpty() && keys.size() <= MOST_KEYS;
                found.put(
                        search.getKey(),
                        new Found(keys, needsRows ? requireNonNull(hive).rows(ends.get(0), keys) : Map.of()));
            }
            return Optional.of(found);
        };
    }

    private Callable<List<String>> arrivals(TrackedTable table, MirrorReader.End child, Set<List<String>> values)
            throws SQLException {
        KeyedRows rows = run.tables.rowsOf(table);
        CopyPoint point = new CopyPoint(run.cursor.position());
        TableName name = table.name();
        return () -> source.onSource(
                point, name, server -> rows.keysHolding(server.connection(), child.columns(), values, MOST_KEYS + 1));
    }

    private void take(TrackedTable child, Pass pass, Future<Optional<Map<Lookup, Found>>> answer)
            throws InterruptedException, SQLException {
        pass.answer = null;
        Instant now = run.clock.now();
        pass.retries.failed(now);
        try {
            Map<Lookup, Found> found = answer.get().orElse(null);
            if (found != null) {
                // The table rests for as long as the query took, so that Hive is asked half of the time at most.
                restsUntil.put(child.name(), now.plus(Duration.between(pass.asked, now)));
                repair(child, pass, found);
            }
        } catch (ExecutionException e) {
            Throwable fault = requireNonNull(e.getCause());
            boolean retryable = fault instanceof StoreException ofHive
                    ? !ofHive.isPermanent()
                    : fault instanceof TableUnavailable ofSource && ofSource.isRetryable();
            if (!retryable) {
                String cause = Redaction.describe(fault);
                giveUp(pass, "the rows that a foreign key's cascade has changed cannot be looked up: " + cause);
            } else if (now.isAfter(pass.began.plus(REMINDER)) && nextWarning.every(REMINDER)) {
                run.host.warn("A foreign key's cascade has not reached the mirror of " + child.name() + " yet: "
                        + Redaction.describe(fault) + " It is tried again by itself.");
            }
        }
    }

    private void repair(TrackedTable child, Pass pass, Map<Lookup, Found> found) throws SQLException {
        pass.repairing = true;
        for (Map.Entry<Lookup, Found> entry : found.entrySet()) {
            Lookup lookup = entry.getKey();
            String cascade = "a cascade from " + lookup.key.parent();
            List<String> keys = entry.getValue().keys();
            if (keys.size() > MOST_KEYS) {
                pass.lookups.remove(lookup);
                giveUp(lookup, cascade + " may have changed more than " + MOST_KEYS + " rows");
                continue;
            }
            if (lookup.search == Search.ARRIVED) {
                for (String key : keys) {
                    run.children.moved(child, RowKey.parse(child.chain().definition(), key), lookup.cause());
                }
            }
            repairs.add(
                    child,
                    child.chain().id(),
                    keys,
                    formerOf(child, lookup, entry.getValue()),
                    lookup.cause(),
                    outcome -> {
                        pass.lookups.remove(lookup);
                        if (outcome == Repairs.Outcome.REPAIRED) {
                            done(lookup);
                        } else {
                            giveUp(lookup, "the rows that " + cascade + " has changed could not be read again");
                        }
                    });
        }
    }

    private Map<String, Repairs.Former> formerOf(TrackedTable child, Lookup lookup, Found found) {
        Map<String, Repairs.Former> former = new HashMap<>();
        for (String key : requireNonNull(child.generation()).isLogged() ? found.keys() : List.<String>of()) {
            Row row = found.rows().get(key);
            former.put(
                    key,
                    new Repairs.Former(row, lookup.timeOf(ChildSearches.valueOf(row, lookup.key.columns(), child))));
        }
        return former;
    }

    private void giveUp(Pass pass, String reason) {
        pass.lookups.forEach(lookup -> giveUp(lookup, reason));
        pass.lookups.clear();
    }

    private void giveUp(Lookup lookup, String reason) {
        lookup.reach.forEach(table -> run.tables.copyAgain(table, reason));
        done(lookup);
    }

    private void done(Lookup lookup) {
        run.lookups.done(lookup);
        run.outbox.changed();
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
