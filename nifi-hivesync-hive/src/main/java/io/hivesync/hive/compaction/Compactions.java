package io.hivesync.hive.compaction;

import com.google.common.cache.CacheBuilder;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.store.Destination;
import io.hivesync.store.StoreException;
import io.hivesync.util.Clock;
import io.hivesync.util.Redaction;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * Decides when to ask Hive to compact a table or partition, and warns if a compaction stalls or fails. Any thread may report a
 * write, which costs nothing. One thread calls {@link #attend}, which talks to Hive.
 */
public final class Compactions {
    private static final int DELTAS_WORTH_COMPACTING = 20;
    private static final int MOST_COUNTED = 100_000;
    private static final int MOST_DEMANDS_AT_ONCE = 20;
    private static final long UNASKED = Long.MAX_VALUE;
    private static final Duration BETWEEN_REQUESTS = Duration.ofMinutes(1);
    private static final Duration STALL_TIME = Duration.ofMinutes(30);
    private static final String HARM = " Until then, each write makes the table slower to read and to write.";

    private final Compactor compactor;
    private final Consumer<String> warnings;
    private final Map<TablePartition, DeltaCount> counts = CacheBuilder.newBuilder()
            .maximumSize(MOST_COUNTED)
            .<TablePartition, DeltaCount>build()
            .asMap();
    private final Map<TablePartition, Instant> notBefore = new HashMap<>();
    private final Set<TablePartition> watched = new HashSet<>();
    private final Map<Compactor.Entry, Instant> unchangedSince = new HashMap<>();
    /** For each demand, the order of the newest compaction that Hive listed before it was asked. */
    private final Map<TablePartition, Long> demanded = new LinkedHashMap<>();

    public Compactions(HiveSession hive, Consumer<String> warnings) {
        this(new SqlCompactor(hive), warnings);
    }

    public Compactions(Metastore metastore, Consumer<String> warnings) {
        this(new MetastoreCompactor(metastore), warnings);
    }

    Compactions(Compactor compactor, Consumer<String> warnings) {
        this.compactor = compactor;
        this.warnings = warnings;
    }

    /** Counts a statement that wrote to the table. */
    public void wrote(HiveName table) {
        wrote(new TablePartition(table, ""), 1);
    }

    public void wrote(TablePartition place, int deltas) {
        counts.merge(
                place,
                new DeltaCount(place, deltas, false),
                (old, more) -> new DeltaCount(place, old.deltas() + deltas, old.outgrewBase()));
    }

    /** Has a table compacted soon, because most of its rows have been deleted. */
    public void emptied(HiveName table) {
        emptied(new TablePartition(table, ""));
    }

    public void emptied(TablePartition place) {
        saw(new DeltaCount(place, DELTAS_WORTH_COMPACTING, true));
    }

    /** Replaces the count with what a direct writer has found in the folder. */
    public void saw(DeltaCount count) {
        counts.compute(count.place(), (place, old) -> count.deltas() < DELTAS_WORTH_COMPACTING ? null : count);
    }

    /**
     * Insists on a major compaction that begins from now on, so that no file keeps a value which was overwritten. It is asked for
     * until one succeeds, even where automatic compaction is off. Only the thread that attends may call this.
     */
    public void demand(TablePartition place) {
        demanded.put(place, UNASKED);
    }

    /** Returns the tables with a {@link #demand} that Hive has yet to meet. */
    public Set<HiveName> owed() {
        return demanded.keySet().stream().map(TablePartition::table).collect(Collectors.toSet());
    }

    /** Returns the task that calls {@link #attend} regularly. */
    public Destination.Upkeep upkeep(Clock clock) {
        return new Destination.Upkeep("look after compaction", Duration.ofSeconds(15), () -> attend(clock.now()));
    }

    /** Follows the requests that were made, and makes those that are due. */
    public void attend(Instant now) throws StoreException {
        notBefore.values().removeIf(time -> !time.isAfter(now));
        if (watched.isEmpty()
                && notBefore.keySet().containsAll(demanded.keySet())
                && counts.values().stream().noneMatch(this::isDue)) {
            return;
        }
        List<Compactor.Entry> entries = compactor.list();
        unchangedSince.keySet().retainAll(new HashSet<>(entries));
        for (TablePartition place : List.copyOf(watched)) {
            follow(place, of(place, entries), now);
        }
        for (DeltaCount count : List.copyOf(counts.values())) {
            if (isDue(count)) {
                counts.remove(count.place());
                request(count, of(count.place(), entries), now);
            }
        }
        // A log can have thousands of partitions, which must not fill the queue that all of Hive's tables share.
        for (TablePartition place : demanded.keySet().stream()
                .filter(one -> !notBefore.containsKey(one))
                .limit(MOST_DEMANDS_AT_ONCE)
                .toList()) {
            insist(place, of(place, entries), now);
        }
    }

    private void insist(TablePartition place, List<Compactor.Entry> entries, Instant now) {
        long before = demanded.getOrDefault(place, UNASKED);
        if (entries.stream().anyMatch(entry -> entry.order() > before && entry.major() && entry.hasSucceeded())) {
            demanded.remove(place);
            return;
        }
        watched.add(place);
        if (entries.stream().anyMatch(Compactor.Entry::isOutstanding)) {
            return;
        }
        try {
            compactor.request(new DeltaCount(place, 0, true));
            demanded.put(
                    place,
                    entries.stream().mapToLong(Compactor.Entry::order).max().orElse(-1));
        } catch (StoreException e) {
            HiveFault fault = HiveFault.of(e);
            if (fault.kind() == HiveFault.Kind.MISSING) {
                demanded.remove(place);
            } else if (!fault.meansCompactionIsNeedless() && !fault.isRetryable()) {
                notBefore.put(place, now.plus(STALL_TIME));
                warnings.accept(
                        "Cannot ask Hive to compact " + place + ": " + e.getMessage()
                                + " Let the Hive user alter the table. Until then, its files keep the values of excluded columns.");
            }
        }
    }

    private boolean isDue(DeltaCount count) {
        return count.deltas() >= DELTAS_WORTH_COMPACTING && !notBefore.containsKey(count.place());
    }

    private static List<Compactor.Entry> of(TablePartition place, List<Compactor.Entry> entries) {
        return entries.stream().filter(entry -> entry.place().equals(place)).toList();
    }

    private void request(DeltaCount count, List<Compactor.Entry> entries, Instant now) {
        TablePartition place = count.place();
        notBefore.put(place, now.plus(BETWEEN_REQUESTS));
        try {
            if (entries.stream().noneMatch(Compactor.Entry::isOutstanding)) {
                if (compactor.isForbidden(place.table())) {
                    return;
                }
                compactor.request(count);
            }
            watched.add(place);
        } catch (StoreException e) {
            if (!HiveFault.of(e).meansCompactionIsNeedless()) {
                notBefore.put(place, now.plus(STALL_TIME));
                warnings.accept("Cannot ask Hive to compact " + place + ": " + e.getMessage()
                        + " Let the Hive user alter the table, or have Hive's initiator compact it." + HARM);
            }
        }
    }

    private void follow(TablePartition place, List<Compactor.Entry> entries, Instant now) {
        for (Compactor.Entry entry : entries) {
            Instant since = entry.isUnfinished() ? unchangedSince.computeIfAbsent(entry, first -> now) : now;
            if (!since.plus(STALL_TIME).isAfter(now)) {
                unchangedSince.put(entry, now);
                warnOfStall(entry);
            }
        }
        if (entries.stream().anyMatch(Compactor.Entry::isOutstanding)) {
            return;
        }
        Compactor.Entry failure = entries.stream()
                .max(Comparator.comparingLong(Compactor.Entry::order))
                .filter(Compactor.Entry::hasFailed)
                .orElse(null);
        if (failure != null && demanded.containsKey(place) && !followsFailure(failure, entries)) {
            // One failure may be no more than a deadlock in the metastore, and excluded values are waiting to go.
            notBefore.put(place, now.plus(BETWEEN_REQUESTS));
        } else if (failure != null) {
            notBefore.put(place, now.plus(STALL_TIME));
            warnings.accept("Hive's compaction of " + place + " has failed"
                    + (failure.error().isEmpty() ? "." : ": " + Redaction.firstLine(failure.error()) + ".")
                    + " Find the cause in the log of the compactor's worker, cure it, and run ALTER TABLE "
                    + place.table().quoted()
                    + (place.partition().isEmpty() ? "" : " PARTITION (as SHOW COMPACTIONS names it)")
                    + " COMPACT 'major'." + HARM);
        }
        if (failure != null || entries.stream().noneMatch(Compactor.Entry::isUnfinished)) {
            watched.remove(place);
        }
    }

    private static boolean followsFailure(Compactor.Entry entry, List<Compactor.Entry> entries) {
        return entries.stream()
                .filter(other -> other.order() < entry.order())
                .max(Comparator.comparingLong(Compactor.Entry::order))
                .filter(Compactor.Entry::hasFailed)
                .isPresent();
    }

    private void warnOfStall(Compactor.Entry entry) {
        String subject = "The compaction of " + entry.place() + " has been '" + entry.state() + "' for "
                + STALL_TIME.toMinutes() + " minutes or more";
        if (entry.state().equals(Compactor.Entry.WAITING)) {
            warnings.accept(subject + ", so no worker runs or all are busy. Raise hive.compactor.worker.threads on"
                    + " the server that hive.metastore.runworker.in names (before Hive 4, the metastore), and restart it."
                    + HARM);
        } else if (entry.state().equals(Compactor.Entry.UNCLEANED)) {
            warnings.accept(subject + ", so its old files stay. End the old transaction that SHOW TRANSACTIONS"
                    + " lists, or set hive.compactor.cleaner.on=true on the metastore and restart it.");
        }
    }
}
