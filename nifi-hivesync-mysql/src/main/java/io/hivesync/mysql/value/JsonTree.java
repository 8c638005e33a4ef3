package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;

/** A JSON value whose objects and arrays can be changed. */
sealed interface JsonTree {
    /** MySQL keeps keys by length in bytes, and then by the bytes. */
    Comparator<String> KEY_ORDER = Comparator.comparing(
            key -> key.getBytes(UTF_8),
            Comparator.<byte[]>comparingInt(bytes -> bytes.length).thenComparing(Arrays::compareUnsigned));

    /** Appends the text that SELECT gives. */
    void print(StringBuilder out, int depth);

    record Scalar(String text) implements JsonTree {
        @Override
        public void print(StringBuilder out, int depth) {
            out.append(text);
        }
    }

    record ObjectNode(SortedMap<String, JsonTree> byKey) implements JsonTree {
        @Override
        public void print(StringBuilder out, int depth) {
            JsonText.checkDepth(depth);
            int first = out.append('{').length();
            byKey.forEach((key, value) -> {
                JsonText.quote(out.append(out.length() > first ? ", " : ""), key);
                value.print(out.append(": "), depth + 1);
            });
            out.append('}');
        }
    }

    record ArrayNode(List<JsonTree> values) implements JsonTree {
        @Override
        public void print(StringBuilder out, int depth) {
            JsonText.checkDepth(depth);
            int first = out.append('[').length();
            values.forEach(value -> value.print(out.append(out.length() > first ? ", " : ""), depth + 1));
            out.append(']');
        }
    }
}
