package io.hivesync.hive.records;

import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.types.HiveType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Converts a record's values to the {@link Cells} of one type, and refuses a value that would change. */
interface CellConverter {
    @Nullable
    Object cell(Object value, Records records) throws BadRecords;

    default @Nullable Object cellOrNull(@Nullable Object value, Records records) throws BadRecords {
        return value == null ? null : cell(value, records);
    }

    /** Returns the converter for a type. Errors show the column under this name, such as {@code address.lines[]}. */
    static CellConverter of(String column, TypeDescription type) {
        List<TypeDescription> children = type.getChildren();
        return switch (type.getCategory()) {
            case LIST -> array(column, of(column + "[]", children.get(0)));
            case MAP -> map(column, of(column + "[key]", children.get(0)), of(column + "[]", children.get(1)));
            case STRUCT -> struct(column, new FieldMatcher(column + ".", type.getFieldNames(), children));
            case UNION -> union(column, children);
            default -> new ScalarConverter(column, HiveType.of(type.toString()));
        };
    }

    private static CellConverter array(String column, CellConverter element) {
        return (value, records) -> {
            if (!(value instanceof List<?> elements)) {
                throw mismatch(records, column, "an array");
            }
            List<@Nullable Object> cells = new ArrayList<>(elements.size());
            for (Object one : elements) {
                cells.add(element.cellOrNull(one, records));
            }
            return cells;
        };
    }

    private static CellConverter map(String column, CellConverter keys, CellConverter values) {
        return (value, records) -> {
            if (!(value instanceof Map<?, ?> entries)) {
                throw mismatch(records, column, "a map");
            }
            Map<Object, @Nullable Object> cells = new LinkedHashMap<>();
            for (Map.Entry<?, ?> entry : entries.entrySet()) {
                Object key = keys.cellOrNull(entry.getKey(), records);
                if (key == null || cells.containsKey(key)) {
                    throw records.refusal(
                            column,
                            "a key is empty, or equals another once it has the map's key type. Correct the keys.");
                }
                cells.put(key, values.cellOrNull(entry.getValue(), records));
            }
            return cells;
        };
    }

    private static CellConverter struct(String column, FieldMatcher members) {
        return (value, records) -> {
            if (!(value instanceof Map<?, ?> fields)) {
                throw mismatch(records, column, "a record");
            }
            return members.cells(fields, records, new BitSet());
        };
    }

    /** A value takes the first type that holds it. Text tries the text types first, and other values try them last. */
    private static CellConverter union(String column, List<TypeDescription> types) {
        List<CellConverter> converters =
                types.stream().map(type -> of(column, type)).toList();
        return (value, records) -> {
            List<Integer> tags = IntStream.range(0, types.size())
                    .boxed()
                    .sorted(Comparator.comparing(
                            tag -> types.get(tag).toString().matches("string|(var)?char.*") != value instanceof String))
                    .toList();
            for (int tag : tags) {
                try {
                    Object cell = converters.get(tag).cell(value, records);
                    return cell == null ? null : new Cells.Tagged(tag, cell);
                } catch (BadRecords e) {
                    // The next type may hold it.
                }
            }
            throw mismatch(records, column, "of any of the union's types");
        };
    }

    private static BadRecords mismatch(Records records, String column, String expected) {
        return records.refusal(
                column,
                "the value is not " + expected + ". Correct the value, or give the column a type that holds it.");
    }
}
