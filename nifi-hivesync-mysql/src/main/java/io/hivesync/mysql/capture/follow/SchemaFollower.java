package io.hivesync.mysql.capture.follow;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Event;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.LoggedStatement;
import io.hivesync.mysql.capture.tables.QueriedAnswers;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.ServerAnswers;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.TableEditor;
import io.hivesync.mysql.statement.Effect;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies each statement in the binlog to what it concerns: databases, temporary tables, or captured tables. */
public record SchemaFollower(RunContext run, MergeTables merges, TableChanges changes) {
    /** Applies a statement that gives no table a new name, shape or row, and returns false for any other. */
    boolean applyUncounted(Event event) throws SQLException {
        LoggedStatement statement = run.source.statements().read(event);
        boolean uncounted = statement.effects().stream().allMatch(effect -> effect.kind() == Effect.Kind.REBUILT);
        if (uncounted) {
            statement.effects().forEach(effect -> changes.rebuilt(effect.table(), statement.session()));
        }
        return uncounted;
    }

    void apply(Event event) throws SQLException, InterruptedException {
        LoggedStatement statement = run.source.statements().read(event);
        // Waiting rows go out before any effect is applied, since a restart from their state reads this statement
        // again.
        if (statement.effects().stream().anyMatch(this::meetsWaitingRows)) {
            run.outbox.send();
        }
        List<Effect> effects = statement.effects().stream()
                .filter(effect -> !takenByTemporary(effect, statement))
                .toList();
        Optional<TableName> captured =
                effects.stream().flatMap(this::capturedByDdl).findFirst();
        for (Effect effect : effects) {
            apply(effect, statement);
        }
        if (!event.usesTemporaryTables()) {
            changes.rename(effects);
        }
        run.cascades.after(effects);
        effects.forEach(merges::after);
        captured.ifPresent(table -> run.events.ddl(table, statement));
    }

    /** Schedules copies of tables whose rows may have changed with no row event, and of their cascades' children. */
    void changedWithoutRows(List<TableName> names, String reason) throws SQLException {
        for (TableName name : names) {
            run.tables.copyAgain(name, reason);
            run.cascades.changedWithoutRows(name);
        }
    }

    private boolean meetsWaitingRows(Effect effect) {
        TrackedTable table = run.tables.find(effect.table());
        boolean hasRows = table != null && table.pendingBytes() > 0;
        return effect.isTableDdl() && (hasRows || !run.partialRows.isEmpty());
    }

    private Stream<TableName> capturedByDdl(Effect effect) {
        if (effect.kind() == Effect.Kind.DATABASE_DROPPED) {
            return Stream.of(effect.table()).filter(name -> run.tables.includesDatabase(name.database()));
        }
        Stream<TableName> newName = Stream.ofNullable(effect.kind() == Effect.Kind.RENAMED ? effect.other() : null);
        return Stream.concat(Stream.of(effect.table()), newName)
                .filter(name -> effect.isTableDdl() && run.tables.includes(name));
    }

    /** Keeps track of temporary tables, and returns whether the effect concerns one of them and no captured table. */
    private boolean takenByTemporary(Effect effect, LoggedStatement statement) {
        Set<CaptureState.Temporary> temporary = run.notes.temporary();
        long session = statement.query().thread();
        CaptureState.Temporary table = new CaptureState.Temporary(session, effect.table());
        boolean hidden = statement.event().usesTemporaryTables() && temporary.contains(table);
        switch (effect.kind()) {
            case TEMPORARY_CREATED -> temporary.add(table);
            case TEMPORARY_DROPPED -> temporary.remove(table);
            case RENAMED -> {
                if (hidden) {
                    temporary.remove(table);
                    temporary.add(new CaptureState.Temporary(session, requireNonNull(effect.other())));
                }
                return hidden;
            }
            case ALTERED, TRUNCATED, WRITTEN -> {
                return hidden;
            }
            default -> {
                return false;
            }
        }
        return true;
    }

