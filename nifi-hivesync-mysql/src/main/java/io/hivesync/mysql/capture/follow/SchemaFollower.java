package io.hivesync.mysql.capture.follow;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Event;
import io.hivesync.mysql.capture.cascade.CascadeFollower;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.LoggedStatements;
import io.hivesync.mysql.capture.tables.QueriedAnswers;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.ServerAnswers;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.TableEditor;
import io.hivesync.mysql.statement.Effect;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Hands each effect of a statement to what it concerns: databases, temporary tables, or the captured ones. */
final class SchemaFollower {
    private final SourceReaders source;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final UnloggedChanges unlogged;
    private final CascadeFollower cascades;
    private final MergeTables merges;
    private final TableChanges changes;
    private final Map<String, String> charsets;
    private final Set<CaptureState.Temporary> temporary;

    SchemaFollower(
            SourceReaders source,
            TrackedTables tables,
            Outbox outbox,
            UnloggedChanges unlogged,
            CascadeFollower cascades,
            MergeTables merges,
            TableChanges changes) {
        this.merges = merges;
        this.cascades = cascades;
        this.source = source;
        this.tables = tables;
        this.outbox = outbox;
        this.unlogged = unlogged;
        this.changes = changes;
        this.charsets = outbox.notes().charsets();
        this.temporary = outbox.notes().temporary();
    }

    /** Takes a statement that gives no table a new name, shape or row, and returns false for any other. */
    boolean applyUncounted(Event event) throws SQLException {
        LoggedStatements.Read statement = source.statements().read(event);
        boolean uncounted = statement.effects().stream().allMatch(effect -> effect.kind() == Effect.Kind.REBUILT);
        if (uncounted) {
            statement.effects().forEach(effect -> changes.rebuilt(effect.table(), statement.session()));
        }
        return uncounted;
    }

    void apply(Event event) throws SQLException, InterruptedException {
        LoggedStatements.Read statement = source.statements().read(event);
        List<Effect> effects = statement.effects();
        // Before any effect, since a state that is stored now leads to this statement being read again.
        if (effects.stream().anyMatch(this::meetsWaitingRows)) {
            outbox.send();
        }
        effects = effects.stream()
                .filter(effect -> !takenByTemporary(effect, statement))
                .toList();
        Optional<TableName> captured =
                effects.stream().flatMap(this::capturedByDdl).findFirst();
        for (Effect effect : effects) {
            apply(effect, statement);
        }
        List<Effect> renames = effects.stream()
                .filter(effect -> effect.kind() == Effect.Kind.RENAMED)
                .toList();
        if (!event.usesTemporaryTables()) {
            changes.rename(renames);
        }
        cascades.after(effects);
        effects.forEach(merges::after);
        captured.ifPresent(table -> outbox.journal().ddl(table, statement));
    }

    private boolean meetsWaitingRows(Effect effect) {
        if (!effect.isTableDdl()) {
            return false;
        }
        TrackedTable table = tables.find(effect.table());
        TrackedTable.Life life = table == null ? null : table.generation();
        return outbox.awaitsRereads() || (life != null && life.chain.pendingBytes() > 0);
    }

    private Stream<TableName> capturedByDdl(Effect effect) {
        if (effect.kind() == Effect.Kind.DATABASE_DROPPED) {
            return Stream.of(effect.table()).filter(name -> tables.includesDatabase(name.database()));
        }
        Stream<TableName> newName = Stream.ofNullable(effect.kind() == Effect.Kind.RENAMED ? effect.other() : null);
        return Stream.concat(Stream.of(effect.table()), newName)
                .filter(name -> effect.isTableDdl() && tables.includes(name));
    }

    private boolean takenByTemporary(Effect effect, LoggedStatements.Read statement) {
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
            default -> {
                return hidden
                        && EnumSet.of(Effect.Kind.ALTERED, Effect.Kind.TRUNCATED, Effect.Kind.WRITTEN)
                                .contains(effect.kind());
            }
        }
        return true;
    }

    private void apply(Effect effect, LoggedStatements.Read statement) throws SQLException, InterruptedException {
        TableName name = effect.table();
        // The table may be a temporary one from before capture began.
        boolean unsure = statement.event().usesTemporaryTables();
        switch (effect.kind()) {
            case CREATED -> changes.created(name, shapeOfNew(effect, statement), effect.other());
            // MySQL logs it whether or not the table was there, and so does MariaDB under LOCK TABLES.
            case CREATED_IF_ABSENT -> changes.createdIfAbsent(name, shapeOfNew(effect, statement), effect.other());
            case REBUILT -> changes.rebuilt(name, statement.session());
            case ALTERED -> {
                TrackedTable table = tables.track(name);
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
                    Optional.ofNullable(tables.find(name))
                            .ifPresent(table -> table.truncate(outbox.nextTransaction(), outbox.commitTime()));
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
                tables.inDatabase(name.database()).forEach(table -> changes.dropped(table.name()));
                tables.dropDatabase(name.database());
                charsets.remove(name.database());
            }
            case WRITTEN -> {
                merges.statementWrote(name);
                unlogged.writtenByStatement(name);
            }
            case TEMPORARY_CREATED, TEMPORARY_DROPPED ->
                throw new IllegalStateException("Those concern no other table");
        }
    }

    private String charsetOfDatabase(Effect effect, LoggedStatements.Read statement) throws SQLException {
        String given = effect.clauses().charset;
        return given.isEmpty() || given.equals(CharsetNames.DEFAULT)
                ? CharsetNames.of(
                        source.charsets().ofCollation(statement.query().serverCollation()))
                : given;
    }

    private @Nullable SourceTable shapeOfNew(Effect effect, LoggedStatements.Read statement) throws SQLException {
        TableName original = effect.other();
        if (original != null) {
            TrackedTable like = statement.event().usesTemporaryTables() ? null : tables.findAny(original);
            SourceTable shape = like == null ? null : like.shape();
            return shape == null ? null : shape.fresh();
        }
        String charset = charsets.get(effect.table().database());
        TableEditor.Result result = edited(charset == null ? null : SourceTable.empty(charset), effect, statement);
        return result == null ? null : result.table();
    }

    private TableEditor.@Nullable Result edited(
            @Nullable SourceTable shape, Effect effect, LoggedStatements.Read statement) throws SQLException {
        if (shape == null) {
            return null;
        }
        String databaseCharset = charsets.getOrDefault(effect.table().database(), shape.charset());
        try {
            ServerAnswers answers = new QueriedAnswers(source.server(), statement);
            return TableEditor.apply(shape, effect.clauses(), statement.session(), databaseCharset, answers)
                    .orElse(null);
        } catch (QueriedAnswers.Unanswered e) {
            if (Sql.isConnectionLost(e.fault)) {
                throw e.fault;
            }
            return null;
        }
    }
}
