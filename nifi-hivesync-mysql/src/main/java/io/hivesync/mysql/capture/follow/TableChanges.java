package io.hivesync.mysql.capture.follow;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.hivesync.model.Column;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableName;
import io.hivesync.model.rules.Rule;
import io.hivesync.model.rules.Ruling;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.capture.context.RunContext;
import io.hivesync.mysql.capture.state.CaptureState.Flag;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Binding;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.sample.RowSample;
import io.hivesync.mysql.schema.Alteration;
import io.hivesync.mysql.schema.GeneratedValues;
import io.hivesync.mysql.schema.InvalidDates;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.TableEditor;
import io.hivesync.mysql.statement.Effect;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.order.BatchChain;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what DDL means for a table's generation. A mirror is copied again unless its rows are sure to be right.
 * Single events promise only the rows that the binlog holds, so they continue as long as the shape is known. A change
 * log continues from a known shape too, and is copied as well.
 */
public record TableChanges(RunContext run) {
    /**
     * Starts to follow a new table.
     *
     * @param shape null if it is not known, or if the table began with rows that the binlog does not hold
     * @param like the table that it takes its columns from, if any
     */
    void created(TableName name, @Nullable SourceTable shape, @Nullable TableName like) throws SQLException {
        TrackedTable known = run.tables.find(name);
        if (known != null
                && known.generation() != null
                && known.chain().id().created().equals(run.cursor.nextTransaction())) {
            // The last run stopped among the rows of this CREATE TABLE ... SELECT, and the table is already followed.
            return;
        }
        dropped(name);
        TrackedTable table = run.tables.track(name);
        if (table != null) {
            Optional.ofNullable(like)
                    .map(run.tables::findAny)
                    .or(() -> run.tables.subjectOf(name))
                    .ifPresent(original -> table.setRuled(original.ruled()));
        }
        if (table != null && shape != null && mayRead(name)) {
            table.reshape(shape);
            beginEmpty(table);
        } else {
            replaced(name, null);
        }
    }

    /** Handles CREATE TABLE IF NOT EXISTS, which does not show whether the table was there before. */
    void createdIfAbsent(TableName name, @Nullable SourceTable shape, @Nullable TableName like)
            throws SQLException, InterruptedException {
        TrackedTable known = run.tables.findAny(name);
        if (known == null) {
            created(name, shape, like);
            // It may be an old table that the account could not see when this run began, so check that it is empty.
            sampleOf(name).ifPresent(RowSample::beganEmpty);
        } else if (known.followed() != null) {
            // The table may have been dropped with the binlog off, so check its shape and its rows.
            known.set(Flag.UNCONFIRMED);
            sampleOf(name).ifPresent(sample -> sample.derived(List.of()));
        } else if (shape != null
                && known.shape() == null
                && known.generation() == null
                && !known.wantsCopy()
                && mayRead(name)) {
            // The table was on the server when this run began, and may be older or newer than the statement.
            known.reshape(shape);
            if (!known.isHelper()) {
                adopt(known, run.cursor.boundary());
            }
        }
    }

    // Events promise nothing about old rows, so no sample of those is checked.
    private Optional<RowSample> sampleOf(TableName name) {
        return Optional.ofNullable(run.tables.sendsEvents() ? null : run.tables.followed(name))
                .map(generation -> generation.sample);
    }

    /** Handles OPTIMIZE TABLE, which writes every row anew under the settings of its own session. */
    void rebuilt(TableName name, Session session) {
        TrackedTable table = run.tables.find(name);
        SourceTable shape = table == null ? null : table.shape();
        if (table != null
                && shape != null
                && !run.tables.sendsEvents()
                && (!new GeneratedValues(shape, session).surviveRebuild()
                        || (table.has(Flag.ODD_DATES) && !InvalidDates.survive(shape, shape, session)))) {
            run.tables.copyAgain(name, "OPTIMIZE TABLE may have changed some of its values");
        }
    }

