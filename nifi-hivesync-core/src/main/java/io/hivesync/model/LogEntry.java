package io.hivesync.model;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.hivesync.util.Json;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a change log says of a change, beside its row.
 *
 * @param time in epoch milliseconds: its commit, or the start of its copy. Reading it again gives the same time.
 * @param old for an update, JSON of what the columns that it changed held before; else empty
 * @param oldKey the {@link RowKey} that an update took from its row; else empty
 */
public record LogEntry(Kind kind, long time, String old, String oldKey) {
    /** The kinds of row in a change log. */
    public enum Kind {
        COPY,
        INSERT,
        UPDATE,
        DELETE,
        TRUNCATE,
        DROP,
        /** The rows from this sequence on are the whole table, so that no earlier one counts. */
        RESET;

        private static final List<Kind> ALL = List.of(values());

        private final String label = name().toLowerCase(Locale.ROOT);

        public static Kind ofLabel(String label) {
            for (Kind kind : ALL) {
                if (kind.label.equals(label)) {
                    return kind;
                }
            }
            throw new IllegalArgumentException("a log has no such operation");
        }

        public String label() {
            return label;
        }

        /** Returns the operation by which RouteChangeEvents routes it. */
        public Operation operation() {
            return switch (this) {
                case COPY, INSERT -> Operation.INSERT;
                case UPDATE -> Operation.UPDATE;
                case DELETE, TRUNCATE, DROP, RESET -> Operation.DELETE;
            };
        }

        /** Returns whether it ends all rows before it, and has none of its own. */
        public boolean clears() {
            return this == TRUNCATE || this == DROP || this == RESET;
        }
    }

    /** Returns the JSON of an update's old values without some columns, or the same text if it has none of those. */
    public static String oldWithout(String old, Predicate<String> columns) {
        if (old.isEmpty()) {
            return old;
        }
        ObjectNode values = parse(old);
        return values.properties().removeIf(value -> columns.test(value.getKey())) ? values.toString() : old;
    }

    /** Returns the JSON of an update's old values, with those of some columns replaced. NULL stays. */
    public static String oldWith(String old, Predicate<String> columns, UnaryOperator<String> change) {
        ObjectNode values = parse(old);
        values.properties().stream()
                .filter(value ->
                        columns.test(value.getKey()) && !value.getValue().isNull())
                .forEach(value -> value.setValue(
                        TextNode.valueOf(change.apply(value.getValue().asText()))));
        return values.toString();
    }

    /** Returns the row as it was before the change, given the one that is logged. */
    public Row before(TableDefinition shape, Row logged) {
        if (old.isEmpty()) {
            return logged;
        }
        JsonNode changed = parse(old);
        @Nullable Object[] values = logged.values().toArray();
        for (int place = 0; place < values.length; place++) {
            Column column = shape.columns().get(place);
            JsonNode value = changed.get(column.name());
            if (value != null) {
                values[place] = value.isNull() ? null : column.type().parse(value.asText());
            }
        }
        return Row.of(values);
    }

    private static ObjectNode parse(String old) {
        try {
            return Json.parse(old, ObjectNode.class);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static LogEntry of(Kind kind, long time) {
        return new LogEntry(kind, time, "", "");
    }
}
