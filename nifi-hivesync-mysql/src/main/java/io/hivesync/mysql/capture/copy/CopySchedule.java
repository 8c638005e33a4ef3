package io.hivesync.mysql.capture.copy;

import com.google.common.collect.Comparators;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.EventSettings;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides which table's turn it is: in rotation, one errand at a time, after a pause for one that failed or was just copied. */
final class CopySchedule {
    private static final Duration RETRY = Duration.ofSeconds(5);
    private static final Duration REMINDER = Duration.ofMinutes(4);
    private static final Duration SILENT_WAIT = Duration.ofSeconds(30);

    // A table that keeps needing copies, or keeps failing a long read, takes at most a fifth of the time.
    private static final int REST_PER_COPY = 4;

    private final CaptureSettings settings;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final CaptureHost host;
    private final Map<TrackedTable, Turn> turns = new WeakHashMap<>();
    private final CopyPoint opening;

    private static final class Turn {
        private boolean away;
        private Instant notBefore = Instant.MIN;
        private Instant lastSent = Instant.MIN;
        private Instant began = Instant.now();
        private Instant reported = Instant.MIN;
        private @Nullable Instant waitingSince;
        private @Nullable CopyPoint point;
        private int pointRevision;
    }

    CopySchedule(CaptureSettings settings, TrackedTables tables, Outbox outbox, CaptureHost host) {
        this.settings = settings;
        this.tables = tables;
        this.outbox = outbox;
        this.host = host;
        this.opening = new CopyPoint(outbox.position());
    }

    /** Picks the tables that have waited longest. They are away until {@link #back}. */
    List<TableRevision> send(Predicate<TrackedTable> wanted, int most) {
        Instant now = Instant.now();
        List<TrackedTable> next = tables.all().stream()
                .filter(wanted)
                .filter(table -> !turn(table).away && !now.isBefore(turn(table).notBefore))
                .collect(Comparators.least(most, Comparator.comparing(table -> turn(table).lastSent)));
        next.forEach(this::send);
        return next.stream().map(TableRevision::new).toList();
    }

    void send(TrackedTable table) {
        Turn turn = turn(table);
        turn.away = true;
        turn.lastSent = Instant.now();
    }

    void back(TrackedTable table) {
        turn(table).away = false;
    }

    long count(Predicate<TrackedTable> wanted, int most) {
        return tables.all().stream().filter(wanted).limit(most).count();
    }

    /** What a read of the table must see: the beginning of its copy, and the last statement that touched it. */
    CopyPoint pointOf(TrackedTable table) {
        Turn turn = turn(table);
        if (turn.pointRevision != table.revision()) {
            turn.point = new CopyPoint(outbox.position());
            turn.pointRevision = table.revision();
        }
        return turn.point == null ? opening : turn.point;
    }

    /** Has the table's next reads see all that the reader has passed. */
    void renewPoint(TrackedTable table) {
        turn(table).point = new CopyPoint(outbox.position());
    }

    /** Whether an errand that left before this moment is still away. */
    boolean isAwaySince(TrackedTable table, Instant moment) {
        return turn(table).away && !turn(table).lastSent.isAfter(moment);
    }

    /** A first copy is always allowed, and so is going on with one that was interrupted. */
    void requireAllowed(TrackedTable table, long bytes) throws TableUnavailable {
        TrackedTable.Life life = table.generation();
        if (table.has(CaptureState.Flag.COPY_ALLOWED)
                || (life == null ? settings.copiesExistingRows() : life.chain.isCopying())) {
            return;
        }
        if (!settings.events().map(EventSettings::copyAgain).orElse(true)) {
            throw new TableUnavailable(
                    TableUnavailable.Reason.REFUSED,
                    "it has changed in a way that no event can tell of, such as by a cascade, by DDL that could not be read, or"
                            + " by a statement-format write. Set Copy Again As Inserts to have its rows sent again, and remove"
                            + " those that have gone.");
        }
        if (bytes > settings.copies().automaticBytes()) {
            throw new TableUnavailable(
                    TableUnavailable.Reason.REFUSED,
                    "it must be copied again, and it is larger than Automatic Copy Limit. Name it in Copy Again, or raise that limit.");
        }
    }

    void retryLater(TrackedTable table) {
        turn(table).notBefore = Instant.now().plus(RETRY);
    }

    void began(TrackedTable table, CopyPoint point) {
        Turn turn = turn(table);
        turn.began = Instant.now();
        turn.point = point;
        turn.pointRevision = table.revision();
        host.info("Copying " + table.name() + ".");
    }

    void succeeded(TrackedTable table) {
        turn(table).waitingSince = null;
        table.setProblem("");
    }

    void ended(TrackedTable table) {
        Turn turn = turn(table);
        turn.notBefore = restAfter(turn.began);
        host.info("Copied " + table.name() + ".");
    }

    /** Follows a long read that has failed. */
    void rest(TrackedTable table) {
        Turn turn = turn(table);
        turn.notBefore = Comparators.max(turn.notBefore, restAfter(turn.lastSent));
    }

    /** Until when a table rests after a read that began then and has just ended. */
    static Instant restAfter(Instant start) {
        Instant now = Instant.now();
        return now.plus(Duration.between(start, now).multipliedBy(REST_PER_COPY));
    }

    void failed(TrackedTable table, TableUnavailable fault) {
        retryLater(table);
        switch (fault.reason()) {
            case BUSY -> waits(table, fault);
            case REFUSED -> refused(table, fault);
            case MISSING -> {}
        }
    }

    private void waits(TrackedTable table, TableUnavailable fault) {
        Turn turn = turn(table);
        Instant now = Instant.now();
        if (turn.waitingSince == null) {
            turn.waitingSince = now;
        } else if (now.isAfter(turn.waitingSince.plus(SILENT_WAIT)) && now.isAfter(turn.reported.plus(REMINDER))) {
            host.warn(
                    "The copy of " + table.name() + " is waiting: " + fault.getMessage() + " The other tables go on.");
            turn.reported = now;
        }
    }

    private void refused(TrackedTable table, TableUnavailable fault) {
        Turn turn = turn(table);
        Instant now = Instant.now();

        String problem = "Table " + table.name() + " is out of step: " + fault.getMessage();
        if (!problem.equals(table.problem()) || now.isAfter(turn.reported.plus(REMINDER))) {
            host.error(problem + " It is tried again by itself. The other tables are at "
                    + outbox.position().file() + " and go on.");
            turn.reported = now;
            table.setProblem(problem);
            outbox.changed();
        }
    }

    private Turn turn(TrackedTable table) {
        return turns.computeIfAbsent(table, any -> new Turn());
    }
}
