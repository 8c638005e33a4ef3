package io.hivesync.mysql.capture.copy;

import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.copy.CopySource;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What the catalog says of some tables. */
public record TableReads(
        Map<TableRevision, SourceCatalog.Description> described, Map<TableRevision, TableUnavailable> faults) {
    public static final int MOST_TABLES = 50;

    // Less than the wait for one locked table.
    private static final Duration LONGEST = Duration.ofSeconds(1);

    /** Leaves out the last tables where the first have been slow. */
    public static TableReads of(CopySource source, List<TableRevision> tables)
            throws IOException, TableUnavailable, InterruptedException {
        TableReads survey = new TableReads(new LinkedHashMap<>(), new LinkedHashMap<>());
        return source.onSource(tables.get(0).name(), server -> {
            SourceCatalog catalog = new SourceCatalog(server);
            Instant deadline = Instant.now().plus(LONGEST);
            for (TableRevision table : tables) {
                try {
                    survey.described.put(table, catalog.describe(table.name()));
                } catch (TableUnavailable e) {
                    survey.faults.put(table, e);
                }
                if (Instant.now().isAfter(deadline)) {
                    break;
                }
            }
            return survey;
        });
    }
}
