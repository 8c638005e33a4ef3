package io.hivesync.mysql.capture.cascade;

import static java.util.Objects.requireNonNull;

import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.Outbox;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.store.MirrorReader;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Opens the {@link CascadeLookups} that a change of a parent calls for. A child that cannot be looked up is copied again, with all that lies below it. */
public final class ChildSearches {
    // No other spelling equals a number or a UUID but for its letter case.
    private static final Pattern ONE_SPELLING = Pattern.compile("[\\d-]*|[\\p{XDigit}-]{16,}");

    private final ForeignKeyCache foreignKeys;
    private final TrackedTables tables;
    private final Outbox outbox;
    private final CascadeLookups lookups;

    public ChildSearches(ForeignKeyCache foreignKeys, TrackedTables tables, Outbox outbox) {
        this.foreignKeys = foreignKeys;
        this.tables = tables;
        this.outbox = outbox;
        this.lookups = outbox.lookups();
    }

    /** Takes the key of a row that a repair has found gone. */
    public void gone(TrackedTable table, Row key, CascadeLookups.Cause cause) throws SQLException {
        eachChild(table, key, (child, value) -> leftByNow(child, cause.deeper(), value));
    }

    /** Takes the key of a row that a cascade may have moved there. */
    public void moved(TrackedTable table, Row key, CascadeLookups.Cause cause) throws SQLException {
        if (!cause.isDeepest()) {
            gone(table, key, cause);
            eachChild(table, key, (child, value) -> arrived(child, cause.deeper(), value));
        }
    }

    private void eachChild(TrackedTable table, Row row, BiConsumer<ForeignKey, List<@Nullable String>> action)
            throws SQLException {
        TableDefinition definition = requireNonNull(table.generation()).chain.definition();
        for (ForeignKey key : foreignKeys.current().referring(table.name())) {
            List<Integer> places = placesOf(key.referenced(), definition);
            if (definition.key().containsAll(places)) {
                action.accept(
                        key,
                        places.stream()
                                .map(place ->
                                        print(definition.columns().get(place).type(), row.get(place)))
                                .toList());
            }
        }
    }

    /** A copy leaves out rows that a cascade has removed, and Hive never shows their keys. Their children are found as orphans. */
    public void watchCopies() throws SQLException {
        for (Map.Entry<TableName, CascadeLookups.Cause> entry :
                lookups.unsettled().entrySet()) {
            TrackedTable table = tables.find(entry.getKey());
            if (table != null && table.isCopying()) {
                for (ForeignKey key : foreignKeys.current().referring(table.name())) {
                    open(
                            key,
                            CaptureState.Search.ORPHANS,
                            new CascadeLookups.Cause(entry.getValue().transaction(), 0));
                }
            }
        }
    }

    void left(ForeignKey key, CascadeLookups.Cause cause, List<@Nullable String> value, Sequence before) {
        add(key, CaptureState.Search.LEFT, cause, value, before);
    }

    /** The same for all of the child's rows that have gone out so far. */
    void leftByNow(ForeignKey key, CascadeLookups.Cause cause, List<@Nullable String> value) {
        TrackedTable.Life life = lifeOf(key.child());
        Sequence transaction = outbox.nextTransaction();
        left(key, cause, value, life == null ? transaction.nextCopy() : life.chain.next(transaction));
    }

    void arrived(ForeignKey key, CascadeLookups.Cause cause, List<@Nullable String> value) {
        // Where the child's key stays, Hive knows it.
        if (movesKeys(key)) {
            add(key, CaptureState.Search.ARRIVED, cause, value, Sequence.NONE);
        }
    }

    private boolean movesKeys(ForeignKey key) {
        TrackedTable.Life life = lifeOf(key.child());
        return key.onUpdate() == ForeignKey.Action.CASCADE
                && (life == null
                        || placesOf(key.columns(), life.chain.definition()).stream()
                                .anyMatch(life.chain.definition().key()::contains));
    }

    /** A row that one cascade moves and the next removes is never in Hive under the key between, which its new children refer to. */
    void seekOrphansBelow(ForeignKey key, CascadeLookups.Cause cause) {
        seekOrphansBelow(key, cause, new HashSet<>());
    }

    private void seekOrphansBelow(ForeignKey key, CascadeLookups.Cause cause, Set<ForeignKey> passed) {
        for (ForeignKey next : known().referring(key.child())) {
            if (key.leadsTo(next) && passed.add(next)) {
                if (movesKeys(key)) {
                    open(next, CaptureState.Search.ORPHANS, cause);
                }
                seekOrphansBelow(next, cause, passed);
            }
        }
    }

