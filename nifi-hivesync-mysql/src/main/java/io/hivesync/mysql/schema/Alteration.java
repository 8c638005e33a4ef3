package io.hivesync.mysql.schema;

import io.hivesync.model.Names;
import io.hivesync.model.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clauses of one CREATE TABLE or ALTER TABLE, gathered as read. Their order hardly matters to the server. */
public final class Alteration {
    /**
     * A column that is added, or declared anew.
     *
     * @param oldName null for one that is added
     * @param after null to stay or come last, and empty to come first
     * @param conditional whether it is skipped if the table has no such old column, or already has the new one
     */
    public record ColumnClause(
            @Nullable String oldName,
            ColumnSpec column,
            @Nullable String after,
            boolean conditional) {}

    /**
     * A unique index that is added.
     *
     * @param name empty where the server chooses it
     * @param prefixed the columns of which it holds only the beginning
     * @param hashed whether it asks MariaDB for an index of hashes
     */
    public record UniqueClause(
            String name, List<String> columns, Set<String> prefixed, boolean hashed, boolean conditional) {}

    public final List<ColumnClause> columns = new ArrayList<>();
    public final Set<String> droppedColumns = new TreeSet<>(Names.COLUMN_ORDER);
    public final Map<String, String> renamedColumns = new TreeMap<>(Names.COLUMN_ORDER);
    public final Set<String> newDefaults = new TreeSet<>(Names.COLUMN_ORDER);
    /** This says for each column of a SET VISIBLE or SET INVISIBLE whether it is visible afterwards. */
    public final Map<String, Boolean> visibility = new TreeMap<>(Names.COLUMN_ORDER);

    /** These columns form a new period, and so become NOT NULL. */
    public final Set<String> periodColumns = new TreeSet<>(Names.COLUMN_ORDER);

    public final List<UniqueClause> uniques = new ArrayList<>();
    public final Set<String> droppedIndexes = new TreeSet<>(Names.COLUMN_ORDER);
    public final Map<String, String> renamedIndexes = new TreeMap<>(Names.COLUMN_ORDER);

    /** This is the table's new default character set, or empty if it stays. */
    public String charset = "";

    /** All text is converted to this character set, unless it is empty. */
    public String convertTo = "";

    public @Nullable String comment;

    /** This is the table's new engine, or empty if it stays. */
    public String engine = "";

    /** This says whether the table is system-versioned afterwards, and is null if that stays. */
    public @Nullable Boolean versioned;

    /** A MERGE table is made of these tables. */
    public final List<TableName> union = new ArrayList<>();

    /** This is set if the server may write every row anew, as it does for nearly any clause not applied in place. */
    public boolean mayRebuild;

    /** This is set by ALGORITHM = COPY. */
    public boolean demandsRebuild;

    /** This is set if rows may have come or gone, as when a partition is dropped. */
    public boolean changesRows;

    public boolean mayDropForeignKey;
    public boolean addsForeignKey;

    /** This is set by ALTER IGNORE, which drops rows and changes values where another ALTER would fail. */
    public boolean ignoresErrors;

    /** This is cleared when a clause cannot be read. The table may then have become anything. */
    public boolean understood = true;

    /** Tells whether it is of a kind that InnoDB seldom does in place. */
    public boolean likelyRebuilds() {
        return demandsRebuild
                || !engine.isEmpty()
                || !convertTo.isEmpty()
                || columns.stream().anyMatch(clause -> clause.oldName() != null);
    }

    /** Tells whether the table's columns or its key can differ afterwards. */
    public boolean mayReshape() {
        return !understood
                || versioned != null
                || !convertTo.isEmpty()
                || !renamedColumns.isEmpty()
                || Stream.of(columns, droppedColumns, periodColumns, uniques, droppedIndexes, union)
                        .anyMatch(some -> !some.isEmpty());
    }
}
