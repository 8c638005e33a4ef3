package io.hivesync.mysql.capture.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Rearranges the JSON of many tables so that it compresses well. A table's columns become lists of their ids, names and
 * comments. The rest of a column is its kind, of which there are few, and each is written once.
 */
final class PackedColumns {
    private static final String COLUMNS = "columns";
    private static final String COMMENT = "comment";
    private static final String KINDS = "kinds";
    private static final String TABLES = "tables";
    private static final List<String> OWN = List.of("id", "name", COMMENT);

    private PackedColumns() {}

    /** Packs the tables, changing the given tree in the process. */
    static JsonNode pack(JsonNode tables, UnaryOperator<String> comments) {
        Map<JsonNode, Integer> kinds = new LinkedHashMap<>();
        for (JsonNode table : withColumns(tables)) {
            ObjectNode lists = JsonNodeFactory.instance.objectNode();
            for (JsonNode node : table.get(COLUMNS)) {
                ObjectNode column = (ObjectNode) node;
                column.put(COMMENT, comments.apply(column.required(COMMENT).asText()));
                OWN.forEach(field -> lists.withArrayProperty(field).add(column.remove(field)));
                lists.withArrayProperty(KINDS).add(kinds.computeIfAbsent(column, any -> kinds.size()));
            }
            ((ObjectNode) table).set(COLUMNS, lists);
        }
        ObjectNode packed = JsonNodeFactory.instance.objectNode();
        packed.putArray(KINDS).addAll(kinds.keySet());
        return packed.set(TABLES, tables);
    }

    // Columns are found in a table's shape, or in its definition if it has no shape.
    private static List<JsonNode> withColumns(JsonNode tables) {
        return tables.valueStream()
                .flatMap(JsonNode::valueStream)
                .filter(part -> part.has(COLUMNS))
                .toList();
    }

    static JsonNode unpack(JsonNode packed) {
        JsonNode tables = packed.required(TABLES);
        for (JsonNode table : withColumns(tables)) {
            JsonNode lists = table.get(COLUMNS);
            ArrayNode columns = ((ObjectNode) table).putArray(COLUMNS);
            for (JsonNode kind : lists.path(KINDS)) {
                int place = columns.size();
                ObjectNode column = columns.addObject()
                        .setAll((ObjectNode) packed.required(KINDS).required(kind.asInt()));
                OWN.forEach(field -> column.set(field, lists.required(field).required(place)));
            }
        }
        return tables;
    }
}
