package io.hivesync.leftover;

import com.google.common.collect.ListMultimap;
import io.hivesync.model.HiveName;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Notes when each table was set aside, and drops it once it has been kept for long enough. */
final class Retention {
    private static final String SINCE = "hivesync.aside.since";

    private final MadeTables tables;
    private final Optional<Duration> period;
    private final Cleanup.Host host;
    private final Map<HiveName, Instant> since = new HashMap<>();

    Retention(MadeTables tables, Optional<Duration> period, Cleanup.Host host) {
        this.tables = tables;
        this.period = period;
        this.host = host;
    }

    void apply(Inventory.Listing listing, Instant now) throws StoreException {
        List<HiveName> aside = listing.tables().stream()
                .filter(MadeTable::isSetAside)
                .map(MadeTable::name)
                .toList();
        since.keySet().retainAll(new HashSet<>(aside));
        ListMultimap<String, StatusEntry> made = listing.entries(StatusEntry.Kind.MADE);
        List<String> subjects = new ArrayList<>();
        for (HiveName table : aside) {
            try {
                // The property is read again before a drop, since a user may have set a later time.
                if ((!since.containsKey(table) || isOver(table, now)) && stampAndDrop(table, now)) {
                    made.get(table.toString()).forEach(entry -> subjects.add(entry.subject()));
                }
            } catch (StoreException e) {
                if (!tables.isOutage(e) && !tables.passes(e)) {
                    host.warn("Cannot apply the retention to " + table + ", which will be tried again: "
                            + e.getMessage());
                }
            }
        }
        tables.unlist(subjects);
    }

    /** Returns whether it has dropped the table. */
    private boolean stampAndDrop(HiveName table, Instant now) throws StoreException {
        String stamp = tables.property(table, SINCE).orElse(null);
        if (stamp == null) {
            stamp = now.truncatedTo(ChronoUnit.SECONDS).toString();
            tables.setProperty(table, SINCE, stamp);
        }
        try {
            since.put(table, Instant.parse(stamp));
        } catch (DateTimeParseException e) {
            // Any other text keeps the table for ever.
            since.put(table, Instant.MAX);
        }
        if (!isOver(table, now)) {
            return false;
        }
        tables.drop(table);
        host.info("Dropped " + table + ", which was set aside at " + stamp + ".");
        return true;
    }

    private boolean isOver(HiveName table, Instant now) {
        return period.filter(kept -> since.getOrDefault(table, now).isBefore(now.minus(kept)))
                .isPresent();
    }
}
