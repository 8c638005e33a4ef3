package io.hivesync.mysql.capture.follow;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.SourceCatalog;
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
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides what DDL means for a table's life. A mirror is copied again unless its rows are sure to be right. Single events promise
 * only the rows that the binlog holds, so for them a known shape is enough. A change log goes on from a known shape too, and is copied as well.
 */
public final class TableChanges {
    private final SourceReaders source;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final CaptureHost host;

    public TableChanges(SourceReaders source, TrackedTables tables, Outbox outbox, CaptureHost host) {
        this.source = source;
        this.tables = tables;
        this.outbox = outbox;
        this.host = host;
    }

    /**
     * Takes up a new table.
     *
     * @param shape null where it is not known, or the table began with rows that the binlog does not hold
     * @param like the table that it takes its columns from, if any
     */
    void created(TableName name, @Nullable SourceTable shape, @Nullable TableName like) throws SQLException {
        TrackedTable known = tables.find(name);
        TrackedTable.Life life = known == null ? null : known.generation();
        if (life != null && life.chain.id().created().equals(outbox.nextTransaction())) {
            // Capture was stopped among the rows that came with it.
            return;
        }
        dropped(name);
        TrackedTable table = tables.track(name);
        if (table != null) {
            Optional.ofNullable(like)
                    .map(tables::findAny)
                    .or(() -> tables.subjectOf(name))
                    .ifPresent(original -> table.setRuled(original.ruled()));
        }
        if (table != null && shape != null && mayRead(name)) {
            table.reshape(shape);
            beginEmpty(table);
        } else {
            replaced(name, null);
        }
    }

    /** As {@link #created}, where the table may have been there before. */
    void createdIfAbsent(TableName name, @Nullable SourceTable shape, @Nullable TableName like)
            throws SQLException, InterruptedException {
        TrackedTable known = tables.findAny(name);
        if (known == null) {
            created(name, shape, like);
            // It may be an old one that the account could not see when this run began.
            Optional.ofNullable(tables.find(name)).flatMap(this::sampleOf).ifPresent(RowSample::beganEmpty);
        } else if (known.followed() != null) {
            // It may have been dropped with the binlog off.
            known.doubt();
            sampleOf(known).ifPresent(sample -> sample.derived(List.of()));
        } else if (shape != null
                && known.shape() == null
                && known.generation() == null
                && !known.wantsCopy()
                && mayRead(name)) {
            // It was on the server when this run began, and may be older or newer than the statement.
            known.reshape(shape);
            if (!known.has(CaptureState.Flag.HELPER)) {
                adopt(known, outbox.position().file());
            }
        }
    }

    // Events promise nothing of old rows.
    private Optional<RowSample> sampleOf(TrackedTable table) {
        return Optional.ofNullable(outbox.journal().isOn() ? null : table.followed())
                .map(life -> life.sample);
    }

    /** For a table whose rows a session has written anew, in the same shape. */
    void rebuilt(TableName name, Session session) {
        TrackedTable table = tables.find(name);
        SourceTable shape = table == null ? null : table.shape();
        if (table != null
                && shape != null
                && !outbox.journal().isOn()
                && (!new GeneratedValues(shape, session).surviveRebuild()
                        || (table.has(CaptureState.Flag.ODD_DATES) && !InvalidDates.survive(shape, shape, session)))) {
            tables.copyAgain(name, "OPTIMIZE TABLE may have changed some of its values");
        }
    }

    /**
     * A restart empties a MEMORY table. The server logs that when the table is next opened, as by a look at its shape, but not if that session
     * has its binlog off. Each restart begins a new binlog file.
     */
    public void serverMayHaveRestarted() throws SQLException {
        for (TrackedTable table : tables.all()) {
            SourceTable shape = table.shape();
            if (shape != null && shape.storage().livesInMemory()) {
                table.doubt();
                Position at = outbox.position();
                boolean sameFile = at.isInFilesOf(source.server())
                        && at.file().file().equals(source.server().binlogEnd().file());
                if (!sameFile && !outbox.journal().isOn() && !keepsLog(table)) {
                    tables.copyAgain(table.name(), "it is a MEMORY table, and the server may have restarted");
                }
            }
        }
    }

    // The binlog shows every table. One that the account may not read is left to its copy, which reports that.
    private boolean mayRead(TableName name) throws SQLException {
        return !tables.includes(name) || source.grants().mayRead(name);
    }

    private void beginEmpty(TrackedTable table) {
        if (!table.has(CaptureState.Flag.HELPER)) {
            begin(table, BatchChain::ofEmpty).ifPresent(BatchChain::announce);
        }
    }

