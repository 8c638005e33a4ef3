package io.hivesync.mysql.capture.copy;

import com.google.common.collect.Maps;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.WeakHashMap;
import java.util.function.Predicate;

/** Runs one kind of check on the tables that need it, one background read at a time. A locked table waits its turn. */
final class CheckQueue {
    private static final Duration PAUSE_WHEN_LOCKED = Duration.ofSeconds(5);

    /**
     * The check of one table.
     *
     * @param outcome takes the read's result, or nothing after a permanent fault. It is not called if DDL came between.
     */
    record Check<T>(CopySource.Read<T> read, BackgroundReads.Action<Optional<T>> outcome) {}

    interface Planner<T> {
        Check<T> plan(TrackedTable table) throws SQLException;
    }

    private final CopySource source;
    private final BackgroundReads reads;
    private final TrackedTables tables;
    private final Clock clock;
    private final Map<TrackedTable, Alarm> locked = new WeakHashMap<>();
    private boolean running;

    CheckQueue(CopySource source, BackgroundReads reads, TrackedTables tables, Clock clock) {
        this.source = source;
        this.reads = reads;
        this.tables = tables;
        this.clock = clock;
    }

    <T> void start(Predicate<TrackedTable> wanted, Planner<T> planner) throws SQLException {
        if (running || !reads.hasRoom()) {
            return;
        }
        Map<TableRevision, Check<T>> checks = new LinkedHashMap<>();
        for (TrackedTable table : tables.all()) {
            if (checks.size() < TableReads.MOST_TABLES && wanted.test(table) && !isLocked(table)) {
                checks.put(new TableRevision(table), planner.plan(table));
            }
        }
        running = !checks.isEmpty();
        if (running) {
            reads.start(
                    () -> TableReads.run(source, Maps.transformValues(checks, Check::read), clock),
                    results -> finish(checks, results),
                    noConnection -> {
                        running = false;
                        checks.keySet().forEach(this::pause);
                    });
        }
    }

    private <T> void finish(Map<TableRevision, Check<T>> checks, TableReads<T> results)
            throws SQLException, IOException, InterruptedException, TableUnavailable {
        running = false;
        for (Map.Entry<TableRevision, Check<T>> check : checks.entrySet()) {
            T value = results.values().get(check.getKey());
            TableUnavailable fault = results.faults().get(check.getKey());
            if (fault != null && fault.isRetryable()) {
                pause(check.getKey());
            } else if ((value != null || fault != null) && check.getKey().isCurrent()) {
                check.getValue().outcome().take(Optional.ofNullable(value));
            }
        }
    }

    private boolean isLocked(TrackedTable table) {
        Alarm retry = locked.get(table);
        return retry != null && !retry.isDue();
    }

    private void pause(TableRevision table) {
        locked.put(table.table(), new Alarm(clock).set(PAUSE_WHEN_LOCKED));
    }
}
