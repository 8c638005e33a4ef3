package io.hivesync.mysql.capture.cascade;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.model.rules.Mask;
import io.hivesync.model.rules.TableRules;
import io.hivesync.mysql.capture.outbox.BinlogCursor;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.CascadeLookups.Cause;
import io.hivesync.mysql.capture.outbox.CascadeLookups.Lookup;
import io.hivesync.mysql.capture.state.CaptureState.Search;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.order.BatchChain;
import io.hivesync.store.MirrorReader;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Opens the {@link CascadeLookups} that a change of a parent row calls for. A child table that cannot be looked up in
 * Hive is copied again, with every table that the cascade can reach through it.
 */
public record ChildSearches(
        ForeignKeyCache foreignKeys, TrackedTables tables, BinlogCursor cursor, CascadeLookups lookups) {
    // Under any collation, a number or a UUID equals only itself, apart from letter case.
    private static final Pattern ONE_SPELLING = Pattern.compile("[\\d-]*|[\\p{XDigit}-]{16,}");

    static final String MASKED_UNLIKE =
            "a foreign key may have carried a change to it, and its two ends are not masked by the same hash";

    /** Searches the next level for the children of a row that a repair has found gone. */
    public void gone(TrackedTable table, Row key, Cause cause) throws SQLException {
        eachChild(table, key, (child, value) -> leftByNow(child, cause.deeper(), value));
    }

    /** Searches the next level for the children of a row that a cascade may have moved to this key. */
    public void moved(TrackedTable table, Row key, Cause cause) throws SQLException {
        if (!cause.isDeepest()) {
            gone(table, key, cause);
            eachChild(table, key, (child, value) -> arrived(child, cause.deeper(), value));
        }
    }

    private void eachChild(TrackedTable table, Row row, BiConsumer<ForeignKey, List<@Nullable String>> action)
            throws SQLException {
        TableDefinition definition = table.chain().definition();

        for (ForeignKey key : foreignKeys.current().referring(table.name())) {
            if (!masksAlike(key)) {
                giveUp(key, MASKED_UNLIKE);
            } else if (definition.key().containsAll(sentPlacesOf(key.referenced(), table))) {
                action.accept(key, valueOf(row, key.referenced(), table));
            }
        }
    }

    /**
     * Searches for orphans below the tables that a cascade reaches while they are being copied. The copy leaves out the
     * rows that the cascade has removed, so Hive never shows their keys.
     */
    public void watchCopies() throws SQLException {
        for (Map.Entry<TableName, Cause> entry : lookups.unsettled().entrySet()) {
            TrackedTable table = tables.find(entry.getKey());
            if (table != null && table.isCopying()) {
                for (ForeignKey key : foreignKeys.current().referring(table.name())) {
                    open(key, Search.ORPHANS, entry.getValue().atTop());
                }
            }
        }
    }

    /** Searches Hive for the child rows that hold a parent's old value and are older than the sequence. */
    void left(ForeignKey key, Cause cause, List<@Nullable String> value, Sequence before) {
        add(key, Search.LEFT, cause, value, before);
    }

    /** Searches Hive for a parent's old value among all child rows that have gone out so far. */
    void leftByNow(ForeignKey key, Cause cause, List<@Nullable String> value) {
        Generation child = tables.followed(key.child());
        Sequence transaction = cursor.nextTransaction();
        left(key, cause, value, child == null ? transaction.nextCopy() : child.chain.next(transaction));
    }

    /** Searches the source for a parent's new value, if the cascade gives the children keys that Hive cannot know. */
    void arrived(ForeignKey key, Cause cause, List<@Nullable String> value) {
        if (movesKeys(key)) {
            add(key, Search.ARRIVED, cause, value, Sequence.NONE);
        }
    }

    private boolean movesKeys(ForeignKey key) {
        TrackedTable child = tables.followed(key.child()) == null ? null : tables.find(key.child());
        return key.onUpdate() == ForeignKey.Action.CASCADE
                && (child == null
                        || !Collections.disjoint(
                                sentPlacesOf(key.columns(), child),
                                child.chain().definition().key()));
    }

    /** Tells whether a parent's value, as it is sent, finds the children in Hive and shows nothing that a mask hides. */
    public boolean masksAlike(ForeignKey key) {
        return !tables.rules().settings().rules().protectColumns()
                || IntStream.range(0, key.columns().size()).allMatch(part -> {
                    Optional<Mask> own = maskOf(key.child(), key.columns().get(part));
                    return own.equals(maskOf(key.parent(), key.referenced().get(part)))
                            && own.stream().allMatch(Mask::tellsApart);
                });
    }

    private Optional<Mask> maskOf(TableName name, String column) {
        TableRules rules = tables.rules().settings().rules();
        return Optional.ofNullable(tables.find(name))
                .flatMap(table -> table.ruled()
                        .maskOf(column, rules)
                        .or(() -> rules.of(name).maskOf(column)));
    }

    /** Tells whether Hive has only some of a table's rows, so that a cascade can pass through others unseen. */
    boolean isFiltered(TableName table) {
        Generation generation = tables.followed(table);
        return generation != null && generation.selection.filter() != null;
    }

    /** Tells whether a table's filter reads one of these columns, so that a cascade can bring rows into it. */
    static boolean isFilteredBy(TrackedTable table, List<String> columns) {
        Selection.Filter filter = table.selection().filter();
        SourceTable shape = table.knownShape();
        return filter != null
                && placesOf(columns, shape).stream()
                        .anyMatch(place -> place >= 0
                                && filter.columns()
                                        .containsValue(
                                                shape.columns().get(place).id()));
    }

    /**
     * Searches for orphans below each table whose keys the cascade can move. If one cascade moves a row and the next
     * removes it, Hive never has the key in between, which is the one that the row's children refer to.
     *
     * @param hidden tells the further foreign keys whose parent rows may have left Hive before a lookup can find them
     */
    void seekOrphansBelow(ForeignKey key, Cause cause, Predicate<ForeignKey> hidden, Set<ForeignKey> visited) {
        for (ForeignKey next : graph().referring(key.child())) {
            if (key.leadsTo(next) && visited.add(next)) {
                if (movesKeys(key) || hidden.test(next)) {
                    open(next, Search.ORPHANS, cause);
                }
                seekOrphansBelow(next, cause, hidden, visited);
            }
        }
    }

    /** Tells whether both ends of a foreign key are mirrors that can be searched. */
    boolean canJoin(ForeignKey key) {
        return endOf(tables.find(key.child()), key.columns()) != null
                && endOf(tables.find(key.parent()), key.referenced()) != null;
    }

    private void add(ForeignKey key, Search search, Cause cause, List<@Nullable String> value, Sequence before) {
        List<String> whole = value.stream().filter(Objects::nonNull).toList();
        Lookup lookup = whole.size() < value.size() ? null : open(key, search, cause);
        if (lookup != null) {
            lookup.add(whole, before, cause.time());
            if (search == Search.LEFT && hasOtherSpellings(key, whole)) {
                open(key, Search.ORPHANS, cause.atTop());
            }
        }
    }

    // The server demands that the child's columns have the parent's collations, so the child's shape tells both.
    private boolean hasOtherSpellings(ForeignKey key, List<String> value) {
        SourceTable shape = tables.shapeOf(key.child());
        return shape != null
                && shape.columns().stream().anyMatch(column -> {
                    int part = column.type().charset().isEmpty()
                            ? -1
                            : key.columns().indexOf(column.name().toLowerCase(Locale.ROOT));
                    return part >= 0
                            && !column.type().collation().endsWith("_bin")
                            && (!ONE_SPELLING.matcher(value.get(part)).matches()
                                    || maskOf(key.child(), column.name()).isPresent());
                });
    }

    private @Nullable Lookup open(ForeignKey key, Search search, Cause cause) {
        TrackedTable child = tables.find(key.child());
        Generation generation = tables.followed(key.child());
        boolean searchable = foreignKeys.looksUp()
                && child != null
                && (generation == null ? child.wantsCopy() : endOf(child, key.columns()) != null);
        if (!searchable || !foreignKeys.joinsAlike(key)) {
            String where = searchable ? " to columns that read it differently" : " to it";
            giveUp(key, "a foreign key may have carried a change of " + key.parent() + where);
            return null;
        }
        boolean rewrites = key.onDelete() == ForeignKey.Action.SET_NULL
                || (cause.updates() && key.onUpdate() != ForeignKey.Action.NONE);
        if (generation != null && rewrites && isFilteredBy(requireNonNull(child), key.columns())) {
            giveUp(key, "a foreign key may have changed a column that its where reads");
            return null;
        }
        if (generation != null) {
            generation.sample.forget();
            TableDefinition definition = generation.chain.definition();
            // A repair tells only the keys of the rows that have gone, so the next level must refer to the key.
            for (ForeignKey next : graph().referring(key.child())) {
                if (key.leadsTo(next)
                        && !definition.key().containsAll(sentPlacesOf(next.referenced(), requireNonNull(child)))) {
                    String reason = "its foreign key refers to other columns than the key of " + key.child();
                    giveUp(next, reason + ", which a cascade may have changed");
                } else if (key.leadsTo(next) && cause.updates() && isFiltered(key.child()) && movesKeys(key)) {
                    giveUp(
                            next,
                            "a cascade may have changed the keys of rows of " + key.child()
                                    + " that its where leaves out");
                }
            }
        }
        return lookups.open(key, search, graph().reachOf(key), cause);
    }

    /** Describes one end of a foreign key for a lookup in Hive. It is null unless a table there has all rows, a key and these columns. */
    public MirrorReader.@Nullable End endOf(@Nullable TrackedTable table, List<String> columns) {
        BatchChain chain = table == null || table.followed() == null ? null : table.chain();
        if (table == null
                || chain == null
                || !chain.definition().hasKey()
                || (chain.target().keepsLog() && !isWholeLog(table))) {
            return null;
        }
        List<Integer> places = sentPlacesOf(columns, table);
        long lastBatch = chain.state().previous();
        return places.contains(-1) ? null : new MirrorReader.End(chain.id(), chain.definition(), places, lastBatch);
    }

    private boolean isWholeLog(TrackedTable table) {
        Sequence floor = table.chain().state().floor();
        return !table.chain().target().existing()
                && (floor.belongsToCopy()
                        || (floor.isAfter(Sequence.NONE)
                                && tables.rules().of(table.name()).copies()));
    }

    /** Schedules copies of every table that a cascade through this foreign key can reach. */
    void giveUp(ForeignKey key, String reason) {
        graph().reachOf(key).forEach(table -> tables.copyAgain(table, reason));
    }

    /** Returns the index in a followed table's definition of each column of a foreign key, or -1 for one that is not sent. */
    static List<Integer> sentPlacesOf(List<String> names, TrackedTable table) {
        SourceTable shape = table.knownShape();
        Map<Integer, Integer> sent = table.chain().definition().places();
        return placesOf(names, shape).stream()
                .map(place -> place < 0
                        ? place
                        : sent.getOrDefault(shape.columns().get(place).id(), -1))
                .toList();
    }

    /** Returns the place of each column of a foreign key, or -1 for one that the table lacks. */
    static List<Integer> placesOf(List<String> names, SourceTable table) {
        List<String> lower = table.columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .toList();
        return names.stream().map(lower::indexOf).toList();
    }

    /** Prints the values that a row, as it is sent, has in the columns of a foreign key. A missing row gives only nulls. */
    public static List<@Nullable String> valueOf(@Nullable Row row, List<String> columns, TrackedTable table) {
        return valueOf(
                row,
                sentPlacesOf(columns, table),
                (place, value) ->
                        table.chain().definition().columns().get(place).type().print(value));
    }

    static List<@Nullable String> valueOf(
            @Nullable Row row, List<Integer> places, BiFunction<Integer, Object, String> printer) {
        List<@Nullable String> parts = new ArrayList<>(places.size());
        for (int place : places) {
            Object value = row == null ? null : row.get(place);
            parts.add(value == null ? null : printer.apply(place, value));
        }
        return parts;
    }

    // Each caller got its foreign key from the graph, so that has been loaded.
    private ForeignKeyGraph graph() {
        return foreignKeys.inUse().orElseThrow();
    }
}
