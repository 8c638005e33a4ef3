package io.hivesync.hiveql.script;

import io.hivesync.hive.types.Value;
import io.hivesync.hive.types.Value.Kind;
import io.hivesync.hive.types.ValueParser;
import java.util.List;
import java.util.Optional;

/** Reads plain literals as Hive does. The odd ones, such as {@code 'it''s'} or an octal escape, count as expressions. */
public final class Literals {

    private static final String ESCAPES = "\\'\";nrt";
    private static final String ESCAPED = "\\'\";\n\r\t";

    private Literals() {}

    static Operand of(List<Token> tokens) {
        Optional<Value> value =
                switch (tokens.size()) {
                    case 1 -> single(tokens.get(0));
                    case 2 -> pair(tokens.get(0), tokens.get(1));
                    default -> Optional.empty();
                };
        return value.<Operand>map(Operand.Literal::new).orElseGet(Operand.Expression::new);
    }

    private static Optional<Value> single(Token token) {
        if (token.is("NULL")) {
            return Optional.of(Value.NULL);
        }
        if (token.is("TRUE") || token.is("FALSE")) {
            return Optional.of(ValueParser.bool(token.text()));
        }
        return switch (token.kind()) {
            case NUMBER -> Optional.of(number(token.text()));
            case STRING -> string(token.text());
            default -> Optional.empty();
        };
    }

    private static Optional<Value> pair(Token first, Token second) {
        if (first.is("-") && second.kind() == Token.Kind.NUMBER) {
            return Optional.of(number("-" + second.text()));
        }
        if ((first.is("DATE") || first.is("TIMESTAMP")) && second.kind() == Token.Kind.STRING) {
            boolean date = first.is("DATE");
            return string(second.text())
                    .map(Value::text)
                    .filter(text -> ValueParser.PLAIN_TIME.matcher(text).matches() && text.contains(" ") != date)
                    .map(text -> new Value(date ? Kind.DATE : Kind.TIMESTAMP, text));
        }
        return Optional.empty();
    }

    private static Value number(String text) {
        return new Value(text.contains("e") || text.contains("E") ? Kind.DOUBLE : Kind.NUMBER, text);
    }

    private static Optional<Value> string(String quoted) {
        if (quoted.contains("${") || quoted.indexOf(0) >= 0) {
            return Optional.empty();
        }
        StringBuilder text = new StringBuilder();
        for (int i = 1; i < quoted.length() - 1; i++) {
            char c = quoted.charAt(i);
            if (c == '\\') {
                int escape = ESCAPES.indexOf(quoted.charAt(++i));
                if (escape < 0) {
                    return Optional.empty();
                }
                c = ESCAPED.charAt(escape);
            }
            text.append(c);
        }
        return Optional.of(Value.of(text.toString()));
    }
}
