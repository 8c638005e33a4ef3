package io.hivesync.mysql.schema;

import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.value.Formula;
import io.hivesync.mysql.value.SourceColumn;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * A table's shape on the source.
 *
 * @param version as in {@link TableDefinition}
 * @param lastId the highest id that any of its columns has had
 * @param key indexes into {@code columns}: the primary key, or else a unique index of NOT NULL columns, or else none
 * @param charset the default for new columns
 */
public record SourceTable(
        int version,
        int lastId,
        List<SourceColumn> columns,
        List<UniqueIndex> uniques,
        List<Integer> key,
        String charset,
        String comment,
        Storage storage) {

    public SourceTable {
        // A state of format 1 has no storage.
        storage = Objects.requireNonNullElse(storage, Storage.UNKNOWN);
    }

    /** Returns the shape that CREATE TABLE starts from. */
    public static SourceTable empty(String databaseCharset) {
        return new SourceTable(0, 0, List.of(), List.of(), List.of(), databaseCharset, "", Storage.UNKNOWN);
    }

    /**
     * Chooses the key of a table with these columns and indexes.
     *
     * @param preferred the ids of columns that stay the key for as long as they can, unless there is a primary one
     */
    public static List<Integer> keyOf(List<SourceColumn> columns, List<UniqueIndex> uniques, List<Integer> preferred) {
        List<Integer> ids = columns.stream().map(SourceColumn::id).toList();
        Predicate<UniqueIndex> isPreferred =
                unique -> Set.copyOf(unique.columns()).equals(Set.copyOf(preferred));
        return uniques.stream()
                .filter(unique -> unique.isPrimary() || unique.ordered())
                .filter(unique -> unique.columns().stream()
                        .noneMatch(id -> columns.get(ids.indexOf(id)).nullable()))
                .min(Comparator.comparing((UniqueIndex unique) -> !unique.isPrimary())
                        .thenComparing(unique -> !unique.columns().equals(preferred))
                        .thenComparing(unique -> !isPreferred.test(unique)))
                .map(unique -> unique.columns().stream().map(ids::indexOf).toList())
                .orElse(List.of());
    }

    public boolean hasKey() {
        return !key.isEmpty();
    }

    /** Returns the place of the column with this id, or -1 if there is none. */
    public int placeOf(int id) {
        return ids().indexOf(id);
    }

    public List<Integer> ids() {
        return columns.stream().map(SourceColumn::id).toList();
    }

    public List<SourceColumn> keyColumns() {
        return key.stream().map(columns::get).toList();
    }

    public List<Integer> keyIds() {
        return keyColumns().stream().map(SourceColumn::id).toList();
    }

    /** Returns the places of the key's columns whose text alone does not tell rows apart. */
    public List<Integer> ambiguousKeyColumns() {
        return key.stream()
                .filter(column -> columns.get(column).type().textCanBeAmbiguous())
                .toList();
    }

    /** Returns the shape of a new table that is made LIKE this one. */
    public SourceTable fresh() {
        return inVersion(1).withColumns(List.copyOf(Lists.transform(columns, column -> column.startingAs(null))));
    }

    /** The changed columns must be the same ones in the same order, with other details. */
    public SourceTable withColumns(List<SourceColumn> changed) {
        return new SourceTable(version, lastId, changed, uniques, key, charset, comment, storage);
    }

    /** Tells whether the table holds each value just as a row event has it. */
    public boolean storesAsLogged() {
        return columns.stream().allMatch(column -> storage.keeps(column.type()));
    }

    /**
     * Returns the places of the generated columns whose values in a row event may differ from those that a copy reads.
     * A virtual column may depend on the session's time zone. In a system-versioned table, MariaDB logs values that it
     * computed too early, or anew for a delete.
     */
    public List<Integer> unreliableColumns() {
        return IntStream.range(0, columns.size())
                .filter(place -> {
                    Formula formula = columns.get(place).formula();
                    return formula != null && (storage.versioned() || (!formula.stored() && readsZone(formula)));
                })
                .boxed()
                .toList();
    }

    public boolean storesGenerated() {
        return columns.stream().map(SourceColumn::formula).anyMatch(formula -> formula != null && formula.stored());
    }

    boolean readsZone(Formula formula) {
        return formula.calls() == Formula.Calls.ZONED
                || columns.stream().anyMatch(column -> column.type().is("timestamp") && formula.reads(column.name()));
    }

    /** Returns the place of the declared ROW END column, or -1 if there is none. */
    public int rowEndPlace() {
        return columns.stream().map(SourceColumn::filling).toList().indexOf(SourceColumn.Filling.ROW_END);
    }

    public SourceTable inVersion(int newVersion) {
        return new SourceTable(newVersion, lastId, columns, uniques, key, charset, comment, storage);
    }

    public TableDefinition toDefinition() {
        List<Column> all = columns.stream().map(SourceColumn::toColumn).toList();
        return new TableDefinition(version, all, key, !ambiguousKeyColumns().isEmpty(), comment);
    }
}
