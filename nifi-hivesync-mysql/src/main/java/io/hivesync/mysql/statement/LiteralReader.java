package io.hivesync.mysql.statement;

import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.Literal;
import io.hivesync.mysql.schema.Session;
import java.util.Locale;
import java.util.Optional;

/** Reads what follows DEFAULT. Of an expression, it may leave the parts in parentheses. */
record LiteralReader(Tokens tokens, Session session) {
    private static final Literal EXPRESSION = Literal.of(Literal.Kind.EXPRESSION);

    Literal read() {
        if (!tokens.accept("(")) {
            return bare();
        }
        Literal inner = tokens.at("(") ? EXPRESSION : bare();
        // The server prints an expression and reads it again, which mangles some characters.
        boolean alone = tokens.at(")") && inner.text().matches("[ -~&&[^'\"\\\\]]*");
        do {
            tokens.skipItem();
        } while (tokens.accept(","));
        tokens.accept(")");
        return switch (alone ? inner.kind() : Literal.Kind.EXPRESSION) {
            case NULL -> inner;
            case STRING -> new Literal(Literal.Kind.LATE_STRING, inner.text());
            default -> EXPRESSION;
        };
    }

    private Literal bare() {
        if (tokens.isString()) {
            return string();
        }
        Optional<String> number = tokens.takeNumber();
        if (number.isPresent()) {
            return new Literal(Literal.Kind.NUMBER, number.get());
        }
        boolean quoted = tokens.isQuoted();
        String word = tokens.take();
        if (quoted) {
            return EXPRESSION;
        }
        if (word.matches("0x\\p{XDigit}+|0b[01]+")) {
            return digits(word.charAt(1), word.substring(2));
        }
        return switch (word.toUpperCase(Locale.ROOT)) {
            case "NULL" -> Literal.of(Literal.Kind.NULL);
            case "TRUE" -> new Literal(Literal.Kind.NUMBER, "1");
            case "FALSE" -> new Literal(Literal.Kind.NUMBER, "0");
            case "X", "B" ->
                tokens.isString() ? digits(Character.toLowerCase(word.charAt(0)), tokens.take()) : EXPRESSION;
            case "CURRENT_TIMESTAMP", "NOW", "LOCALTIME", "LOCALTIMESTAMP" -> now();
            case "N", "_UTF8", "_UTF8MB3", "_UTF8MB4", "_LATIN1", "_ASCII" -> introduced();
            default -> EXPRESSION;
        };
    }

    private Literal string() {
        StringBuilder text = new StringBuilder();
        while (tokens.isString()) {
            text.append(tokens.take());
        }
        boolean isNull = text.isEmpty() && session.mariaDb() && session.has(Session.Mode.EMPTY_STRING_IS_NULL);
        return isNull ? Literal.of(Literal.Kind.NULL) : new Literal(Literal.Kind.STRING, text.toString());
    }

    // Beyond ASCII, the client's bytes are read in another character set than they were here.
    private Literal introduced() {
        Literal literal = tokens.isString() ? string() : EXPRESSION;
        return CharsetNames.isAscii(literal.text()) ? literal : EXPRESSION;
    }

    private static Literal digits(char base, String digits) {
        return base == 'b'
                ? new Literal(Literal.Kind.BITS, digits)
                : new Literal(Literal.Kind.BYTES, "0".repeat(digits.length() % 2) + digits);
    }

    private Literal now() {
        String digits = "";
        if (tokens.accept("(")) {
            digits = tokens.at(")") ? "" : tokens.take();
            tokens.accept(")");
        }
        return new Literal(Literal.Kind.NOW, digits);
    }
}
