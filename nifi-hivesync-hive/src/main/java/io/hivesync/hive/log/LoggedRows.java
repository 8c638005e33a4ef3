package io.hivesync.hive.log;

import io.hivesync.columns.LogHistory;
import io.hivesync.columns.PastColumns;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.LogId;
import io.hivesync.store.LogScope;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The present rows of one generation, as they follow from its change log.
 *
 * @param subquery has the columns of a mirror, and the rows' identities
 * @param columns one for each of the definition's
 */
public record LoggedRows(HiveName name, String subquery, List<TableColumn> columns, ZoneId zone) {
    /** Returns nothing unless the log with the usual suffix has all operations, and this as its source table's newest generation. */
    public static Optional<LoggedRows> of(
            HiveSession hive, SinkSettings settings, TableId generation, TableDefinition definition)
            throws StoreException {
        LogTable log = new OwnLogs(hive, settings, warning -> {})
                .find(LogId.of(LogScope.USUAL.idOf(generation)))
                .orElse(null);
        // A log that lacks an operation has no view.
        if (log == null || !hive.ddl().exists(log.nameOfCompanion(CurrentView.SUFFIX))) {
            return Optional.empty();
        }
        LogHistory.Generation newest =
                LogHistory.of(log.name(), log.table().properties()).byOrigin().get(generation.origin());
        if (newest == null || !newest.created().equals(generation.created())) {
            return Optional.empty();
        }
        List<TableDefinition> shapes = newest.shapes().stream()
                .filter(shape -> shape.version() <= definition.version())
                .toList();
        LogHistory own = new LogHistory(
                Map.of(generation.origin(), new LogHistory.Generation(newest.created(), shapes)), PastColumns.NONE);
        List<TableColumn> columns = log.columnsOf(definition).stream()
                .map(column -> new TableColumn(column.name(), column.type(), false))
                .toList();
        return Optional.of(new LoggedRows(
                log.name(),
                "(" + new CurrentView(log, own, generation).query() + ")",
                columns,
                log.owner().zone()));
    }
}