    /**
     * Copies the MEMORY tables again if the binlog has moved to a new file, as it does at each restart of the server. A
     * restart empties them. The server logs that when the table is next opened, but not if that session's binlog is
     * off.
     */
    public void serverMayHaveRestarted() throws SQLException {
        for (TrackedTable table : run.tables.all()) {
            SourceTable shape = table.shape();
            if (shape != null && shape.storage().livesInMemory()) {
                // The check of its shape opens the table.
                table.set(Flag.UNCONFIRMED);
                String file = run.cursor.boundary().file();
                boolean sameFile = run.cursor.position().isInFilesOf(run.server)
                        && file.equals(run.server.binlogEnd().file());
                if (!sameFile && run.tables.isMirror(table)) {
                    run.tables.copyAgain(table.name(), "it is a MEMORY table, and the server may have restarted");
                }
            }
        }
    }

    // The binlog shows every table. One that the account may not read is left to its copy, which reports the missing
    // grant.
    private boolean mayRead(TableName name) throws SQLException {
        return !run.tables.includes(name) || run.source.grants().mayRead(name);
    }

    private void beginEmpty(TrackedTable table) {
        if (!table.isHelper()) {
            begin(table, run.tables::beginEmpty).forEach(BatchChain::announce);
        }
    }

    private interface Start {
        void run(TrackedTable table, Binding binding, Sequence transaction);
    }

    /** Starts a generation, and returns its chains. If the rules do not fit the table, it is left awaiting a copy, which reports why. */
    private List<BatchChain> begin(TrackedTable table, Start start) {
        try {
            start.run(table, run.tables.rules().begin(table, table.knownShape()), run.cursor.nextTransaction());
            return table.chains();
        } catch (TableUnavailable e) {
            table.loseTrack();
            return List.of();
        }
    }

    /** Handles ALTER TABLE. The result is null if the new shape could not be derived. */
    void altered(TrackedTable table, TableEditor.@Nullable Result result, Alteration clauses) {
        table.setRuled(table.ruled().following(clauses));
        SourceTable before = table.shape();
        Generation generation = table.followed();
        if (result == null || before == null) {
            if (before != null || clauses.mayReshape() || clauses.changesRows) {
                replaced(table.name(), null);
            } else {
                // A background read of the catalog may have run before this statement, and would show the old engine.
                table.forgetShape();
            }
            return;
        }
        SourceTable after = result.table();
        Binding binding = generation == null
                ? null
                : run.tables.rules().follow(table, after).orElse(null);
        // A running copy finds its place by the key, so it continues only if the key stays.
        boolean copyGoesOn =
                !table.isCopying() || (after.hasKey() && after.keyColumns().equals(before.keyColumns()));
        boolean mayHoldInvalidDates =
                table.has(Flag.ODD_DATES) || (table.has(Flag.UNSEEN_DATES) && clauses.likelyRebuilds());
        boolean keepsValues = result.keepsValues() && (result.keepsInvalidDates() || !mayHoldInvalidDates);
        if (!keepsValues && after.storesGenerated()) {
            table.set(Flag.STALE_GENERATED);
        }
        // If values change, a copy can replace the rows in place only if their keys still find them.
        boolean rowsGoOn = keepsValues || (after.hasKey() && hasSameKeyTypes(before, after));
        if (generation != null
                && !(binding != null
                        && copyGoesOn
                        && rowsGoOn
                        && result.knowsNewValues()
                        && binding.selection().keepsRowsOf(generation.selection, before, after)
                        && binding.definition().canFollow(generation.chain.definition()))) {
            replaced(table.name(), after);
            return;
        }
        table.reshape(after);
        if (binding != null) {
            table.bind(binding);
        }
        boolean misplaced = generation != null
                && generation.chains().stream().anyMatch(chain -> chain.target().namesOrigins())
                && reusesNames(before, after);
        if ((clauses.changesRows || misplaced || (generation != null && !keepsValues)) && !run.tables.sendsEvents()) {
            table.wantCopy();
        } else if (binding != null && clauses.mayRebuild) {
            List<Column> added = binding.definition().columns().stream()
                    .filter(column -> column.id() > before.lastId())
                    .toList();
            sampleOf(table.name()).ifPresent(sample -> sample.derived(added));
        }
    }

