package io.hivesync.mysql.capture.copy;

import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.mysql.schema.ShapeComparison;
import io.hivesync.mysql.schema.SourceTable;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Compares each shape that comes from DDL with the catalog, once the reader has come to where the catalog was read. So a
 * statement that was misread costs a copy, and leaves no wrong mirror.
 */
public final class ShapeChecks {
    private static final Duration PAUSE = Duration.ofMillis(100);
    private static final Duration PAUSE_WHEN_LOCKED = Duration.ofSeconds(5);

    private final CopySource source;
    private final BackgroundReads errands;
    private final TrackedTables tables;
    private final Outbox outbox;

    private final Map<TrackedTable, Instant> lockedUntil = new WeakHashMap<>();
    private boolean away;
    private long nextLook = System.nanoTime();

    ShapeChecks(CopySource source, BackgroundReads errands, TrackedTables tables, Outbox outbox) {
        this.source = source;
        this.errands = errands;
        this.tables = tables;
        this.outbox = outbox;
    }

    void advance() {
        if (away || !errands.hasRoom() || System.nanoTime() - nextLook < 0) {
            return;
        }
        nextLook = System.nanoTime() + PAUSE.toNanos();
        Instant now = Instant.now();
        List<TableRevision> some = tables.all().stream()
                .filter(table -> table.has(CaptureState.Flag.UNCONFIRMED)
                        && !SampleChecks.awaitsCheck(table)
                        && now.isAfter(lockedUntil.getOrDefault(table, Instant.MIN)))
                .limit(TableReads.MOST_TABLES)
                .map(TableRevision::new)
                .toList();
        if (!some.isEmpty()) {
            away = true;
            errands.send(() -> TableReads.of(source, some), this::take, noConnection -> {
                away = false;
                some.forEach(this::tryLater);
            });
        }
    }

    private void take(TableReads survey) {
        away = false;
        survey.described().forEach((seen, now) -> {
            if (seen.stillHolds() && !SampleChecks.awaitsCheck(seen.table())) {
                compare(seen.table(), now.table());
            }
        });
        survey.faults().forEach((seen, fault) -> {
            if (fault.reason() == TableUnavailable.Reason.BUSY) {
                tryLater(seen);
            } else if (seen.stillHolds()) {
                // Its copy finds the same fault, and reports it.
                seen.table().loseTrack();
            }
        });
        outbox.changed();
    }

    private void tryLater(TableRevision seen) {
        lockedUntil.put(seen.table(), Instant.now().plus(PAUSE_WHEN_LOCKED));
    }

    private void compare(TrackedTable table, SourceTable described) {
        SourceTable known = requireNonNull(table.shape());
        if (tables.agreesWithCatalog(table, described)) {
            table.confirm(new ShapeComparison(known, described).merged());
            boolean news = (known.storesAsLogged() && !described.storesAsLogged())
                    || described.unreliableColumns().size()
                            > known.unreliableColumns().size();
            if (news && table.generation() != null && !outbox.journal().isOn()) {
                tables.copyAgain(table.name(), "it holds other values than the binlog gave");
            }
        }
    }
}
