package io.hivesync.iceberg.upkeep;

import io.hivesync.model.Phase;
import io.hivesync.store.MergePlan;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.iceberg.ManageSnapshots;
import org.apache.iceberg.Table;

/** Tags a mirror's state at the end of each day. All of a capture's tables have that day's last cut under the same name. */
public record DayTags(ZoneId zone, Duration retention) {
    private static final String DAY = "hivesync.day";
    private static final Pattern NAME = Pattern.compile("day_\\d{4}_\\d\\d_\\d\\d");

    /** Returns a name such as {@code day_2024_12_31}. */
    public static String nameOf(LocalDate day) {
        return "day_" + day.toString().replace('-', '_');
    }

    /** Returns whether a commit that reaches so far begins a new day for the table. */
    public boolean areDue(Table table, MergePlan.Reach reach) {
        return !retention.isZero()
                && reach.watermark().phase() == Phase.STREAMING
                && reach.watermark().sourceTime() > 0
                && dayOf(table)
                        .map(dayAt(reach.watermark().sourceTime())::isAfter)
                        .orElse(true);
    }

    private static Optional<LocalDate> dayOf(Table table) {
        return Optional.ofNullable(table.properties().get(DAY)).map(LocalDate::parse);
    }

    private LocalDate dayAt(long millis) {
        return LocalDate.ofInstant(Instant.ofEpochMilli(millis), zone);
    }

    /** Comes before the commit's rows. A day that ends between two cuts of one commit gets no tag, since no snapshot has its end. */
    public void mark(Table draft, MergePlan.Reach reach) {
        LocalDate first = dayAt(reach.firstTime());
        LocalDate oldest = first.minusDays(retention.toDays() + 1);
        List<String> names = dayOf(draft).filter(first::isAfter).stream()
                .flatMap(day -> (day.isAfter(oldest) ? day : oldest).datesUntil(first))
                .map(DayTags::nameOf)
                .filter(name -> !draft.refs().containsKey(name))
                .toList();
        if (!names.isEmpty()) {
            // A tag's age counts from its snapshot, and that of an idle table is old.
            draft.newFastAppend().commit();
            long snapshot = draft.currentSnapshot().snapshotId();
            ManageSnapshots tags = draft.manageSnapshots();
            names.forEach(name -> tags.createTag(name, snapshot).setMaxRefAgeMs(name, retention.toMillis()));
            tags.commit();
        }
        draft.updateProperties()
                .set(DAY, dayAt(reach.watermark().sourceTime()).toString())
                .commit();
    }

    /** Removes all tags of days, and no other. */
    static void removeAll(Table draft) {
        ManageSnapshots tags = draft.manageSnapshots();
        draft.refs().forEach((name, ref) -> {
            if (ref.isTag() && NAME.matcher(name).matches()) {
                tags.removeTag(name);
            }
        });
        tags.commit();
    }

    /** A table that has stood still for a new copy has not had the ends of the days since. */
    public static void forget(Table draft) {
        draft.updateProperties().remove(DAY).commit();
    }
}
