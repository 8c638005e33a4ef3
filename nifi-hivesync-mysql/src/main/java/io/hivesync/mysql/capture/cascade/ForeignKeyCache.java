package io.hivesync.mysql.capture.cascade;

import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Keeps the source's foreign keys as the catalog last showed them, and the shapes of parents that are not captured. */
public final class ForeignKeyCache {
    /** Tells whether a foreign key's values read alike at its two ends, for as long as those have these shapes. */
    private record Comparison(SourceTable child, @Nullable SourceTable parent, boolean alike) {}

    private final SourceReaders source;
    private final TrackedTables tables;
    private final boolean looksUp;
    private final Map<TableName, Optional<RowCodec>> uncaptured = new HashMap<>();
    private final Map<ForeignKey, Comparison> comparisons = new HashMap<>();
    private @Nullable ForeignKeyGraph graph;
    private long generationsAtLoad;

    public ForeignKeyCache(SourceReaders source, TrackedTables tables, boolean canReadMirrors) {
        this.source = source;
        this.tables = tables;
        this.looksUp = canReadMirrors && !tables.sendsEvents();
    }

    /** Tells whether child rows can be looked up in Hive at all. */
    boolean looksUp() {
        return looksUp;
    }

    ForeignKeyGraph current() throws SQLException {
        // A table that has begun since the last load may have been waiting for a grant, which reveals more foreign
        // keys.
        if (graph == null || (!graph.isWhole() && generationsAtLoad != tables.generationsBegun())) {
            generationsAtLoad = tables.generationsBegun();
            graph = load();
            // These copies will be refused for the same cause, with an error that names the missing grant.
            graph.unwatched()
                    .forEach((table, hidden) ->
                            tables.copyAgain(table, "the account may not see the foreign keys of " + hidden));
        }
        return graph;
    }

    private ForeignKeyGraph load() throws SQLException {
        ForeignKeyGraph seen = ForeignKeyGraph.load(source.server(), tables.names());
        if (seen.unwatched().keySet().stream().noneMatch(tables::includes)) {
            return seen;
        }
        // A connection keeps the global rights that the account had when it was opened, so a new one may see more.
        try (SourceServer anew = source.server().connectAgain()) {
            return ForeignKeyGraph.load(anew, tables.names());
        }
    }

    /** Tells whether a parent's value reads the same in the child. It does not for two ENUMs with different labels. */
    @SuppressWarnings("ReferenceEquality") // Each change of a shape makes a new object, and this runs for every row.
    public boolean joinsAlike(ForeignKey key) {
        SourceTable child = shapeOf(key.child());
        SourceTable parent = shapeOf(key.parent());
        if (child == null) {
            return true;
        }
        Comparison known = comparisons.get(key);
        if (known == null || known.child() != child || known.parent() != parent) {
            known = new Comparison(child, parent, compare(key, child, parent));
            comparisons.put(key, known);
        }
        return known.alike();
    }

    // If the parent's shape is not known, only a column with labels is in doubt.
    private static boolean compare(ForeignKey key, SourceTable child, @Nullable SourceTable parent) {
        return IntStream.range(0, key.columns().size()).allMatch(part -> {
            SourceType own = typeOf(child, key.columns().get(part));
            SourceType theirs =
                    parent == null ? null : typeOf(parent, key.referenced().get(part));
            return own == null || (theirs == null ? own.labels().isEmpty() : own.storesLike(theirs));
        });
    }

    private @Nullable SourceTable shapeOf(TableName name) {
        TrackedTable table = tables.find(name);
        Optional<RowCodec> codec = uncaptured.getOrDefault(name, Optional.empty());
        return table != null ? table.shape() : codec.map(RowCodec::table).orElse(null);
    }

    private static @Nullable SourceType typeOf(SourceTable table, String name) {
        int place = ChildSearches.placesOf(List.of(name), table).get(0);
        return place < 0 ? null : table.columns().get(place).type();
    }

    /** Returns the foreign keys by which changes have been judged since the last DDL, if any have. */
    Optional<ForeignKeyGraph> inUse() {
        return Optional.ofNullable(graph);
    }

    /** Forgets what was read before the DDL statement that begins at this position. */
    void mayHaveChanged(FilePosition statement) {
        uncaptured.clear();
        comparisons.clear();
        if (graph != null && statement.hasReached(graph.readFrom())) {
            graph = null;
        }
    }

    /** Tells whether the reader must keep a table's rows, because it or a table that it cascades to is captured. */
    public boolean isWanted(TableName name) {
        try {
            return tables.includes(name) || feedsCaptured(name);
        } catch (SQLException e) {
            // The fault shows again when the transaction is applied, and rows that were not kept only cost a copy.
            return false;
        }
    }

    private boolean feedsCaptured(TableName name) throws SQLException {
        if (!looksUp) {
            return false;
        }
        ForeignKeyGraph known = current();
        return known.referring(name).stream()
                .flatMap(key -> known.reachOf(key).stream())
                .anyMatch(tables::includes);
    }

    /** Returns the codec of an uncaptured parent of a captured table, if its shape at this position is known. */
    Optional<RowCodec> codecOf(TableName name, FilePosition position) throws SQLException {
        if (tables.includes(name) || !feedsCaptured(name)) {
            return Optional.empty();
        }
        Optional<RowCodec> codec = uncaptured.get(name);
        if (codec == null) {
            codec = describe(name, position);
            uncaptured.put(name, codec);
        }
        return codec;
    }

    private Optional<RowCodec> describe(TableName name, FilePosition position) throws SQLException {
        try {
            SourceTable shape = source.shapeSince(name, position).orElse(null);
            return shape == null ? Optional.empty() : Optional.of(new RowCodec(shape, List.of(), source.charsets()));
        } catch (TableUnavailable e) {
            return Optional.empty();
        }
    }
}
