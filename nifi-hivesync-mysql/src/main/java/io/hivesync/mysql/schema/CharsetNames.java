package io.hivesync.mysql.schema;

import java.util.Locale;
import java.util.Set;

/** Tells what follows from the name of a character set or a collation. */
public final class CharsetNames {
    /** In DDL, this name stands for the character set of the database. */
    public static final String DEFAULT = "default";

    private CharsetNames() {}

    public static String of(String spelled) {
        String name = spelled.toLowerCase(Locale.ROOT);
        return name.equals("utf8") ? "utf8mb3" : name;
    }

    /** Returns a collation's character set, or the empty string for a collation that serves several. */
    public static String ofCollation(String collation) {
        String prefix = of(collation.split("_", 2)[0]);
        return prefix.equals("uca1400") || prefix.equals(DEFAULT) ? "" : prefix;
    }

    public static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }

    /** Tells whether ASCII has its own bytes in this character set. */
    static boolean extendsAscii(String charset) {
        return !Set.of("ucs2", "utf16", "utf16le", "utf32", "swe7").contains(charset);
    }

    static int longestCharacter(String charset) {
        return switch (charset) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "big5", "cp932", "euckr", "gb2312", "gbk", "sjis", "ucs2" -> 2;
            default -> 1;
        };
    }
}
