package io.hivesync.mysql.capture.failover;

import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.Landmarks;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.tables.HelperNames;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.SourceCatalog;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/**
 * Moves a state whose position is lost to the end of a server's binlog. Its tables stay known, so each copy takes its
 * predecessor's place in Hive, and a table that has gone meanwhile is dropped there.
 */
public final class FreshStart {
    // The count jumps past any transaction that went out without its state being stored.
    private static final long SKIPPED_TRANSACTIONS = 1L << 26;

    private FreshStart() {}

    public static CaptureState of(CaptureState lost, SourceServer server, CaptureSettings settings)
            throws SQLException {
        Position end = Position.endOf(server);
        SourceCatalog catalog = new SourceCatalog(server);
        Map<TableName, TrackedTable> tables = new LinkedHashMap<>();
        lost.tables().stream()
                .filter(table -> !table.flags().contains(Flag.HELPER))
                .forEach(table -> tables.put(table.name(), TrackedTable.restore(table)));

        // A table that was created meanwhile needs a copy even if capture began with none, since its rows' events are
        // lost.
        HelperNames.withoutHelpers(settings.newFilter().select(catalog.tables()))
                .forEach(name -> tables.putIfAbsent(name, new TrackedTable(name, Set.of())));
        return new CaptureState(
                lost.source(),
                lost.epoch(),
                lost.transaction() + SKIPPED_TRANSACTIONS,
                lost.batch(),
                end,
                tables.values().stream().map(FreshStart::awaitingCopy).toList(),
                CaptureState.Notes.of(
                        catalog.databaseCharsets(),
                        lost.notes().copiedAgain(),
                        lost.notes().drops()),
                new CaptureState.EventCount(lost.events().nextId(), 0),
                Landmarks.NONE);
    }

    // The user has chosen On Lost Position, so Automatic Copy Limit does not apply.
    private static CaptureState.Table awaitingCopy(TrackedTable table) {
        table.loseTrack();
        CaptureState.Table lost = table.stored();
        Set<Flag> flags = Set.of(Flag.COPY_WANTED, Flag.COPY_ALLOWED);
        return new CaptureState.Table(lost.name(), null, lost.generation(), flags, lost.ruled(), "");
    }
}
