package io.hivesync.store;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/** The commit time that one partition of a log holds: an hour or a day by the clock of a zone. An hour that the clock shows twice is one period. */
public record LogPeriod(ChronoUnit unit, ZoneId zone) {
    public static final LogPeriod UTC_HOUR = new LogPeriod(ChronoUnit.HOURS, ZoneOffset.UTC);

    public Instant startOf(LogRow row) {
        return localStartOf(Instant.ofEpochMilli(row.entry().time()))
                .atZone(zone)
                .toInstant();
    }

    public Instant endOf(Instant start) {
        return localStartOf(start).plus(1, unit).atZone(zone).toInstant();
    }

    private LocalDateTime localStartOf(Instant time) {
        return LocalDateTime.ofInstant(time, zone).truncatedTo(unit);
    }
}
