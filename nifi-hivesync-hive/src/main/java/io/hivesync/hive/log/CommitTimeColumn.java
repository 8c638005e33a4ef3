package io.hivesync.hive.log;

import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.store.LogRow;
import io.hivesync.store.StoreException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The partition columns that commit time fills, in UTC. */
enum CommitTimeColumn {
    DT("uuuu-MM-dd", Duration.ofDays(1)),
    HR("HH", Duration.ofHours(1));

    static final List<CommitTimeColumn> ALL = List.of(values());

    private final DateTimeFormatter format;
    private final Duration period;

    CommitTimeColumn(String pattern, Duration period) {
        this.format = DateTimeFormatter.ofPattern(pattern, Locale.ROOT).withZone(ZoneOffset.UTC);
        this.period = period;
    }

    String hiveName() {
        return name().toLowerCase(Locale.ROOT);
    }

    static List<String> namesOf(List<CommitTimeColumn> columns) {
        return columns.stream().map(CommitTimeColumn::hiveName).toList();
    }

    Duration period() {
        return period;
    }

    String textOf(Instant time) {
        return format.format(time);
    }

    /** Returns the time's text as the table's column of this name holds it. */
    String valueIn(UserTable table, Instant time) throws StoreException {
        return table.fit(table.column(hiveName()), Value.of(textOf(time))).text();
    }

    /** Splits rows into runs, in their order, each with at most this many distinct hours of commit time. */
    static List<List<LogRow>> byHours(List<LogRow> rows, int most) {
        List<List<LogRow>> runs = new ArrayList<>();
        Set<Instant> hours = new HashSet<>();
        Duration hour = HR.period();
        int start = 0;
        for (int i = 0; i < rows.size(); i++) {
            if (hours.add(rows.get(i).startOf(hour)) && hours.size() > most) {
                runs.add(rows.subList(start, i));
                start = i;
                hours.retainAll(Set.of(rows.get(i).startOf(hour)));
            }
        }
        runs.add(rows.subList(start, rows.size()));
        return runs;
    }
}
