package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.copy.KeyedRows;
import io.hivesync.mysql.sample.RowSample;
import io.hivesync.mysql.sample.SampleRead;
import io.hivesync.mysql.value.Charsets;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Predicate;

/**
 * Has each table's {@link RowSample} read from the source after DDL. So a change of old rows that nobody foresaw costs a copy, and leaves no
 * wrong mirror. The table's shape stays unconfirmed until then.
 */
final class SampleChecks {
    private static final Duration PAUSE_WHEN_LOCKED = Duration.ofSeconds(5);
    private static final Duration LONGEST_ERRAND = Duration.ofSeconds(1);

    private enum Purpose {
        CHECK,
        FILLING
    }

    private record Job(TableRevision seen, RowSample sample, SampleRead read) {}

    private final CopySource source;
    private final Charsets charsets;
    private final BackgroundReads errands;
    private final TrackedTables tables;
    private final Outbox outbox;

    private final Map<TrackedTable, Instant> lockedUntil = new WeakHashMap<>();
    private boolean away;

    SampleChecks(CopySource source, Charsets charsets, BackgroundReads errands, TrackedTables tables, Outbox outbox) {
        this.source = source;
        this.charsets = charsets;
        this.errands = errands;
        this.tables = tables;
        this.outbox = outbox;
    }

    static boolean awaitsCheck(TrackedTable table) {
        TrackedTable.Life life = table.followed();
        return life != null && life.sample.awaitsCheck() && !table.wantsCopy();
    }

    void sendCheck() throws SQLException {
        send(SampleChecks::awaitsCheck, Purpose.CHECK);
    }

    /** Fetches rows for the tables that have had none since capture started, while nothing else is being read. */
    void sendFilling() throws SQLException {
        if (!errands.isBusy() && !outbox.journal().isOn()) {
            send(
                    table -> table.followed() != null
                            && requireNonNull(table.generation()).sample.wantsRows()
                            && !table.wantsCopy(),
                    Purpose.FILLING);
        }
    }

    private void send(Predicate<TrackedTable> wanted, Purpose purpose) throws SQLException {
        if (away || !errands.hasRoom()) {
            return;
        }
        Instant now = Instant.now();
        List<Job> jobs = new ArrayList<>();
        for (TrackedTable table : tables.all()) {
            if (jobs.size() < TableReads.MOST_TABLES
                    && wanted.test(table)
                    && now.isAfter(lockedUntil.getOrDefault(table, Instant.MIN))) {
                TrackedTable.Life life = requireNonNull(table.generation());
                KeyedRows rows = new KeyedRows(table.name(), requireNonNull(table.shape()), life.selection, charsets);
                jobs.add(new Job(new TableRevision(table), life.sample, life.sample.newRead(rows)));
            }
        }
        if (jobs.isEmpty()) {
            return;
        }
        away = true;
        CopyPoint point = new CopyPoint(outbox.position());
        errands.send(() -> read(jobs, purpose, point), faults -> take(faults, purpose), noConnection -> {
            away = false;
            jobs.forEach(this::tryLater);
        });
    }

    /** Gives the jobs that it came to, each with any fault. */
    private Map<Job, Optional<TableUnavailable>> read(List<Job> jobs, Purpose purpose, CopyPoint point)
            throws IOException, InterruptedException {
        Map<Job, Optional<TableUnavailable>> faults = new LinkedHashMap<>();
        Instant deadline = null;
        for (Job job : jobs) {
            try {
                faults.put(job, source.onSource(job.seen().name(), server -> {
                    point.awaitOn(server);
                    switch (purpose) {
                        case CHECK -> job.read().runCheck(server.connection());
                        case FILLING -> job.read().runFilling(server.connection());
                    }
                    return Optional.empty();
                }));
            } catch (TableUnavailable e) {
                faults.put(job, Optional.of(e));
            } catch (IllegalArgumentException ofAnotherShape) {
                faults.put(job, Optional.of(TableUnavailable.unsupported("a row does not fit its columns")));
            }
            deadline = deadline == null ? Instant.now().plus(LONGEST_ERRAND) : deadline;
            if (Instant.now().isAfter(deadline)) {
                break;
            }
        }
        return faults;
    }

    private void take(Map<Job, Optional<TableUnavailable>> faults, Purpose purpose)
            throws SQLException, InterruptedException {
        away = false;
        // The samples see changes as they go out.
        if (faults.keySet().stream()
                .anyMatch(job ->
                        requireNonNull(job.seen().table().generation()).chain.pendingBytes() > 0)) {
            outbox.send();
        }
        faults.forEach((job, fault) -> {
            TrackedTable table = job.seen().table();
            if (!job.seen().stillHolds()
                    || !requireNonNull(table.generation()).sample.equals(job.sample())) {
                return;
            }
            // Rows that a copy or a cascade is about to replace may differ. Where rows cannot be read, the catalog
            // shows why.
            boolean comparable = fault.isEmpty()
                    && !table.wantsCopy()
                    && !outbox.lookups().unsettled().containsKey(table.name());
            if (fault.filter(one -> one.reason() == TableUnavailable.Reason.BUSY)
                    .isPresent()) {
                tryLater(job);
            } else if (purpose == Purpose.FILLING) {
                job.sample().endFilling(comparable ? job.read() : null);
            } else {
                job.sample()
                        .endCheck(comparable ? job.read() : null)
                        .ifPresent(difference -> tables.differsFromSource(table, difference));
                outbox.changed();
            }
        });
    }

    private void tryLater(Job job) {
        lockedUntil.put(job.seen().table(), Instant.now().plus(PAUSE_WHEN_LOCKED));
    }
}