    /** Empty where the rules do not fit the table, which its copy then reports. */
    private Optional<BatchChain> begin(TrackedTable table, BiFunction<TableId, TableDefinition, BatchChain> kind) {
        try {
            Binding binding = tables.rules().begin(table, requireNonNull(table.shape()));
            BatchChain chain = kind.apply(tables.newId(table.name(), outbox.nextTransaction()), binding.definition());
            tables.follow(table, chain, binding);
            return Optional.of(chain);
        } catch (TableUnavailable e) {
            table.loseTrack();
            return Optional.empty();
        }
    }

    /** @param result null where the new shape is not known */
    void altered(TrackedTable table, TableEditor.@Nullable Result result, Alteration clauses) {
        table.setRuled(table.ruled().following(clauses));
        SourceTable before = table.shape();
        TrackedTable.Life life = table.followed();
        if (result == null || before == null) {
            if (before != null || clauses.mayReshape() || clauses.changesRows) {
                replaced(table.name(), null);
            } else {
                // A description that is on its way may be from before this statement, and show the old engine.
                table.forgetShape();
            }
            return;
        }
        SourceTable after = result.table();
        Binding binding =
                life == null ? null : tables.rules().follow(table, life, after).orElse(null);
        // A copy goes on only where it can find its place again.
        boolean copyGoesOn =
                !table.isCopying() || (after.hasKey() && after.keyColumns().equals(before.keyColumns()));
        boolean mayHoldOddDates = table.has(CaptureState.Flag.ODD_DATES)
                || (table.has(CaptureState.Flag.UNSEEN_DATES) && clauses.likelyRebuilds());
        boolean keepsValues = result.keepsValues() && (result.keepsOddDates() || !mayHoldOddDates);
        if (!keepsValues && after.storesGenerated()) {
            table.note(CaptureState.Flag.STALE_GENERATED);
        }
        // Rows are replaced one by one only where their keys find them.
        boolean rowsGoOn = keepsValues || (after.hasKey() && hasSameKeyTypes(before, after));
        if (life != null
                && !(binding != null
                        && copyGoesOn
                        && rowsGoOn
                        && result.knowsNewValues()
                        && binding.selection().keepsRowsOf(life.selection, before, after)
                        && binding.definition().canFollow(life.chain.definition()))) {
            replaced(table.name(), after);
            return;
        }
        table.reshape(after);
        if (binding != null) {
            table.bind(binding);
        }
        boolean misplaced = life != null && life.chain.id().target().mergesShards() && reusesNames(before, after);
        if ((clauses.changesRows || misplaced || (life != null && !keepsValues))
                && !outbox.journal().isOn()) {
            table.wantCopy();
        } else if (binding != null && clauses.mayRebuild) {
            sampleOf(table)
                    .ifPresent(sample -> sample.derived(binding.definition().columns().stream()
                            .filter(column -> column.id() > before.lastId())
                            .toList()));
        }
    }

    /** Whether a name may now stand for other values than it did. Shards share their columns by name. */
    private static boolean reusesNames(SourceTable before, SourceTable after) {
        Map<Integer, SourceColumn> old =
                before.columns().stream().collect(Collectors.toMap(SourceColumn::id, column -> column));
        long kept = after.columns().stream()
                .filter(column -> old.containsKey(column.id()))
                .count();
        return after.columns().stream().anyMatch(column -> {
            SourceColumn earlier = old.get(column.id());
            return earlier == null ? kept < before.lastId() : !earlier.isNamed(column.name());
        });
    }

    private static boolean hasSameKeyTypes(SourceTable before, SourceTable after) {
        return before.key().size() == after.key().size()
                && IntStream.range(0, before.key().size())
                        .allMatch(i -> before.keyColumns()
                                .get(i)
                                .type()
                                .isLike(after.keyColumns().get(i).type()));
    }

    /** The table of this name now has other rows, and this shape where it is known. */
    void replaced(TableName name, @Nullable SourceTable shape) {
        TrackedTable table = tables.track(name);
        if (table == null) {
            return;
        }
        boolean awaitsCopy = table.wantsCopy();
        // A first copy sends every row anyway, and a life before it would make it count as a second.
        boolean inFirstCopy = table.isCopying() || (awaitsCopy && table.generation() == null);
        table.forgetShape();
        if (keepsLog(table) && shape != null) {
            table.reshape(shape);
            beginLogAgain(table);
        } else if (!table.has(CaptureState.Flag.HELPER) && !outbox.journal().isOn()) {
            table.wantCopy();
        } else if (shape != null && !inFirstCopy) {
            table.reshape(shape);
            beginEmpty(table);
            if (awaitsCopy) {
                table.wantCopy();
            }
        }
    }

    private boolean keepsLog(TrackedTable table) {
        return !table.has(CaptureState.Flag.HELPER)
                && !outbox.journal().isOn()
                && tables.rules().of(table.name()).target().keepsLog();
    }

    /** A log must not pass over the changes that come before its copy begins, so it gets a life for those. */
    private void beginLogAgain(TrackedTable table) {
        boolean copies = tables.rules().of(table.name()).copies();
        begin(table, copies ? BatchChain::ofAdopted : BatchChain::ofEmpty).ifPresent(BatchChain::announce);
        if (copies) {
            table.wantCopy();
        }
    }

