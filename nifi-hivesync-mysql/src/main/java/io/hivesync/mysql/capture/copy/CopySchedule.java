package io.hivesync.mysql.capture.copy;

import com.google.common.collect.Comparators;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.state.EventSettings;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopyPoint;
import io.hivesync.util.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Decides which table is read next. Tables take turns, one read each, and rest after a failure or a finished copy. */
final class CopySchedule {
    private static final Duration RETRY = Duration.ofSeconds(5);
    private static final Duration REMINDER = Duration.ofMinutes(4);
    private static final Duration SILENT_WAIT = Duration.ofSeconds(30);
    // A table that keeps needing copies, or keeps failing a long read, takes at most a fifth of the time.
    private static final int REST_PER_COPY = 4;

    private static final class Turn {
        private boolean reading;
        private Instant notBefore = Instant.MIN;
        private Instant lastRead = Instant.MIN;
        private @Nullable Instant began;
        private Instant reported = Instant.MIN;
        private @Nullable Instant waitingSince;
        private @Nullable CopyPoint point;
        private int pointRevision;
    }

    private final CaptureSettings settings;
    private final TrackedTables tables;
    private final Supplier<Position> position;
    private final Runnable stateChanged;
    private final CaptureHost host;
    private final Clock clock;
    private final Map<TrackedTable, Turn> turns = new WeakHashMap<>();
    private final CopyPoint opening;
    private final Instant opened;

    CopySchedule(
            CaptureSettings settings,
            TrackedTables tables,
            Supplier<Position> position,
            Runnable stateChanged,
            CaptureHost host) {
        this.settings = settings;
        this.tables = tables;
        this.position = position;
        this.stateChanged = stateChanged;
        this.host = host;
        this.clock = host.clock();
        this.opening = new CopyPoint(position.get());
        this.opened = clock.now();
    }

    /** Picks the tables that have waited longest. None is picked again until {@link #readEnded}. */
    List<TableRevision> pick(Predicate<TrackedTable> wanted, int most) {
        Instant now = clock.now();
        List<TrackedTable> next = tables.all().stream()
                .filter(wanted)
                .filter(table -> !turn(table).reading && !now.isBefore(turn(table).notBefore))
                .collect(Comparators.least(most, Comparator.comparing(table -> turn(table).lastRead)));
        next.forEach(this::readStarted);
        return next.stream().map(TableRevision::new).toList();
    }

    void readStarted(TrackedTable table) {
        turn(table).reading = true;
        turn(table).lastRead = clock.now();
    }

    void readEnded(TrackedTable table) {
        turn(table).reading = false;
    }

    /** Returns what a read of the table must see: the start of its copy, and the last statement that touched it. */
    CopyPoint pointOf(TrackedTable table) {
        Turn turn = turn(table);
        if (turn.pointRevision != table.revision()) {
            renewPoint(table);
            turn.pointRevision = table.revision();
        }
        return turn.point == null ? opening : turn.point;
    }

    /** Makes the table's next reads wait until they can see all that the binlog reader has passed. */
    void renewPoint(TrackedTable table) {
        turn(table).point = new CopyPoint(position.get());
    }

    /** Tells whether a read that started before this moment is still running. */
    boolean isReadingSince(TrackedTable table, Instant moment) {
        return turn(table).reading && !turn(table).lastRead.isAfter(moment);
    }

    /** Refuses a further copy that the settings forbid. A first copy is always allowed, and so is resuming one. */
    void requireAllowed(TrackedTable table, long bytes) throws TableUnavailable {
        if (table.has(Flag.COPY_ALLOWED)
                || (table.generation() == null ? settings.copiesExistingRows() : table.isCopying())) {
            return;
        }
        if (!settings.events().map(EventSettings::copyAgain).orElse(true)) {
            throw TableUnavailable.refused("it has changed in a way that no event can tell of, such as by a cascade,"
                    + " by DDL that could not be read, or by a statement-format write. Set Copy Again As Inserts to"
                    + " have its rows sent again, and remove those that have gone.");
        }
        if (bytes > settings.copies().automaticBytes()) {
            throw TableUnavailable.refused(
                    "it must be copied again, and it is larger than Automatic Copy Limit. Name it"
                            + " in Copy Again, or raise that limit.");
        }
    }

    void retryLater(TrackedTable table) {
        turn(table).notBefore = clock.now().plus(RETRY);
    }

    void began(TrackedTable table, CopyPoint point) {
        Turn turn = turn(table);
        turn.began = clock.now();
        turn.point = point;
        turn.pointRevision = table.revision();
        host.info("Copying " + table.name() + ".");
    }

    void succeeded(TrackedTable table) {
        turn(table).waitingSince = null;
        table.setProblem("");
    }

    void ended(TrackedTable table) {
        turn(table).notBefore = restAfter(Objects.requireNonNullElse(turn(table).began, opened), clock.now());
        host.info("Copied " + table.name() + ".");
    }

    /** Lets a table rest in proportion to a long read that has just failed. */
    void rest(TrackedTable table) {
        Turn turn = turn(table);
        turn.notBefore = Comparators.max(turn.notBefore, restAfter(turn.lastRead, clock.now()));
    }

    /** Returns until when a table rests after a read that took this time. */
    static Instant restAfter(Instant start, Instant end) {
        return end.plus(Duration.between(start, end).multipliedBy(REST_PER_COPY));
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
        Instant now = clock.now();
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
        Instant now = clock.now();
        String problem = "Table " + table.name() + " is out of step: " + fault.getMessage();
        if (!problem.equals(table.problem()) || now.isAfter(turn.reported.plus(REMINDER))) {
            host.error(problem + " It is tried again by itself. The other tables are at "
                    + position.get().file() + " and go on.");
            turn.reported = now;
            table.setProblem(problem);
            stateChanged.run();
        }
    }

    private Turn turn(TrackedTable table) {
        return turns.computeIfAbsent(table, any -> new Turn());
    }
}
