package io.hivesync.hive.log;

import io.hivesync.store.LogRow;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Cuts the rows of a round into writes. */
final class LogRows {
    private LogRows() {}

    /** Runs of rows, in their order, each with at most this many hours of commit time. */
    static List<List<LogRow>> byHours(List<LogRow> rows, int most) {
        List<List<LogRow>> runs = new ArrayList<>();
        Set<Instant> hours = new HashSet<>();
        Duration hour = CommitTimeColumn.HR.period();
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
