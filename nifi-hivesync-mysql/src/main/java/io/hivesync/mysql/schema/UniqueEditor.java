package io.hivesync.mysql.schema;

import io.hivesync.model.Names;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Works out a table's unique indexes after an {@link Alteration}. */
final class UniqueEditor {
    // MariaDB makes a unique index of hashes where the values can be longer than a tree takes.
    private static final int LONGEST_KEY = 3072;

    private final SourceTable old;
    private final Alteration clauses;
    private final List<SourceColumn> columns;
    private final List<UniqueIndex> uniques = new ArrayList<>();

    /** The columns must be as they are after the statement. */
    UniqueEditor(SourceTable old, Alteration clauses, List<SourceColumn> columns) {
        this.old = old;
        this.clauses = clauses;
        this.columns = columns;
    }

    List<UniqueIndex> edit() {

        for (UniqueIndex unique : old.uniques()) {
            List<Integer> left = unique.columns().stream()
                    .flatMap(id -> successorOf(id).stream())
                    .toList();
            if (!left.isEmpty() && !clauses.droppedIndexes.contains(unique.name())) {
                uniques.add(new UniqueIndex(
                        clauses.renamedIndexes.getOrDefault(unique.name(), unique.name()), left, unique.ordered()));
            }
        }
        clauses.uniques.forEach(this::add);
        return uniques.stream().map(unique -> unique.amongCurrentRows(columns)).toList();
    }

    // An index finds its columns by their old names, so it takes in a new column that has the name of one of them.
    private Optional<Integer> successorOf(int id) {
        String name = old.columns().get(old.placeOf(id)).name();
        return columns.stream()
                .filter(column -> column.id() == id || (column.id() > old.lastId() && column.isNamed(name)))
                .map(SourceColumn::id)
                .findFirst();
    }

    private void add(Alteration.UniqueClause clause) {
        String wanted = clause.name().isEmpty() ? clause.columns().get(0) : clause.name();
        if (clause.conditional() && isTaken(wanted)) {
            return;
        }
        List<Integer> ids = new ArrayList<>();
        long bytes = 0;
        for (String name : clause.columns()) {
            int place = TableEditor.indexOf(columns, name);
            TableEditor.require(place >= 0);
            SourceColumn column = columns.get(place);
            ids.add(column.id());
            bytes += clause.prefixed().contains(name) ? 0 : longest(column.type());
        }
        // An index that is not unique may have had the name. The catalog sets that right once it is asked.
        String name = wanted;
        for (int number = 2;
                isTaken(name) || (clause.name().isEmpty() && name.equalsIgnoreCase(UniqueIndex.PRIMARY));
                number++) {
            name = wanted + "_" + number;
        }
        uniques.add(new UniqueIndex(name, ids, !clause.hashed() && bytes <= LONGEST_KEY));
    }

    private static long longest(SourceType type) {
        boolean unbounded = type.largeBytes() > 0 || (type.spatial() && !type.is("point"));
        return unbounded ? Integer.MAX_VALUE : (long) type.size() * CharsetNames.longestCharacter(type.charset());
    }

    private boolean isTaken(String name) {
        return uniques.stream().anyMatch(unique -> Names.COLUMN_ORDER.compare(unique.name(), name) == 0);
    }
}
