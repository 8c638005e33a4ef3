package io.hivesync.mysql.capture.copy;

import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopySource;
import io.hivesync.util.Alarm;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** The results of one short query on each of several tables, all made over one connection. */
record TableReads<T>(Map<TableRevision, T> values, Map<TableRevision, TableUnavailable> faults) {
    static final int MOST_TABLES = 50;
    private static final Duration LONGEST = Duration.ofSeconds(1);

    static CopySource.Read<SourceCatalog.Description> describing(TableName table) {
        return server -> new SourceCatalog(server).describe(table);
    }

    /** Runs the reads in order. If the first are slow it leaves out the rest, which the caller asks for again. */
    static <T> TableReads<T> run(CopySource source, Map<TableRevision, CopySource.Read<T>> reads, Clock clock)
            throws IOException, TableUnavailable, InterruptedException {
        TableReads<T> results = new TableReads<>(new LinkedHashMap<>(), new LinkedHashMap<>());
        return source.onSource(reads.keySet().iterator().next().name(), server -> {
            Alarm deadline = null;
            for (Map.Entry<TableRevision, CopySource.Read<T>> read : reads.entrySet()) {
                boolean goesOn = results.add(server, read.getKey(), read.getValue());
                // The time counts from the end of the first read, which may have waited for the source to commit.
                deadline = deadline == null ? new Alarm(clock).set(LONGEST) : deadline;
                if (!goesOn || deadline.isDue()) {
                    break;
                }
            }
            return results;
        });
    }

    private boolean add(SourceServer server, TableRevision table, CopySource.Read<T> read)
            throws SQLException, IOException, InterruptedException {
        try {
            values.put(table, read.from(server));
            return true;
        } catch (TableUnavailable e) {
            faults.put(table, e);
            return !e.isRetryable();
        } catch (SQLException e) {
            faults.put(table, TableUnavailable.of(e, table.name(), server));
            // The connection may be in the middle of a result.
            server.close();
            return false;
        }
    }
}