    /** Tells whether a column name may now stand for other values. It matters since shards share columns by name. */
    private static boolean reusesNames(SourceTable before, SourceTable after) {
        Map<Integer, SourceColumn> old = Maps.uniqueIndex(before.columns(), SourceColumn::id);
        long kept = after.ids().stream().filter(old::containsKey).count();
        return after.columns().stream().anyMatch(column -> {
            SourceColumn earlier = old.get(column.id());
            return earlier == null ? kept < before.lastId() : !earlier.isNamed(column.name());
        });
    }

    private static boolean hasSameKeyTypes(SourceTable before, SourceTable after) {
        List<SourceColumn> old = before.keyColumns();
        List<SourceColumn> now = after.keyColumns();
        return old.size() == now.size()
                && IntStream.range(0, old.size())
                        .allMatch(i -> old.get(i).type().isLike(now.get(i).type()));
    }

    /** Handles a name that now has other rows than the ones that were sent. The shape is null if it is not known. */
    void replaced(TableName name, @Nullable SourceTable shape) {
        TrackedTable table = run.tables.track(name);
        if (table == null) {
            return;
        }
        boolean awaitsCopy = table.wantsCopy();
        // A first copy sends every row anyway. A generation before it would make it a second copy, which may be
        // refused.
        boolean inFirstCopy = table.isCopying() || (awaitsCopy && table.generation() == null);
        table.forgetShape();
        if (run.tables.isLogged(table) && shape != null) {
            table.reshape(shape);
            beginLogAgain(table);
        } else if (!table.isHelper() && !run.tables.sendsEvents()) {
            table.wantCopy();
        } else if (shape != null && !inFirstCopy) {
            table.reshape(shape);
            beginEmpty(table);
            if (awaitsCopy) {
                table.wantCopy();
            }
        }
    }

    /** A change log must not skip the changes that come before its copy begins, so it gets a generation for those. */
    private void beginLogAgain(TrackedTable table) {
        Ruling ruling = run.tables.rules().of(table.name());
        boolean copies = ruling.copies() || !ruling.onlyLogs();
        begin(table, copies ? run.tables::beginWithoutCopy : run.tables::beginEmpty)
                .forEach(BatchChain::announce);
        if (copies) {
            table.wantCopy();
        }
    }

    /** Applies the net result of one statement's renames, so that a table swapped for another is never missing. */
    void rename(List<Effect> effects) throws SQLException {
        Map<TableName, TableName> origins = new LinkedHashMap<>();
        for (Effect rename : Iterables.filter(effects, effect -> effect.kind() == Effect.Kind.RENAMED)) {
            TableName earlier = origins.remove(rename.table());
            origins.put(requireNonNull(rename.other()), earlier == null ? rename.table() : earlier);
        }
        origins.entrySet().removeIf(move -> move.getKey().equals(move.getValue()));
        Set<TableName> left = Set.copyOf(origins.values());
        Map<TableName, Optional<SourceTable>> arriving = new LinkedHashMap<>();
        Map<TableName, RuledColumns> ruled = new HashMap<>();
        origins.forEach((to, from) -> {
            TrackedTable origin = run.tables.findAny(from);
            ruled.put(to, origin == null ? RuledColumns.NONE : origin.ruled());
        });
        for (Map.Entry<TableName, TableName> move : origins.entrySet()) {
            TableName to = move.getKey();
            TableName from = move.getValue();
            TrackedTable table = run.tables.find(from);
            boolean plain = !origins.containsKey(from) && !left.contains(to);
            if (!mayRead(to)) {
                arriving.put(to, Optional.empty());
            } else if (table == null || !plain || !run.tables.rename(table, to, run.cursor.nextTransaction())) {
                arriving.put(to, Optional.ofNullable(run.tables.shapeOf(from)));
            }
        }
        left.stream().filter(name -> !origins.containsKey(name)).forEach(this::dropped);
        arriving.forEach((name, shape) -> {
            Optional.ofNullable(run.tables.track(name))
                    .ifPresent(table -> table.setRuled(table.ruled().replacedBy(requireNonNull(ruled.get(name)))));
            replaced(name, shape.orElse(null));
        });
    }

