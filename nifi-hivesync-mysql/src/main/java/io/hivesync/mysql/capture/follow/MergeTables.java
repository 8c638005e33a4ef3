package io.hivesync.mysql.capture.follow;

import io.hivesync.model.TableName;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.statement.Effect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the captured tables that a write through a MERGE table has changed. The binlog has that write under the MERGE table's name alone. */
final class MergeTables {
    private final SourceReaders source;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final Map<TableName, List<TableName>> members = new HashMap<>();

    MergeTables(SourceReaders source, TrackedTables tables, Outbox outbox) {
        this.source = source;
        this.tables = tables;
        this.outbox = outbox;
    }

    /** Takes the table maps of the row event's statement. Those of a MERGE table's members are among them, and their types need not be
     * quite its own. */
    void rowsWritten(TableMap target, List<TableMap> mapped) {
        if (mapped.size() > 1 && mayBeMerge(target.name())) {
            mapped.stream()
                    .filter(map -> map.id() != target.id()
                            && mayBeMember(tables.find(map.name()))
                            && map.columnCount() == target.columnCount())
                    .forEach(map -> copy(map.name(), target.name()));
        }
    }

    /** For a TRUNCATE, or a write in statement format. */
    void statementWrote(TableName target) throws SQLException {
        if (!target.table().isEmpty()
                && mayBeMerge(target)
                && tables.all().stream().anyMatch(MergeTables::mayBeMember)) {
            for (TableName member : membersOf(target)) {
                copy(folded(member), target);
            }
        }
    }

    /** Follows each effect of a statement. */
    void after(Effect effect) {
        if (effect.isTableDdl() && effect.kind() != Effect.Kind.TRUNCATED) {
            members.clear();
        }
        for (TableName member : effect.clauses().union) {
            Optional.ofNullable(tables.find(folded(member))).ifPresent(table -> table.note(CaptureState.Flag.MERGED));
        }
    }

    private TableName folded(TableName name) {
        return new TableName(
                source.server().fold(name.database()), source.server().fold(name.table()));
    }

    // Where the catalog cannot say what the table was at this position, any MyISAM table of its database may be a
    // member, and so
    // may one that was ever seen in a UNION.
    private List<TableName> membersOf(TableName target) throws SQLException {
        List<TableName> found = members.get(target);
        if (found == null) {
            Optional<List<TableName>> declared = source.catalog().membersOf(target);
            List<TableName> beside = tables.all().stream()
                    .filter(MergeTables::mayBeMember)
                    .filter(table -> table.has(CaptureState.Flag.MERGED)
                            || table.name().database().equals(target.database()))
                    .map(TrackedTable::name)
                    .toList();
            found = new ArrayList<>(declared.orElse(List.of()));
            if (!beside.isEmpty()
                    && (declared.isEmpty()
                            || !source.statements()
                                    .shapeHolds(
                                            target,
                                            outbox.position().file(),
                                            source.server().binlogEnd()))) {
                found.addAll(beside);
            }
            members.put(target, found);
        }
        return found;
    }

    // A MERGE table never has a shape.
    private boolean mayBeMerge(TableName name) {
        TrackedTable table = tables.findAny(name);
        return table == null || table.shape() == null;
    }

    private static boolean mayBeMember(@Nullable TrackedTable table) {
        SourceTable shape = table == null ? null : table.shape();
        return shape != null && shape.storage().mayBeMerged();
    }

    private void copy(TableName member, TableName target) {
        tables.copyAgain(member, "it may have been written through the MERGE table " + target);
    }
}
