package io.hivesync.mysql.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.hivesync.model.Column;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.schema.SourceTable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What Table Rules make of one table generation's columns, by their ids.
 *
 * @param key empty for the source's own
 * @param firstAdded as in {@link TableDefinition}
 * @param excluded as in {@link TableDefinition}
 */
public record Selection(
        List<Integer> leftOut,
        List<Integer> key,
        Placement placement,
        int firstAdded,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> excluded) {
    public Selection {
        // An empty list is not stored.
        excluded = Objects.requireNonNullElse(excluded, List.of());
    }

    public Selection(List<Integer> leftOut, List<Integer> key, Placement placement, int firstAdded) {
        this(leftOut, key, placement, firstAdded, List.of());
    }

    public Selection excluding(List<String> names) {
        return new Selection(leftOut, key, placement, firstAdded, names);
    }

    public TableDefinition definitionOf(SourceTable shape) {
        TableDefinition whole = shape.toDefinition();
        List<Column> columns = whole.columns().stream()
                .filter(column -> !leftOut.contains(column.id()))
                .toList();
        List<Integer> ids = columns.stream().map(Column::id).toList();
        List<Integer> places = (key.isEmpty() ? shape.keyIds() : key)
                .stream().map(ids::indexOf).toList();
        boolean keyBytes = key.isEmpty() && whole.keyBytes();
        return new TableDefinition(
                whole.version(), columns, places, keyBytes, whole.comment(), placement, firstAdded, excluded);
    }

    /** Returns the function that turns rows of this shape into those of {@link #definitionOf}. */
    public UnaryOperator<Row> projectionOf(SourceTable shape) {
        if (leftOut.isEmpty() && key.isEmpty()) {
            return row -> row;
        }
        int[] kept = IntStream.range(0, shape.columns().size())
                .filter(place -> !leftOut.contains(shape.columns().get(place).id()))
                .toArray();
        return row -> {
            @Nullable Object[] values = new Object[kept.length];
            Arrays.setAll(values, place -> row.get(kept[place]));
            return new Row(Arrays.asList(values), key.isEmpty() ? row.keyBytes() : null);
        };
    }

    /** Tells whether rows sent under an earlier selection are still right, as far as this shape has their columns. */
    public boolean keepsRowsOf(Selection earlier, SourceTable earlierShape, SourceTable shape) {
        return key.equals(earlier.key)
                && shape.ids().stream()
                        .filter(id -> id <= earlierShape.lastId())
                        .allMatch(id -> leftOut.contains(id) == earlier.leftOut.contains(id));
    }

    /** Tells whether the key is a rule's, and no index of the source keeps it unique and free of NULL. */
    public boolean hasLooseKey(SourceTable shape) {
        return !key.isEmpty()
                && (shape.uniques().stream().noneMatch(unique -> key.containsAll(unique.columns()))
                        || shape.columns().stream().anyMatch(column -> key.contains(column.id()) && column.nullable()));
    }
}
