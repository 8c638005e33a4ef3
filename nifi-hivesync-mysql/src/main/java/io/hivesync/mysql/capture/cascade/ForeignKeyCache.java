package io.hivesync.mysql.capture.cascade;

import io.hivesync.model.TableName;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.capture.state.CaptureHost;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.tables.SourceReaders;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.SourceCatalog;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The source's foreign keys as the catalog last showed them, and the means to read the rows of parents that are not captured. */
public final class ForeignKeyCache {
    private final SourceReaders source;
    private final TrackedTables tables;
    private final boolean looksUp;
    private final Map<TableName, Optional<RowCodec>> uncaptured = new HashMap<>();
    private @Nullable ForeignKeyGraph cascades;
    private long livesAtLoad;

    public ForeignKeyCache(SourceReaders source, TrackedTables tables, CaptureSettings settings, CaptureHost host) {
        this.source = source;
        this.tables = tables;
        this.looksUp = host.link().mirrors().isPresent() && settings.events().isEmpty();
    }

    /** Whether children can be looked up in Hive at all. */
    boolean looksUp() {
        return looksUp;
    }

    ForeignKeyGraph current() throws SQLException {
        // A table that has begun since may have been waiting for a grant, which shows more foreign keys too.
        if (cascades == null || (!cascades.isWhole() && livesAtLoad != tables.lives())) {
            livesAtLoad = tables.lives();
            cascades = load();
            // Its copy is refused for the same cause, and names the grant.
            cascades.unwatched()
                    .forEach((table, hidden) ->
                            tables.copyAgain(table, "the account may not see the foreign keys of " + hidden));
        }
        return cascades;
    }

    private ForeignKeyGraph load() throws SQLException {
        List<TableName> captured = tables.all().stream().map(TrackedTable::name).toList();
        SourceServer server = source.server();
        ForeignKeyGraph seen = ForeignKeyGraph.load(server, captured);
        if (seen.unwatched().keySet().stream().noneMatch(tables::includes)) {
            return seen;
        }
        // A connection keeps the global rights that the account had when it was opened.
        try (SourceServer anew = server.beside(server.connector().node())) {
            return ForeignKeyGraph.load(anew, captured);
        }
    }

    /**
     * Whether a value of the parent's reads the same in the child. Where the parent's shape is not at hand, only labels are in doubt.
     */
    boolean joinsAlike(ForeignKey key) {
        SourceTable child = shapeOf(key.child());
        SourceTable parent = shapeOf(key.parent());
        if (child == null) {
            return true;
        }
        return IntStream.range(0, key.columns().size()).allMatch(part -> {
            SourceType own = typeOf(child, key.columns().get(part));
            SourceType theirs =
                    parent == null ? null : typeOf(parent, key.referenced().get(part));
            return own == null || (theirs == null ? own.labels().isEmpty() : own.storesLike(theirs));
        });
    }

    private @Nullable SourceTable shapeOf(TableName name) {
        TrackedTable table = tables.find(name);
        return table != null
                ? table.shape()
                : uncaptured
                        .getOrDefault(name, Optional.empty())
                        .map(RowCodec::table)
                        .orElse(null);
    }

    private static @Nullable SourceType typeOf(SourceTable table, String name) {
        int place = ChildSearches.placesOf(
                        List.of(name),
                        table.columns().stream().map(SourceColumn::name).toList())
                .get(0);
        return place < 0 ? null : table.columns().get(place).type();
    }

    /** Those that changes have gone by since the last DDL, if any. */
    Optional<ForeignKeyGraph> inUse() {
        return Optional.ofNullable(cascades);
    }

    /** Takes the position before a statement that changes tables. */
    void mayHaveChanged(FilePosition statement) {
        uncaptured.clear();
        if (cascades != null && statement.hasReached(cascades.readFrom())) {
            cascades = null;
        }
    }

    /** Whether the reader must keep a table's rows. */
    public boolean isWanted(TableName name) {
        try {
            return tables.includes(name) || feedsCaptured(name);
        } catch (SQLException e) {
            // It shows again when the transaction is applied, and rows that were not kept cost a copy.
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

    /** For a parent that is not captured. Empty where it has no captured child, or its shape at this position is not known. */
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
            SourceCatalog.Description now = source.catalog().describe(name);
            return source.statements().shapeHolds(name, position, now.asOf())
                    ? Optional.of(new RowCodec(now.table(), List.of(), source.charsets()))
                    : Optional.empty();
        } catch (TableUnavailable e) {
            return Optional.empty();
        }
    }
}
