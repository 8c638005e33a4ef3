package io.hivesync.hiveql.script;

import io.hivesync.hiveql.script.Token.Kind;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Cuts a script where Hive's own lexer would, and drops white space and comments. */
final class Tokenizer {
    private static final Pattern NUMBER = Pattern.compile("\\d++(\\.\\d*+)?+([eE][+-]?\\d++)?+(?!\\w)");

    private final String script;
    private final String delimiter;
    private final Matcher number;
    private final List<Token> tokens = new ArrayList<>();
    private int at;
    private @Nullable Token first;

    private Tokenizer(String script, String delimiter) {
        this.script = script;
        this.delimiter = delimiter;
        this.number = NUMBER.matcher(script);
    }

    static List<Token> tokens(String script, String delimiter) throws StoreException {
        Tokenizer tokenizer = new Tokenizer(script, delimiter);
        while (tokenizer.at < script.length()) {
            tokenizer.step();
        }
        return tokenizer.tokens;
    }

    private void step() throws StoreException {
        char c = script.charAt(at);
        if (isAtDelimiter()) {
            add(Kind.DELIMITER, at + delimiter.length());
        } else if (Character.isWhitespace(c) || c == '\uFEFF') {
            at++;
        } else if (script.startsWith("--", at)) {
            while (at < script.length() && script.charAt(at) != '\n' && script.charAt(at) != '\r') {
                at++;
            }
        } else if (script.startsWith("/*", at) && !isInCommand()) {
            int close = script.indexOf("*/", at + 2);
            if (close < 0) {
                throw unclosed("comment");
            }
            at = close + 2;
        } else if (c == '\'' || c == '"') {
            add(Kind.STRING, endOfString(c));
        } else if (c == '`') {
            add(Kind.QUOTED_NAME, endOfName());
        } else if (Character.isDigit(c) && number.region(at, script.length()).lookingAt()) {
            add(Kind.NUMBER, number.end());
        } else if (isWordPart(at)) {
            int end = at;
            while (isWordPart(end)) {
                end++;
            }
            add(Kind.WORD, end);
        } else {
            add(c == '?' && !isInCommand() ? Kind.PARAMETER : Kind.SYMBOL, at + 1);
        }
    }

    private boolean isAtDelimiter() {
        int end = at + delimiter.length();
        return script.startsWith(delimiter, at) && !(isWordPart(end - 1) && isWordPart(end));
    }

    // The rest of a command such as SET is no SQL: it may be a path with /* or a URL with ?.
    private boolean isInCommand() {
        return first != null && ScriptStatement.isCommand(first);
    }

    private boolean isWordPart(int index) {
        return index < script.length()
                && (Character.isLetterOrDigit(script.charAt(index)) || script.charAt(index) == '_');
    }

    private int endOfString(char quote) throws StoreException {
        for (int i = at + 1; i < script.length(); i += script.charAt(i) == '\\' ? 2 : 1) {
            if (script.charAt(i) == quote) {
                return i + 1;
            }
        }
        throw unclosed("string");
    }

    private int endOfName() throws StoreException {
        int close = script.indexOf('`', at + 1);
        while (close >= 0 && script.startsWith("``", close)) {
            close = script.indexOf('`', close + 2);
        }
        if (close < 0) {
            throw unclosed("quoted name");
        }
        return close + 1;
    }

    private void add(Kind kind, int end) {
        Token token = new Token(kind, script.substring(at, end), at);
        if (kind == Kind.DELIMITER) {
            first = null;
        } else if (first == null) {
            first = token;
        }
        tokens.add(token);
        at = end;
    }

    private StoreException unclosed(String what) {
        long line = script.substring(0, at).chars().filter(c -> c == '\n').count() + 1;
        return StoreException.permanent("The " + what + " that starts on line " + line + " is never closed. If a value"
                + " with a quote or a backslash was pasted into the script, pass it as a parameter instead.");
    }
}
