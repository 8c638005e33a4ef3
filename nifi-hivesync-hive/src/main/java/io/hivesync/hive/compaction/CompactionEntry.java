package io.hivesync.hive.compaction;

import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * A row of SHOW COMPACTIONS.
 *
 * @param order greater for a later request
 * @param error empty before Hive 4, which is the first to show it
 */
record CompactionEntry(TablePartition place, long order, String state, String error) {
    static final String WAITING = "initiated";
    static final String UNCLEANED = "ready for cleaning";

    private static final Set<String> TYPES = Set.of("MINOR", "MAJOR");
    private static final int ERROR_COLUMN = 12;

    static List<CompactionEntry> list(HiveSession hive) throws StoreException {
        // Hive 2 shows no id, so its start time gives the order. Old releases send their header as a row.
        int first = hive.dialect().major() > 2 ? 1 : 0;
        return hive.query("SHOW COMPACTIONS").stream()
                .map(row -> row.stream()
                        .map(cell -> cell.strip().replaceFirst("^---$", ""))
                        .toList())
                .filter(row -> row.size() > first + 6 && TYPES.contains(row.get(first + 3)))
                .map(row -> new CompactionEntry(
                        new TablePartition(new HiveName(row.get(first), row.get(first + 1)), row.get(first + 2)),
                        number(row.get(first == 1 ? 0 : 6)),
                        row.get(first + 4).toLowerCase(Locale.ROOT),
                        row.size() > ERROR_COLUMN ? row.get(ERROR_COLUMN) : ""))
                .toList();
    }

    private static long number(String text) {
        return text.matches("\\d+") ? Long.parseLong(text) : 0;
    }

    boolean isOutstanding() {
        return state.equals(WAITING) || state.equals("working");
    }

    boolean isUnfinished() {
        return isOutstanding() || state.equals(UNCLEANED);
    }

    boolean hasFailed() {
        // Hive 4 also refuses where it finds nothing to do.
        return state.equals("failed")
                || (state.equals("refused") && !error.contains("None of the compaction thresholds"));
    }
}
