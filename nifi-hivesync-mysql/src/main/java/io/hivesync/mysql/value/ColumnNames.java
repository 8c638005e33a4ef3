package io.hivesync.mysql.value;

import java.util.Comparator;

/** Compares the names of columns and indexes as the server does. */
public final class ColumnNames {
    public static final Comparator<String> ORDER = Comparator.comparing(ColumnNames::fold);

    private ColumnNames() {}

    /**
     * The server only lowers each letter. Java's own comparison also raises it, which would make the dotless ı an i.
     */
    public static String fold(String name) {
        StringBuilder folded = new StringBuilder(name.length());
        name.codePoints().map(Character::toLowerCase).forEach(folded::appendCodePoint);
        return folded.toString();
    }
}
