package io.hivesync.model;

import java.util.List;
import java.util.regex.Pattern;

/**
 * Which texts name their partition as they are. Metastores and file systems differ in what they hold, and any other text gets a digest.
 * Tables store the constants' names.
 */
public enum PartitionSpelling {
    /** That of version 1.0.0, and of all but text. NULL shares its partition with the text {@code none}. */
    FIRST("", "", "letters, digits, spaces and _.@+-"),
    PLAIN(Signs.PLAIN, "a b_c.d@e+f-G", "ASCII letters, digits, spaces and _.@+-"),
    ASCII(Signs.ASCII, Signs.OF_ASCII, "printable ASCII but for ', \\ and {"),
    LATIN1(Signs.ASCII + "\\xa1-\\xff", Signs.OF_ASCII + "é", "printable latin1 but for ', \\ and {"),
    UNICODE(Signs.ASCII + Signs.BEYOND_ASCII, Signs.OF_ASCII + "é订ж", "printable, with no emoji, ', \\ or {"),
    /** No character of these needs an escape in a path. */
    UNESCAPED(Signs.PLAIN + Signs.BEYOND_ASCII, "a b-é订ж", "letters, digits, spaces and _.@+- of any script");

    /** NULL's partition, where that is not {@code none}. No text that starts with two underscores is kept. */
    public static final String OF_NULL = "__null__";

    // Common file systems hold this many bytes in a folder's name, and the metastore this many characters in a
    // partition's.
    private static final int LONGEST_FOLDER = 255;
    private static final int LONGEST_NAME = 767;
    private static final int MOST_BYTES_EACH = 3;

    private final String characters;
    private final String sample;
    private final String words;

    /** Parts of a regular expression's class of characters. */
    private static final class Signs {
        static final String PLAIN = "A-Za-z0-9_.@+ \\-";
        // Hive's compactor writes a partition's value into a query as it is, where these three would not stay text.
        static final String ASCII = " -&(-\\[\\]-z|}~";
        static final String BEYOND_ASCII = "\\xa1-\\x{2027}\\x{2030}-\\x{d7ff}\\x{f900}-\\x{fffc}";
        static final String OF_ASCII = "a !\"#$%&()*+,/:;<=>?[]^`|}~";
    }

    PartitionSpelling(String characters, String sample, String words) {
        this.characters = characters;
        this.sample = sample;
        this.words = words;
    }

    /** Returns a text by which to try whether a site holds these. */
    public String sample() {
        return sample;
    }

    /** Returns the rule for a level of partitions that follows a text column. */
    public PartitionNaming of(String name, int levels) {
        if (this == FIRST) {
            return PartitionNaming.of(Placement.Unit.VALUE);
        }
        int longest =
                Math.max(MOST_BYTES_EACH, Math.min(LONGEST_FOLDER, LONGEST_NAME / levels - 1) - name.length() - 1);
        // A metastore in MySQL takes two names for equal if they differ in the spaces at their end.
        String kept = "(?s)\\A(?!__| |.* \\z)(?:[" + Signs.PLAIN + "]{1," + longest + "}|[" + characters + "]{1,"
                + longest / MOST_BYTES_EACH + "})\\z";
        return new PartitionNaming(Placement.Unit.VALUE, Pattern.compile(kept), OF_NULL);
    }

    /** Returns the names of the table's levels of partitions that a spelling applies to. */
    public static List<String> levelsOf(TableDefinition table) {
        return table.placement().partitions().stream()
                .filter(one -> one.followsText(table))
                .map(Placement.Partition::name)
                .toList();
    }

    /** Returns the table's comment, followed by how to filter on its partitions where that is not plain to see. */
    public String commentOf(TableDefinition table) {
        List<String> names = levelsOf(table);
        return this == FIRST || names.isEmpty()
                ? table.comment()
                : (table.comment() + " " + advice(names, words)).strip();
    }

    /** Returns how to filter on these partitions, given which texts are kept as their own value. */
    public static String advice(List<String> names, String kept) {
        return "The value of " + String.join(" and ", names) + " is the source's text where that is " + kept
                + ". For NULL it is " + OF_NULL
                + ". For other text, and for one that is empty, very long, or starts or ends with a space, filter on CONCAT('x', SUBSTR(SHA2(text, 256), 1, "
                + PartitionNaming.DIGEST_DIGITS + ")).";
    }
}
