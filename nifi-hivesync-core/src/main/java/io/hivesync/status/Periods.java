package io.hivesync.status;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;

/** The hours or the days of one zone. */
public record Periods(Unit unit, ZoneId zone) {
    public enum Unit {
        HOUR,
        DAY
    }

    public Instant startOf(Instant time) {
        ZonedDateTime local = time.atZone(zone);
        return (unit == Unit.HOUR
                        ? local.truncatedTo(ChronoUnit.HOURS)
                        : local.toLocalDate().atStartOfDay(zone))
                .toInstant();
    }

    /** Returns the end of the period that holds this time. */
    public Instant endOf(Instant time) {
        if (unit == Unit.DAY) {
            return time.atZone(zone)
                    .toLocalDate()
                    .plusDays(1)
                    .atStartOfDay(zone)
                    .toInstant();
        }
        return startOf(time).plus(1, ChronoUnit.HOURS);
    }
}
