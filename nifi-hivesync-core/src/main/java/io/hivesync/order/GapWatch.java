package io.hivesync.order;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Operation;
import io.hivesync.model.Phase;
import io.hivesync.model.TableId;
import io.hivesync.store.NameHistory;
import io.hivesync.store.Progress;
import io.hivesync.store.StoreException;
import io.hivesync.util.Backoff;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Asks for a new copy of a table whose watermark has waited too long for a missing batch. A batch that the sink refuses
 * leaves a gap too, and the same rows would leave one in each new copy. So the wait grows with each copy, and after a
 * refused copy the next waits for a sign that the cause is cured.
 */
final class GapWatch {
    private static final Duration LONGEST_WAIT = Duration.ofDays(1);

    private final Duration patience;
    private final RepairRequests repairs;
    // Gaps are kept by source table, since a copy may begin a new generation.
    private final Map<NameHistory.Name, Gap> gaps = new HashMap<>();

    private record Watermark(TableId generation, long number) {}

    /** What the sink has refused. That decides which later batch counts as a sign of a cure. */
    private enum Refusal {
        /** It refused a batch with no rows, and so the whole table. */
        TABLE,
        /** It refused changes from the binlog, as when it may not write the table. */
        CHANGES,
        /** It refused copied rows. One of them may be the cause, which no insert can cure. */
        COPY;

        static Refusal of(List<Change> changes) {
            return changes.isEmpty() ? TABLE : changes.stream().anyMatch(Refusal::isCopied) ? COPY : CHANGES;
        }

        boolean mayBeCuredBy(List<Change> taken) {
            return switch (this) {
                case TABLE -> true;
                case CHANGES -> !taken.stream().allMatch(Refusal::isCopied);
                case COPY -> taken.stream().anyMatch(change -> change.operation() != Operation.INSERT);
            };
        }

        private static boolean isCopied(Change change) {
            return change.sequence().belongsToCopy();
        }
    }

    private static final class Gap {
        private final Backoff copies;
        private @Nullable Watermark stuckAt;
        private Instant since = Instant.MIN;
        private @Nullable Instant asked;
        private @Nullable Refusal refusal;

        Gap(Duration patience) {
            copies = new Backoff(patience, LONGEST_WAIT);
        }

        boolean awaitsCure(Instant now) {
            return refusal != null && asked != null && now.isBefore(asked.plus(LONGEST_WAIT));
        }
    }

    GapWatch(Duration patience, RepairRequests repairs) {
        this.patience = patience;
        this.repairs = repairs;
    }

    /** Notes how a round ended for one generation's batches. Call it before {@link #observe}. */
    void note(List<Batch> batches, @Nullable StoreException failure) {
        Batch last = batches.get(batches.size() - 1);
        Gap gap = gaps.get(
                new NameHistory.Name(last.table().source(), last.naming().route()));
        if (gap == null || gap.asked == null) {
            return;
        }
        List<Change> changes =
                batches.stream().flatMap(batch -> batch.changes().stream()).toList();
        if (failure != null && failure.isPermanent()) {
            gap.refusal = Refusal.of(changes);
        } else if (failure == null && gap.refusal != null && gap.refusal.mayBeCuredBy(changes)) {
            gap.refusal = null;
        }
    }

    void observe(Progress progress, Instant now) throws StoreException {
        var subject = new NameHistory.Name(
                progress.table().source(), progress.naming().route());
        if (!progress.hasGap()) {
            if (progress.watermark().phase() != Phase.COPYING) {
                gaps.remove(subject);
            } else {
                Optional.ofNullable(gaps.get(subject)).ifPresent(gap -> gap.stuckAt = null);
            }
            return;
        }
        Gap gap = gaps.computeIfAbsent(subject, any -> new Gap(patience));
        Watermark watermark =
                new Watermark(progress.table(), progress.watermark().number());
        if (!watermark.equals(gap.stuckAt)) {
            gap.stuckAt = watermark;
            gap.since = now;
        } else if (!now.isBefore(gap.since.plus(patience)) && !gap.copies.isWaiting(now) && !gap.awaitsCure(now)) {
            long missing = progress.newestMissing();
            repairs.request(progress, missing, "its batch " + missing + " never arrived");
            gap.copies.failed(now);
            gap.asked = now;
            gap.refusal = null;
        }
    }
}