    private void add(
            ForeignKey key,
            CaptureState.Search search,
            CascadeLookups.Cause cause,
            List<@Nullable String> value,
            Sequence before) {
        List<String> whole = value.stream().filter(Objects::nonNull).toList();
        CascadeLookups.Lookup lookup = whole.size() < value.size() ? null : open(key, search, cause);
        if (lookup != null) {
            lookup.add(whole, before);
            if (search == CaptureState.Search.LEFT && hasOtherSpellings(key, whole)) {
                open(key, CaptureState.Search.ORPHANS, new CascadeLookups.Cause(cause.transaction(), 0));
            }
        }
    }

    private boolean hasOtherSpellings(ForeignKey key, List<String> value) {
        // The child's columns have the parent's collations.
        TrackedTable child = tables.find(key.child());
        SourceTable shape = child == null ? null : child.shape();
        return shape != null
                && shape.columns().stream().anyMatch(column -> {
                    int part = column.type().charset().isEmpty()
                            ? -1
                            : key.columns().indexOf(column.name().toLowerCase(Locale.ROOT));
                    return part >= 0
                            && !column.type().collation().endsWith("_bin")
                            && !ONE_SPELLING.matcher(value.get(part)).matches();
                });
    }

    private CascadeLookups.@Nullable Lookup open(
            ForeignKey key, CaptureState.Search search, CascadeLookups.Cause cause) {
        TrackedTable child = tables.find(key.child());
        TrackedTable.Life life = lifeOf(key.child());
        ForeignKeyGraph known = known();
        if (!foreignKeys.looksUp()
                || child == null
                || (life == null
                        ? !child.wantsCopy()
                        : endOf(child, key.columns()).isEmpty())) {
            giveUp(key, "a foreign key may have carried a change of " + key.parent() + " to it");
            return null;
        }
        if (!foreignKeys.joinsAlike(key)) {
            giveUp(
                    key,
                    "a foreign key may have carried a change of " + key.parent()
                            + " to columns that read it differently");
            return null;
        }
        if (life != null) {
            life.sample.forget();
        }
        // A repair tells only the keys of the rows that have gone.
        for (ForeignKey next : known.referring(key.child())) {
            if (key.leadsTo(next)
                    && life != null
                    && !life.chain
                            .definition()
                            .key()
                            .containsAll(placesOf(next.referenced(), life.chain.definition()))) {
                giveUp(
                        next,
                        "its foreign key refers to other columns than the key of " + key.child()
                                + ", which a cascade may have changed");
            }
        }
        return lookups.open(key, search, known.reachOf(key), cause);
    }

    /** As {@link ForeignKeyCache#joinsAlike}. */
    public boolean joinsAlike(ForeignKey key) {
        return foreignKeys.joinsAlike(key);
    }

    /** Empty where the table has no mirror with a key and these columns. */
    public Optional<MirrorReader.End> endOf(@Nullable TrackedTable table, List<String> columns) {
        TrackedTable.Life life = table == null ? null : table.followed();
        if (life == null || life.chain.keepsLog() || !life.chain.definition().hasKey()) {
            return Optional.empty();
        }
        List<Integer> places = placesOf(columns, life.chain.definition());
        return places.contains(-1)
                ? Optional.empty()
                : Optional.of(new MirrorReader.End(
                        life.chain.id(),
                        life.chain.definition(),
                        places,
                        life.chain.state().previous()));
    }

    public void giveUp(CascadeLookups.Lookup lookup, String reason) {
        lookup.reach.forEach(table -> tables.copyAgain(table, reason));
        lookups.done(lookup);
        outbox.changed();
    }

    void giveUp(ForeignKey key, String reason) {
        known().reachOf(key).forEach(table -> tables.copyAgain(table, reason));
    }

    private TrackedTable.@Nullable Life lifeOf(TableName name) {
        TrackedTable table = tables.find(name);
        return table == null ? null : table.followed();
    }

    private static List<Integer> placesOf(List<String> names, TableDefinition table) {
        return placesOf(names, table.columns().stream().map(Column::name).toList());
    }

    static List<Integer> placesOf(List<String> names, List<String> columns) {
        List<String> lower =
                columns.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        return names.stream().map(lower::indexOf).toList();
    }

    static @Nullable String print(ColumnType type, @Nullable Object value) {
        return value == null ? null : type.print(value);
    }

    // Whoever has a foreign key at hand has had them read.
    private ForeignKeyGraph known() {
        return foreignKeys.inUse().orElseThrow();
    }
}
