package io.hivesync.mysql.statement;

import io.hivesync.model.TableName;
import io.hivesync.mysql.schema.Alteration;
import org.jspecify.annotations.Nullable;

/**
 * What a statement does to one table. For a whole database, the table's name is empty.
 *
 * @param other the new name, or the table that a new one is LIKE
 * @param clauses for the kinds that create or alter
 */
public record Effect(Kind kind, TableName table, @Nullable TableName other, Alteration clauses) {
    public enum Kind {
        /** A new table takes the place of any of that name. */
        CREATED,
        CREATED_IF_ABSENT,
        ALTERED,
        RENAMED,
        TRUNCATED,
        DROPPED,
        /** Its rows were written anew, in the same shape, by OPTIMIZE TABLE. */
        REBUILT,
        DATABASE_CREATED,
        DATABASE_CREATED_IF_ABSENT,
        DATABASE_ALTERED,
        DATABASE_DROPPED,
        TEMPORARY_CREATED,
        TEMPORARY_DROPPED,
        /** It was written in statement format. The table's name is empty if only the database is known. */
        WRITTEN
    }

    Effect(Kind kind, TableName table) {
        this(kind, table, null, new Alteration());
    }

    /** Tells whether it is DDL on tables that are not temporary. */
    public boolean isTableDdl() {
        return switch (kind) {
            case CREATED, CREATED_IF_ABSENT, ALTERED, RENAMED, TRUNCATED, DROPPED, DATABASE_DROPPED -> true;
            case DATABASE_CREATED, DATABASE_CREATED_IF_ABSENT, DATABASE_ALTERED -> false;
            case TEMPORARY_CREATED, TEMPORARY_DROPPED, REBUILT, WRITTEN -> false;
        };
    }

    /** Tells whether the columns or the key of the table of this name can differ before and after. */
    public boolean mayReshape(TableName name) {
        return switch (kind) {
            case CREATED, DROPPED -> table.equals(name);
            case ALTERED -> table.equals(name) && clauses.mayReshape();
            case RENAMED -> table.equals(name) || name.equals(other);
            case DATABASE_DROPPED -> table.database().equals(name.database());
            default -> false;
        };
    }
}
