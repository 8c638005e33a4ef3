package io.hivesync.mysql.schema;

import io.hivesync.model.TableName;
import io.hivesync.mysql.value.ColumnNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The clauses of one CREATE TABLE or ALTER TABLE, gathered as they are read. Their order hardly matters to the server. */
public final class Alteration {
    /**
     * A column that is added, or declared anew.
     *
     * @param oldName null for one that is added
     * @param after null to stay or come last, and empty to come first
     * @param conditional whether it is passed over if the table has no such old column, or already has the new one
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
    public final Set<String> droppedColumns = new TreeSet<>(ColumnNames.ORDER);
    public final Map<String, String> renamedColumns = new TreeMap<>(ColumnNames.ORDER);
    public final Set<String> newDefaults = new TreeSet<>(ColumnNames.ORDER);
    /** Whether each column of a SET VISIBLE or SET INVISIBLE is visible afterwards. */
    public final Map<String, Boolean> visibility = new TreeMap<>(ColumnNames.ORDER);

    /** The columns of a new period, which become NOT NULL. */
    public final Set<String> periodColumns = new TreeSet<>(ColumnNames.ORDER);

    public final List<UniqueClause> uniques = new ArrayList<>();
    public final Set<String> droppedIndexes = new TreeSet<>(ColumnNames.ORDER);
    public final Map<String, String> renamedIndexes = new TreeMap<>(ColumnNames.ORDER);

    /** The table's new default; empty where it stays. */
    public String charset = "";

    /** The character set that all text is converted to; empty for none. */
    public String convertTo = "";

    public @Nullable String comment;

    /** The table's new engine; empty where it stays. */
    public String engine = "";

    /** Whether the table is system-versioned afterwards; null where that stays. */
    public @Nullable Boolean versioned;

    /** The tables that a MERGE table is made of. */
    public final List<TableName> union = new ArrayList<>();

    /** Whether the server may write every row anew, as it does for nearly any clause where it cannot change the table in place. */
    public boolean mayRebuild;

    /** Whether the statement has ALGORITHM = COPY. */
    public boolean demandsRebuild;

    /** Whether rows may have come or gone, as with a partition. */
    public boolean changesRows;

    public boolean mayDropForeignKey;

    /** Whether it is an ALTER IGNORE, which drops rows and changes values where another would fail. */
    public boolean ignoresErrors;

    /** False once a clause could not be read. The table may then have become anything. */
    public boolean understood = true;

    /** Whether it is of a kind that InnoDB seldom does in place. */
    public boolean likelyRebuilds() {
        return demandsRebuild
                || !engine.isEmpty()
                || !convertTo.isEmpty()
                || columns.stream().anyMatch(clause -> clause.oldName() != null);
    }

    /** Whether the table's columns or its key can differ afterwards. */
    public boolean mayReshape() {
        return !understood
                || versioned != null
                || !convertTo.isEmpty()
                || !renamedColumns.isEmpty()
                || Stream.of(columns, droppedColumns, periodColumns, uniques, droppedIndexes, union)
                        .anyMatch(some -> !some.isEmpty());
    }
}
