package io.hivesync.columns;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.util.Digests;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The rules by which a source's columns are named in a table. Each rule keeps those plain names that pass its test, and
 * repairs the others: {@code Price (€)} becomes {@code price_} and four hex digits. Table properties store the constants' names.
 */
public enum ColumnNaming {
    /** Names are in lower case, without the characters that CREATE TABLE refuses. Tables of version 1.0.0 are named so. */
    PLAIN,
    /** Every column can be created and written, and shows in SELECT *. */
    READABLE,
    /** Query-based compaction works too. It writes the names into a STRUCT type, whose parser takes few characters. */
    COMPACTABLE,

    /** A metastore in latin1 holds them. Other letters are spelled as in the names of tables. */
    LATIN1,
    /** They are names of Avro's fields, which Hudi needs, and none looks like one of Hudi's own. A latin1 metastore may not hold them. */
    AVRO,
    /** A metastore in latin1 holds those too. */
    AVRO_LATIN1;

    private static final int SUFFIX_DIGITS = 4;
    private static final Set<String> VIRTUAL_COLUMNS = Set.of(
            "block__offset__inside__file",
            "file__path",
            "grouping__id",
            "input__file__name",
            "partition__hash",
            "partition__spec__id",
            "raw__data__size",
            "row__id",
            "row__is__deleted",
            "row__offset__inside__block",
            "row__position",
            "snapshot__id");

    // Hive expands * with the regular expression .*, which matches no line end.
    private static final CharMatcher LINE_END = CharMatcher.anyOf("\n\r\u0085\u2028\u2029");

    // These became letters after Java 17. Without them, a name does not depend on the Java that NiFi or Hive runs on.
    private static final CharMatcher NEW_LETTER = CharMatcher.inRange('\u0870', '\u088f')
            .or(CharMatcher.inRange('\ua7cb', '\ua7f4'))
            .or(CharMatcher.anyOf("\u08b5\u08c8\u08c9\u0c5c\u0c5d\u0cdc\u0cdd\u170d\u171f\u1b4c\u1c89\u1c8a\u2c2f\u2c5f"
                    + "\u9ffd\u9ffe\u9fff\ua7c0\ua7c1"));
    private static final CharMatcher LETTER_OR_DIGIT =
            CharMatcher.forPredicate(Character::isLetterOrDigit).and(NEW_LETTER.negate());
    private static final CharMatcher IN_STRUCT = LETTER_OR_DIGIT.or(CharMatcher.anyOf("_$ "));
    private static final CharMatcher IN_AVRO = LETTER_OR_DIGIT.or(CharMatcher.is('_'));
    private static final String OF_HUDI = "_hoodie_";
    private static final Pattern ACCENTS = Pattern.compile("[\u0300-\u036f]");

    /** Returns a name for each of the table's columns, no two of which Hive takes for equal. */
    public List<String> namesOf(TableDefinition table) {
        List<String> names = spell(table);
        if (!table.columns().contains(ShardColumns.SOURCE)) {
            return names;
        }
        // In a table of shards, the source's columns have their plain names already, so any that looks like HiveSync's
        // own is so.
        return Streams.zip(
                        table.columns().stream(),
                        names.stream(),
                        (column, name) -> column.name().startsWith(Names.OWN_PREFIX) ? column.name() : name)
                .toList();
    }

    private List<String> spell(TableDefinition table) {
        Set<String> reserved = new HashSet<>(VIRTUAL_COLUMNS);
        table.placement().partitions().forEach(partition -> reserved.add(partition.name()));
        List<String> plain = Names.ofColumns(table, ColumnNaming::plain, reserved);
        if (this == PLAIN) {
            return plain;
        }
        // Hive compares names as this set does, so σ and ς are one name to it, and so are i and the dotless ı.
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.addAll(reserved);
        List<Integer> broken = new ArrayList<>();
        // The oldest column keeps a name that two would share.
        for (int place : new TreeMap<>(table.places()).values()) {
            String name = plain.get(place);
            if (!allows(name) || looksOwn(name) || !taken.add(name)) {
                broken.add(place);
            }
        }
        List<String> names = new ArrayList<>(plain);
        for (int place : broken) {
            String suffix = "_" + Digests.hex(plain.get(place), SUFFIX_DIGITS);
            String name = stem(plain.get(place)) + suffix;
            while (!taken.add(name)) {
                name += suffix;
            }
            names.set(place, name);
        }
        return List.copyOf(names);
    }

    /** Returns a column's name for use inside one of HiveSync's own names, which must be unique without it. */
    public String partOfName(String sourceName) {
        String name = plain(sourceName);
        return allows("_" + name) ? name : stem(name);
    }

    private boolean allows(String name) {
        return switch (this) {
            case PLAIN -> true;
            // Hive strips a pair of backticks from a name twice.
            case READABLE -> LINE_END.matchesNoneOf(name) && !(name.startsWith("`") && name.endsWith("`"));
            case COMPACTABLE -> IN_STRUCT.matchesAllOf(name) && !name.startsWith(" ");
            case LATIN1 -> COMPACTABLE.allows(name) && Repertoire.LATIN1.holds(name);
            case AVRO -> IN_AVRO.matchesAllOf(name) && !Character.isDigit(name.charAt(0)) && !name.startsWith(OF_HUDI);
            case AVRO_LATIN1 -> AVRO.allows(name) && Repertoire.LATIN1.holds(name);
        };
    }

    private static boolean looksOwn(String name) {
        return name.regionMatches(true, 0, Names.OWN_PREFIX, 0, Names.OWN_PREFIX.length());
    }

    private static String plain(String sourceName) {
        return sourceName.toLowerCase(Locale.ROOT).replaceAll("[.:,]", "_");
    }

    private String stem(String name) {
        String words = LETTER_OR_DIGIT
                .negate()
                .trimAndCollapseFrom(ACCENTS.matcher(name).replaceAll(""), '_');
        String held =
                this == LATIN1 || this == AVRO_LATIN1 ? Repertoire.LATIN1.escape(words, "u", Integer.MAX_VALUE) : words;
        if (held.isEmpty()) {
            return "column";
        }
        return (this == AVRO || this == AVRO_LATIN1) && Character.isDigit(held.charAt(0)) ? "_" + held : held;
    }
}
