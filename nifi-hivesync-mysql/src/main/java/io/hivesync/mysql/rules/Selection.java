package io.hivesync.mysql.rules;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.hivesync.model.Column;
import io.hivesync.model.Placement;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.rules.Mask;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What Table Rules make of one table generation's columns, by their ids, and of its rows.
 *
 * @param key empty for the source's own
 * @param firstAdded as in {@link TableDefinition}
 * @param excluded as in {@link TableDefinition}
 * @param renamed the names in the target, by the source's present names in lower case
 * @param filter null if all rows are sent
 */
public record Selection(
        List<Integer> leftOut,
        List<Integer> key,
        Placement placement,
        int firstAdded,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> excluded,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> renamed,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Integer, Masked> masks,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Filter filter) {
    /**
     * The mask of one column.
     *
     * @param initial as in {@link Column}, but masked
     * @param maskKey the fingerprint of the Mask Key, or empty if nothing that is sent depends on that
     */
    public record Masked(Mask mask, @Nullable String initial, String maskKey) {
        /** Tells whether both give the same text for the same value. */
        public boolean agreesWith(@Nullable Masked other) {
            return other != null && mask.equals(other.mask) && maskKey.equals(other.maskKey);
        }
    }

    /**
     * A {@code where}. Its values stay out of the state.
     *
     * @param columns the id of each column that it names
     */
    public record Filter(String digest, Map<String, Integer> columns) {}

    public Selection {
        // What is empty is not stored.
        excluded = Objects.requireNonNullElse(excluded, List.of());
        renamed = Objects.requireNonNullElse(renamed, Map.of());
        masks = Objects.requireNonNullElse(masks, Map.of());
    }

    public Selection(List<Integer> leftOut, List<Integer> key, Placement placement, int firstAdded) {
        this(leftOut, key, placement, firstAdded, List.of(), Map.of(), Map.of(), null);
    }

    public Selection excluding(List<String> names) {
        return new Selection(leftOut, key, placement, firstAdded, names, renamed, masks, filter);
    }

    public TableDefinition definitionOf(SourceTable shape) {
        TableDefinition whole = shape.toDefinition();
        List<Column> columns = whole.columns().stream()
                .filter(column -> !leftOut.contains(column.id()))
                .map(this::asSent)
                .toList();
        List<Integer> ids = columns.stream().map(Column::id).toList();
        List<Integer> places = keyIn(shape).stream().map(ids::indexOf).toList();
        boolean keyBytes = (key.isEmpty() && whole.keyBytes())
                || keyIn(shape).stream()
                        .map(masks::get)
                        .anyMatch(masked -> masked != null && !masked.mask().tellsApart());
        return new TableDefinition(
                whole.version(), columns, places, keyBytes, whole.comment(), placement, firstAdded, excluded);
    }

    private Column asSent(Column column) {
        Masked masked = masks.get(column.id());
        Column sent = masked == null ? column : masked.mask().of(column, masked.initial());
        return renamed.isEmpty()
                ? sent
                : sent.named(renamed.getOrDefault(RuledColumns.lower(column.name()), column.name()));
    }

    /** Returns the source's name, in lower case, of a column that is sent under this one. */
    public String sourceNameOf(String sent) {
        return renamed.entrySet().stream()
                .filter(rename -> rename.getValue().equals(sent))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(RuledColumns.lower(sent));
    }

    /** Returns the ids of the columns by which the target tells rows apart. */
    List<Integer> keyIn(SourceTable shape) {
        return key.isEmpty() ? shape.keyIds() : key;
    }

    public boolean masksAnyOf(List<Integer> ids) {
        return ids.stream().anyMatch(masks::containsKey);
    }

    /** Tells whether rows sent under an earlier selection are still right, as far as this shape has their columns. */
    public boolean keepsRowsOf(Selection earlier, SourceTable earlierShape, SourceTable shape) {
        return key.equals(earlier.key)
                && Objects.equals(filter, earlier.filter)
                && shape.columns().stream()
                        .filter(column -> column.id() <= earlierShape.lastId())
                        .allMatch(column -> keepsValuesOf(column, earlier, earlierShape));
    }

    // A definition does not show the type of a column that is masked, or that only the filter reads.
    private boolean keepsValuesOf(SourceColumn column, Selection earlier, SourceTable earlierShape) {
        int id = column.id();
        Masked masked = masks.get(id);
        boolean typeMatters =
                masked != null || (filter != null && filter.columns().containsValue(id));
        return leftOut.contains(id) == earlier.leftOut.contains(id)
                && (masked == null ? !earlier.masks.containsKey(id) : masked.agreesWith(earlier.masks.get(id)))
                && (!typeMatters
                        || column.toColumn()
                                .holdsAllOf(earlierShape
                                        .columns()
                                        .get(earlierShape.placeOf(id))
                                        .toColumn()));
    }

    /** Tells whether the key is a rule's, and no index of the source keeps it unique and free of NULL. */
    public boolean hasLooseKey(SourceTable shape) {
        return !key.isEmpty()
                && (shape.uniques().stream().noneMatch(unique -> key.containsAll(unique.columns()))
                        || shape.columns().stream().anyMatch(column -> key.contains(column.id()) && column.nullable()));
    }
}
