package io.hivesync.hiveql.script;

import java.util.Locale;

/** A piece of a script as it was written, quotes included, and where it starts. */
record Token(Kind kind, String text, int start) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        PARAMETER,
        SYMBOL,
        DELIMITER
    }

    int end() {
        return start + text.length();
    }

    /** Whether it is this keyword or symbol. */
    boolean is(String word) {
        return text.equalsIgnoreCase(word);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    String name() {
        String name =
                kind == Kind.QUOTED_NAME ? text.substring(1, text.length() - 1).replace("``", "`") : text;
        return name.toLowerCase(Locale.ROOT);
    }
}