    private void apply(Effect effect, LoggedStatement statement) throws SQLException, InterruptedException {
        TableName name = effect.table();
        Map<String, String> charsets = run.notes.charsets();
        // The name may be that of a temporary table which was created before capture began.
        boolean unsure = statement.event().usesTemporaryTables();
        switch (effect.kind()) {
            case CREATED -> changes.created(name, shapeOfNew(effect, statement), effect.other());
            // MySQL logs this whether or not the table was there, and so does MariaDB under LOCK TABLES.
            case CREATED_IF_ABSENT -> changes.createdIfAbsent(name, shapeOfNew(effect, statement), effect.other());
            case REBUILT -> changes.rebuilt(name, statement.session());
            case ALTERED -> {
                TrackedTable table = run.tables.track(name);
                if (table != null) {
                    changes.altered(table, unsure ? null : edited(table.shape(), effect, statement), effect.clauses());
                }
            }
            case TRUNCATED, RENAMED -> {
                if (unsure) {
                    Stream.concat(Stream.of(name), Stream.ofNullable(effect.other()))
                            .forEach(one -> changes.replaced(one, null));
                } else if (effect.kind() == Effect.Kind.TRUNCATED) {
                    merges.statementWrote(name);
                    Optional.ofNullable(run.tables.find(name))
                            .ifPresent(table -> table.truncate(run.cursor.nextTransaction(), run.cursor.commitTime()));
                }
            }
            case DROPPED -> changes.dropped(name);
            case DATABASE_CREATED -> charsets.put(name.database(), charsetOfDatabase(effect, statement));
            case DATABASE_CREATED_IF_ABSENT ->
                charsets.putIfAbsent(name.database(), charsetOfDatabase(effect, statement));
            case DATABASE_ALTERED -> {
                if (!effect.clauses().charset.isEmpty()) {
                    charsets.put(name.database(), charsetOfDatabase(effect, statement));
                }
            }
            case DATABASE_DROPPED -> {
                run.tables.inDatabase(name.database()).forEach(changes::dropped);
                run.tables.dropDatabase(name.database());
                charsets.remove(name.database());
            }
            case WRITTEN -> writtenInStatementFormat(name);
            case TEMPORARY_CREATED, TEMPORARY_DROPPED ->
                throw new IllegalStateException("Those concern no other table");
        }
    }

    // The table's triggers ran without row events too, and capture's grants cannot see which tables they write.
    private void writtenInStatementFormat(TableName name) throws SQLException {
        merges.statementWrote(name);
        if (name.table().isEmpty() || run.tables.includes(name)) {
            changedWithoutRows(
                    run.tables.inDatabase(name.database()), "its database was written to in statement format");
        }
        run.cascades.changedWithoutRows(name);
    }

    private String charsetOfDatabase(Effect effect, LoggedStatement statement) throws SQLException {
        String given = effect.clauses().charset;
        boolean ofServer = given.isEmpty() || given.equals(CharsetNames.DEFAULT);
        int collation = statement.query().collations().server();
        return ofServer ? CharsetNames.of(run.source.charsets().ofCollation(collation)) : given;
    }

    private @Nullable SourceTable shapeOfNew(Effect effect, LoggedStatement statement) throws SQLException {
        TableName original = effect.other();
        if (original != null) {
            SourceTable like = statement.event().usesTemporaryTables() ? null : run.tables.shapeOf(original);
            return like == null ? null : like.fresh();
        }
        String charset = run.notes.charsets().get(effect.table().database());
        TableEditor.Result result = edited(charset == null ? null : SourceTable.empty(charset), effect, statement);
        return result == null ? null : result.table();
    }

    private TableEditor.@Nullable Result edited(@Nullable SourceTable shape, Effect effect, LoggedStatement statement)
            throws SQLException {
        if (shape == null) {
            return null;
        }
        String databaseCharset =
                run.notes.charsets().getOrDefault(effect.table().database(), shape.charset());
        try {
            ServerAnswers answers = new QueriedAnswers(run.source.server(), statement);
            return TableEditor.apply(shape, effect.clauses(), statement.session(), databaseCharset, answers)
                    .orElse(null);
        } catch (QueriedAnswers.Unanswered e) {
            Sql.rethrowIfConnectionLost(e.fault);
            return null;
        }
    }
}
