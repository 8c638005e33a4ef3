package io.hivesync.hive.log;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.hive.jdbc.WriteTurns;
import io.hivesync.model.LogEntry;
import io.hivesync.store.LogRow;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Appends rows to a log by HiveQL. Each statement leaves out those that the log has. */
final class SqlAppend {
    // This stays below any site's limit on the partitions of one statement.
    private static final int HOURS_PER_STATEMENT = 48;

    private final HiveSession hive;
    private final WriteFence fence;
    private final WriteTurns turns;
    private final int longestLiteral;
    private final ZoneId serverZone;

    SqlAppend(HiveSession hive, WriteFence fence, WriteTurns turns) throws StoreException {
        this.fence = fence;
        this.turns = turns;
        this.hive = hive;
        this.longestLiteral = hive.longestLiteral();
        this.serverZone = ParquetFiles.serverZone(hive);
    }

    boolean holdsAll(LogTable log, List<LogRow> rows) throws StoreException {
        for (PackedChanges changes : packed(log, rows)) {
            for (RowSource source : changes.sources()) {
                if (!hive.query(source, "SELECT 1" + changes.missing(source.subquery()) + " LIMIT 1")
                        .isEmpty()) {
                    return false;
                }
            }
        }
        return true;
    }

    void append(LogTable log, List<LogRow> rows) throws StoreException {
        if (log.isOwnAcid()) {
            write(log, rows);
        } else {
            // Two INSERTs at once would each find the rows missing.
            turns.run(log.name(), () -> write(log, rows));
        }
    }

    private void write(LogTable log, List<LogRow> rows) throws StoreException {
        List<PackedChanges> packed = packed(log, rows);
        fence.run(log.name(), log.isOwnAcid(), fenced -> {
            for (PackedChanges changes : packed) {
                for (RowSource source : changes.sources()) {
                    String subquery = fenced.apply(source.subquery());
                    hive.write(
                            source,
                            log.isOwnAcid() ? changes.merge(subquery) : changes.insert(subquery),
                            settings(log, rows));
                }
            }
        });
    }

    private Map<String, String> settings(LogTable log, List<LogRow> rows) throws StoreException {
        Map<String, String> settings = new HashMap<>(log.table().writeSettings());
        settings.putAll(SessionSettings.IMPATIENT);

        // Hive expects few rows in a range of keys, and would load all those of a copy into memory.
        if (rows.stream().anyMatch(row -> row.entry().kind() == LogEntry.Kind.COPY)) {
            settings.put("hive.auto.convert.join", "false");
        }
        if (log.isParquet() && !log.existing()) {
            settings.putAll(ParquetFiles.settings(writesPlainTimes(log)));
        }
        return settings;
    }

    private boolean writesPlainTimes(LogTable log) throws StoreException {
        return !log.existing() && ParquetFiles.writesPlainTimes(hive, serverZone);
    }

    /** Packs all rows first, so that every value is checked before the first statement runs. */
    private List<PackedChanges> packed(LogTable log, List<LogRow> rows) throws StoreException {
        boolean moved = log.isParquet() && !serverZone.equals(ZoneOffset.UTC) && !writesPlainTimes(log);
        Dialect times = moved ? new Dialect(2, serverZone, false) : hive.dialect();
        LogValues values = new LogValues(log, rows, times::holds);
        List<PackedChanges> packed = new ArrayList<>();
        for (List<LogRow> some : log.byHours(rows, HOURS_PER_STATEMENT)) {
            PackedChanges changes = new PackedChanges(log, values, longestLiteral);
            for (LogRow row : some) {
                changes.add(row);
            }
            packed.add(changes);
        }
        return packed;
    }
}
