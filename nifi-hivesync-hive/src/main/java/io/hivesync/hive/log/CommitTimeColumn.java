package io.hivesync.hive.log;

import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.store.LogPeriod;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;

/** The partition columns that commit time fills. */
enum CommitTimeColumn {
    DT("uuuu-MM-dd", ChronoUnit.DAYS),
    HR("HH", ChronoUnit.HOURS);

    static final List<CommitTimeColumn> ALL = List.of(values());

    private final DateTimeFormatter format;
    private final ChronoUnit unit;

    CommitTimeColumn(String pattern, ChronoUnit unit) {
        this.format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT);
        this.unit = unit;
    }

    String hiveName() {
        return name().toLowerCase(Locale.ROOT);
    }

    static List<String> namesOf(List<CommitTimeColumn> columns) {
        return columns.stream().map(CommitTimeColumn::hiveName).toList();
    }

    LogPeriod periodIn(ZoneId zone) {
        return new LogPeriod(unit, zone);
    }

    String textOf(ZonedDateTime time) {
        return format.format(time);
    }

    /** Returns the time's text as the table's column of this name holds it. */
    String valueIn(UserTable table, ZonedDateTime time) throws StoreException {
        return table.fit(table.column(hiveName()), Value.of(textOf(time))).text();
    }
}
