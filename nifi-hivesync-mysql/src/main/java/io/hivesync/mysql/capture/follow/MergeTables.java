package io.hivesync.mysql.capture.follow;

import io.hivesync.model.TableName;
import io.hivesync.mysql.binlog.TableMap;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.statement.Effect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the captured MyISAM tables that were changed through a MERGE table. The binlog has such a write only under the
 * MERGE table's name, so its members are copied again.
 */
public final class MergeTables {
    private final RunContext run;
    private final Map<TableName, List<TableName>> members = new HashMap<>();

    public MergeTables(RunContext run) {
        this.run = run;
    }

    /**
     * Handles a row event. A statement that writes a MERGE table maps its members too. They have as many columns,
     * although their types may differ a little.
     */
    void rowsWritten(TableMap target, List<TableMap> mapped) {
        if (mapped.size() > 1 && mayBeMerge(target.name())) {
            mapped.stream()
                    .filter(map -> map.id() != target.id()
                            && mayBeMember(map.name())
                            && map.columnCount() == target.columnCount())
                    .forEach(map -> copy(map.name(), target.name()));
        }
    }

    /** Handles a TRUNCATE, or a write in statement format. */
    void statementWrote(TableName target) throws SQLException {
        if (!target.table().isEmpty()
                && mayBeMerge(target)
                && run.tables.names().stream().anyMatch(this::mayBeMember)) {
            membersOf(target).forEach(member -> copy(run.source.server().fold(member), target));
        }
    }

    void after(Effect effect) {
        if (effect.isTableDdl() && effect.kind() != Effect.Kind.TRUNCATED) {
            members.clear();
        }
        for (TableName member : effect.clauses().union) {
            Optional.ofNullable(run.tables.find(run.source.server().fold(member)))
                    .ifPresent(table -> table.set(Flag.MERGED));
        }
    }

    // If the catalog cannot say what the table was at this position, any MyISAM table of its database may have been a
    // member, and so may any table that a UNION clause has ever named.
    private List<TableName> membersOf(TableName target) throws SQLException {
        List<TableName> found = members.get(target);
        if (found == null) {
            Optional<List<TableName>> declared = run.source.catalog().membersOf(target);
            List<TableName> candidates = run.tables.all().stream()
                    .filter(table ->
                            table.has(Flag.MERGED) || table.name().database().equals(target.database()))
                    .map(TrackedTable::name)
                    .filter(this::mayBeMember)
                    .toList();
            found = new ArrayList<>(declared.orElse(List.of()));
            if (!candidates.isEmpty()
                    && (declared.isEmpty()
                            || !run.source.statements().shapeStillHolds(target, run.cursor.boundary()))) {
                found.addAll(candidates);
            }
            members.put(target, found);
        }
        return found;
    }

    // Capture never keeps a shape for a MERGE table.
    private boolean mayBeMerge(TableName name) {
        return run.tables.shapeOf(name) == null;
    }

    private boolean mayBeMember(TableName name) {
        SourceTable shape = run.tables.shapeOf(name);
        return shape != null && shape.storage().mayBeMerged();
    }

    private void copy(TableName member, TableName target) {
        run.tables.copyAgain(member, "it may have been written through the MERGE table " + target);
    }
}