    // A mirror needs no rows of a table that is gone, but a consumer of events has missed the skipped ones for good.
    void dropped(TableName name) {
        TrackedTable table = run.tables.find(name);
        if (table != null && table.hasSkippedRows() && run.tables.sendsEvents()) {
            run.host.error("No events can be made of the last changes to " + name + ": it was dropped or renamed, at "
                    + run.cursor.boundary() + ", before its definition could be read. The other tables go on.");
        }
        if (table != null) {
            table.logDrop(run.cursor.nextTransaction(), run.cursor.commitTime());
        }
        run.tables.drop(name);
    }

    /** Starts a generation without a copy, for a dormant table or for a change log that must not skip its rows. */
    public void adopt(TrackedTable table, FilePosition end) throws SQLException, InterruptedException {
        if (table.followed() != null) {
            return;
        }
        boolean dormant = table.state() == TrackedTable.State.DORMANT;
        boolean interruptsLog =
                !table.hasSkippedRows() && (table.generation() != null || dormant) && run.tables.isLogged(table);
        if (dormant || interruptsLog) {
            if (table.pendingBytes() > 0) {
                run.outbox.send();
            }
            if (table.shape() == null && !describe(table, end)) {
                table.loseTrack();
            } else {
                List<BatchChain> chains = begin(table, run.tables::beginWithoutCopy);
                if (!dormant) {
                    table.wantCopy();
                }
                // The catalog may show the next run another shape, so this one is stored before any batch carries it.
                run.outbox.flush();
                chains.forEach(BatchChain::announce);
            }
        }
        if (table.followed() == null) {
            if (interruptsLog) {
                run.host.error(
                        "The " + (run.tables.rules().of(table.name()).has(Rule.Mode.CHANGE_LOG) ? "change log" : "past")
                                + " of " + table.name() + " lacks its changes from " + run.cursor.boundary()
                                + " until its next copy, because the table's columns at that position cannot be known. The copy"
                                + " shows what they came to.");
            }
            table.skipRows();
        }
    }

    /** Gives a table the catalog's shape, if no DDL has touched it since the position, and returns whether it did. */
    public boolean describe(TrackedTable table, FilePosition since) throws SQLException {
        Optional<SourceTable> described = shapeSince(table, since);
        described.ifPresent(table::confirm);
        return described.isPresent();
    }

    /** Tells whether the catalog confirms a table's shape since a position. If not, it is left awaiting a copy. */
    boolean confirmNow(TrackedTable table, FilePosition since) throws SQLException {
        SourceTable described = shapeSince(table, since).orElse(null);
        if (described == null) {
            run.tables.copyAgain(table.name(), "the binlog holds a column of it whose place is not known");
            table.loseTrack();
            return false;
        }
        return run.tables.agreesWithCatalog(table, described);
    }

    private Optional<SourceTable> shapeSince(TrackedTable table, FilePosition since) throws SQLException {
        while (true) {
            try {
                return run.source.shapeSince(table.name(), since);
            } catch (TableUnavailable e) {
                if (!e.isRetryable()) {
                    return Optional.empty();
                }
            }
        }
    }
}
