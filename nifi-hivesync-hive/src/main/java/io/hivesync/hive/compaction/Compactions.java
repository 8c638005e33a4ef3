package io.hivesync.hive.compaction;

import io.hivesync.hive.acid.DeltaCount;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Redaction;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Asks Hive to compact tables whose deltas pile up, and warns if it does not. Any thread may tell it of a write, at no
 * cost; one thread calls {@link #attend}, which talks to Hive.
 */
public final class Compactions {
    private static final int DELTAS_WORTH_COMPACTING = 20;
    private static final Duration BETWEEN_REQUESTS = Duration.ofMinutes(1);
    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Pattern NO_AUTO_COMPACTION = Pattern.compile("(?i)[{ ]no_auto_compaction=(\\w*)");
    private static final String HARM = " Until then, each write makes the table slower to read and to write.";

    private final HiveSession hive;
    private final Consumer<String> warnings;
    private final Map<TablePartition, DeltaCount> piles = new ConcurrentHashMap<>();
    private final Map<TablePartition, Instant> notBefore = new HashMap<>();
    private final Set<TablePartition> watched = new HashSet<>();
    private final Map<CompactionEntry, Instant> unchangedSince = new HashMap<>();

    public Compactions(HiveSession hive, Consumer<String> warnings) {
        this.hive = hive;
        this.warnings = warnings;
    }

    /** Counts a statement that wrote to the table. */
    public void wrote(HiveName table) {
        wrote(new TablePartition(table, ""));
    }

    public void wrote(TablePartition place) {
        piles.merge(
                place,
                new DeltaCount(place, 1, false),
                (old, one) -> new DeltaCount(place, old.deltas() + 1, old.outgrewBase()));
    }

    /** Takes what a writer has found in the folder. */
    public void saw(DeltaCount pile) {
        piles.compute(pile.place(), (place, old) -> pile.deltas() < DELTAS_WORTH_COMPACTING ? null : pile);
    }

    /** Follows the requests that were made, and makes those that are due. */
    public void attend(Instant now) throws StoreException {
        notBefore.values().removeIf(time -> !time.isAfter(now));
        if (watched.isEmpty() && piles.values().stream().noneMatch(this::isDue)) {
            return;
        }
        List<CompactionEntry> entries = CompactionEntry.list(hive);
        unchangedSince.keySet().retainAll(new HashSet<>(entries));
        for (TablePartition place : List.copyOf(watched)) {
            follow(place, of(place, entries), now);
        }
        for (DeltaCount pile : List.copyOf(piles.values())) {
            if (isDue(pile)) {
                piles.remove(pile.place());
                request(pile, of(pile.place(), entries), now);
            }
        }
    }

    private boolean isDue(DeltaCount pile) {
        return pile.deltas() >= DELTAS_WORTH_COMPACTING && !notBefore.containsKey(pile.place());
    }

    private static List<CompactionEntry> of(TablePartition place, List<CompactionEntry> entries) {
        return entries.stream().filter(entry -> entry.place().equals(place)).toList();
    }

    private void request(DeltaCount pile, List<CompactionEntry> entries, Instant now) {
        TablePartition place = pile.place();
        notBefore.put(place, now.plus(BETWEEN_REQUESTS));
        try {
            if (entries.stream().noneMatch(CompactionEntry::isOutstanding)) {
                if (forbidsCompaction(place.table())) {
                    return;
                }
                hive.write(
                        "ALTER TABLE " + place.quoted() + " COMPACT " + (pile.outgrewBase() ? "'major'" : "'minor'"));
            }
            watched.add(place);
        } catch (StoreException e) {
            // The table may have moved since it was written, or someone else may have just asked.
            if (!String.valueOf(e.getMessage()).matches("(?i).*(not found|already (scheduled|enqueued)).*")) {
                notBefore.put(place, now.plus(PATIENCE));
                warnings.accept("Cannot ask Hive to compact " + place + ": " + e.getMessage()
                        + " Let the Hive user alter the table, or have Hive's initiator compact it." + HARM);
            }
        }
    }

    // As in Hive 4, the database's word counts before the table's.
    private boolean forbidsCompaction(HiveName table) throws StoreException {
        Matcher found = NO_AUTO_COMPACTION.matcher(
                hive.query("DESCRIBE DATABASE EXTENDED " + HiveQl.identifier(table.database())) + " "
                        + hive.properties(table));
        return found.find() && Boolean.parseBoolean(found.group(1));
    }

    private void follow(TablePartition place, List<CompactionEntry> entries, Instant now) {
        for (CompactionEntry entry : entries) {
            if (entry.isUnfinished()
                    && !unchangedSince
                            .computeIfAbsent(entry, first -> now)
                            .plus(PATIENCE)
                            .isAfter(now)) {
                unchangedSince.put(entry, now);
                warnOfStall(entry);
            }
        }
        if (entries.stream().anyMatch(CompactionEntry::isOutstanding)) {
            return;
        }
        CompactionEntry failure = entries.stream()
                .max(Comparator.comparingLong(CompactionEntry::order))
                .filter(CompactionEntry::hasFailed)
                .orElse(null);
        if (failure != null) {
            notBefore.put(place, now.plus(PATIENCE));
            warnings.accept("Hive's compaction of " + place + " has failed"
                    + (failure.error().isEmpty() ? "." : ": " + Redaction.firstLine(failure.error()) + ".")
                    + " Find the cause in the log of the compactor's worker, cure it, and run ALTER TABLE "
                    + place.table().quoted()
                    + (place.partition().isEmpty() ? "" : " PARTITION (as SHOW COMPACTIONS names it)")
                    + " COMPACT 'major'." + HARM);
        }
        if (failure != null || entries.stream().noneMatch(CompactionEntry::isUnfinished)) {
            watched.remove(place);
        }
    }

    private void warnOfStall(CompactionEntry entry) {
        String subject = "The compaction of " + entry.place() + " has been '" + entry.state() + "' for "
                + PATIENCE.toMinutes() + " minutes or more";
        if (entry.state().equals(CompactionEntry.WAITING)) {
            warnings.accept(subject + ", so no worker runs or all are busy. Raise hive.compactor.worker.threads on"
                    + " the server that hive.metastore.runworker.in names (before Hive 4, the metastore), and restart it."
                    + HARM);
        } else if (entry.state().equals(CompactionEntry.UNCLEANED)) {
            warnings.accept(subject + ", so its old files stay. End the old transaction that SHOW TRANSACTIONS"
                    + " lists, or set hive.compactor.cleaner.on=true on the metastore and restart it.");
        }
    }
}
