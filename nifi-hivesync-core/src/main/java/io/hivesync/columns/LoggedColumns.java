package io.hivesync.columns;

import io.hivesync.model.Column;
import io.hivesync.model.Names;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * The columns that one source table has had in a log, for clearing those that a rule excludes.
 *
 * @param shapes those of its newest generation, oldest first
 * @param present the shape in which it still writes, or {@link TableDefinition#NONE}
 * @param keysFrom the generation whose keys are still needed, if any. They have no excluded column.
 */
public record LoggedColumns(
        List<TableDefinition> shapes, TableDefinition present, PastColumns past, Optional<Sequence> keysFrom) {
    /** Takes whether the source table still writes to the log. */
    public static LoggedColumns of(LogHistory history, String origin, boolean fed) {
        Optional<LogHistory.Generation> newest =
                Optional.ofNullable(history.byOrigin().get(origin));
        List<TableDefinition> shapes = newest.stream()
                .flatMap(generation -> generation.shapes().stream())
                .filter(shape -> !shape.columns().isEmpty())
                .toList();
        TableDefinition present = shapes.isEmpty() || !fed ? TableDefinition.NONE : shapes.get(shapes.size() - 1);
        return new LoggedColumns(
                shapes,
                present,
                history.past().with(shapes, present),
                newest.filter(any -> fed).map(LogHistory.Generation::created));
    }

    public boolean stillGets(String column) {
        return present.columns().stream().anyMatch(one -> Names.areOfOneColumn(one.name(), column));
    }

    /** Returns whether a column of one of the shapes is still written, under whichever name. */
    public boolean lasts(Column column) {
        return present.columns().stream().anyMatch(one -> one.id() == column.id());
    }

    /** Returns all names that these columns have had, without those of a column that is still written. */
    public Set<String> namesOf(Collection<String> columns) {
        Set<String> names = new TreeSet<>();
        columns.forEach(column -> names.addAll(past.namesOf(column)));
        shapes.stream()
                .flatMap(shape -> shape.columns().stream())
                .filter(this::lasts)
                .forEach(column -> names.remove(PastColumns.nameOf(column)));
        return names;
    }

    /** Returns all names that a column has had, also if it is still written. */
    public Set<String> allNamesOf(String column) {
        return past.namesOf(column);
    }

    public boolean wereInKey(Set<String> names) {
        return names.stream().anyMatch(past.keys()::contains);
    }
}