    /** Only a name's last fate counts, so that a table that is swapped for another is never missing in between. */
    void rename(List<Effect> renames) throws SQLException {
        Map<TableName, TableName> origins = new LinkedHashMap<>();
        for (Effect rename : renames) {
            TableName earlier = origins.remove(rename.table());
            origins.put(requireNonNull(rename.other()), earlier == null ? rename.table() : earlier);
        }
        origins.entrySet().removeIf(move -> move.getKey().equals(move.getValue()));
        Set<TableName> left = Set.copyOf(origins.values());
        Map<TableName, Optional<SourceTable>> arriving = new LinkedHashMap<>();
        Map<TableName, RuledColumns> ruled = new HashMap<>();
        origins.forEach((to, from) -> ruled.put(
                to,
                Optional.ofNullable(tables.findAny(from))
                        .map(TrackedTable::ruled)
                        .orElse(RuledColumns.NONE)));
        for (Map.Entry<TableName, TableName> move : origins.entrySet()) {
            TableName to = move.getKey();
            TableName from = move.getValue();
            TrackedTable table = tables.find(from);
            boolean plain = !origins.containsKey(from) && !left.contains(to);
            if (!mayRead(to)) {
                arriving.put(to, Optional.empty());
            } else if (table == null || !plain || !tables.rename(table, to, outbox.nextTransaction())) {
                arriving.put(to, Optional.ofNullable(tables.findAny(from)).map(TrackedTable::shape));
            }
        }
        left.stream().filter(name -> !origins.containsKey(name)).forEach(this::dropped);
        arriving.forEach((name, shape) -> {
            Optional.ofNullable(tables.track(name))
                    .ifPresent(table -> table.setRuled(table.ruled().replacedBy(requireNonNull(ruled.get(name)))));
            replaced(name, shape.orElse(null));
        });
    }

    // A mirror needs no rows of a table that is gone. A consumer of events has missed them for good.
    void dropped(TableName name) {
        TrackedTable table = tables.find(name);
        if (table != null && table.wasPassedOver() && outbox.journal().isOn()) {
            host.error("No events can be made of the last changes to " + name + ": it was dropped or renamed, at "
                    + outbox.position().file() + ", before its definition could be read. The other tables go on.");
        }
        tables.drop(name);
    }

    /** Takes up a table that is to be followed with no copy, at its first row event. */
    public void adopt(TrackedTable table, FilePosition end) throws SQLException, InterruptedException {
        if (table.followed() != null) {
            return;
        }
        boolean awaitsCopy = table.wantsCopy();
        boolean interruptsLog =
                keepsLog(table) && !table.wasPassedOver() && (table.generation() != null || !awaitsCopy);
        if (!awaitsCopy || interruptsLog) {
            if (table.shape() == null && !describe(table, end)) {
                table.loseTrack();
            } else {
                Optional<BatchChain> chain = begin(table, BatchChain::ofAdopted);
                if (awaitsCopy) {
                    table.wantCopy();
                }
                // The catalog may say otherwise to the next run, so it is stored before any batch tells of it.
                outbox.flush();
                chain.ifPresent(BatchChain::announce);
            }
        }
        if (table.followed() == null) {
            if (interruptsLog) {
                host.error(
                        "The change log of " + table.name() + " lacks its changes from "
                                + outbox.position().file()
                                + " until its next copy, because the table's columns at that position cannot be known. The copy shows what they came to.");
            }
            table.passOver();
        }
    }

    /** Gives a table that has no shape the catalog's, if that is sure to have held since a position. */
    public boolean describe(TrackedTable table, FilePosition since) throws SQLException {
        Optional<SourceTable> described = shapeSince(table, since);
        described.ifPresent(table::confirm);
        return described.isPresent();
    }

    /** Compares a table's shape with the catalog's at once, and returns whether it has held since a position. If not, it awaits a copy. */
    boolean confirmNow(TrackedTable table, FilePosition since) throws SQLException {
        SourceTable described = shapeSince(table, since).orElse(null);
        if (described == null) {
            tables.copyAgain(table.name(), "the binlog holds a column of it whose place is not known");
            table.loseTrack();
            return false;
        }
        return tables.agreesWithCatalog(table, described);
    }

    private Optional<SourceTable> shapeSince(TrackedTable table, FilePosition since) throws SQLException {
        while (true) {
            try {
                SourceCatalog.Description now = source.catalog().describe(table.name());
                return source.statements().shapeHolds(table.name(), since, now.asOf())
                        ? Optional.of(now.table())
                        : Optional.empty();
            } catch (TableUnavailable e) {
                if (e.reason() != TableUnavailable.Reason.BUSY) {
                    return Optional.empty();
                }
            }
        }
    }
}
