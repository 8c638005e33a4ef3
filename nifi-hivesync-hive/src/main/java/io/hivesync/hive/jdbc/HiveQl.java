package io.hivesync.hive.jdbc;

import static java.util.stream.Collectors.joining;

import io.hivesync.model.Names;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Writes names and text into HiveQL so that they stay names and text. */
public final class HiveQl {

    private HiveQl() {}

    public static String identifier(String name) {
        return Names.quoted(name);
    }

    public static String properties(Map<String, String> properties) {
        String pairs = list(properties.entrySet(), one -> literal(one.getKey()) + "=" + literal(one.getValue()));
        return "TBLPROPERTIES (" + pairs + ")";
    }

    /** Returns an expression for a value as text. A date is not cast, because Hive 3's vectorized cast shifts dates before 1582 by some days. */
    public static String asText(String value, String type) {
        return type.equalsIgnoreCase("date") ? "CONCAT(" + value + ", '')" : "CAST(" + value + " AS STRING)";
    }

    /** Escapes all but the plainest characters, so that no quote ends the literal and Hive expands no ${variable}. */
    public static String literal(String text) {
        StringBuilder literal = new StringBuilder("'");
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c < 0x80 && (Character.isLetterOrDigit(c) || " _-.:".indexOf(c) >= 0)) {
                literal.append(c);
            } else {
                literal.append("\\u").append(HexFormat.of().toHexDigits(c == 0 ? ' ' : c));
            }
        }
        return literal.append('\'').toString();
    }

    /** Returns the items' texts with commas between them. */
    public static <T> String list(Collection<T> items, Function<? super T, String> text) {
        return items.stream().map(text).collect(joining(", "));
    }

    public static String cast(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }

    /** Returns the texts of the positions from 0 up to the count, with commas between them. */
    public static String list(int count, IntFunction<String> text) {
        return IntStream.range(0, count).mapToObj(text).collect(joining(", "));
    }

    /** Returns the COMMENT clause for a text that has been fitted to the metastore, or nothing for an empty one. */
    public static String comment(String fitted) {
        return fitted.isEmpty() ? "" : " COMMENT " + literal(fitted);
    }
}
