package io.hivesync.mysql.statement;

import io.hivesync.model.TableName;
import io.hivesync.mysql.schema.Session;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over a statement's tokens. Comments are left out, and versioned comments are read as the SQL they hold. */
public final class Tokens {
    private static final String COMMENTS = "\\*/(?!\\*)|/\\*.*?(?:\\*/|\\z)|(?:#|--(?=\\s|$))[^\\n]*+";
    // The server has already made plain comments of those whose version was too new for it.
    private static final Pattern IGNORED_BY_MYSQL =
            Pattern.compile("\\s++|/\\*!(?:\\d{5,6})?|" + COMMENTS, Pattern.DOTALL);
    private static final Pattern IGNORED_BY_MARIADB =
            Pattern.compile("\\s++|/\\*M?!(?:\\d{5,6})?|" + COMMENTS, Pattern.DOTALL);
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?+(?!\\w)");
    private static final Pattern WORD = Pattern.compile("[\\w$\\P{ASCII}]++");

    private final String sql;
    private final Session session;
    private final Matcher ignored;
    private final Matcher word;
    private int next;
    private int depth;
    private String text = "";
    private int start;
    private char quote;

    public Tokens(String sql, Session session) {
        this.sql = sql;
        this.session = session;
        this.ignored = (session.mariaDb() ? IGNORED_BY_MARIADB : IGNORED_BY_MYSQL).matcher(sql);
        this.word = WORD.matcher(sql);
        scan();
    }

    /** Splits a list of keywords at its white space. */
    static String[] words(String list) {
        return list.strip().split("\\s+", -1);
    }

    boolean atEnd() {
        return text.isEmpty() && !isQuoted();
    }

    boolean isQuoted() {
        return quote != 0;
    }

    boolean isString() {
        return quote == '\'' || (quote == '"' && !session.has(Session.Mode.ANSI_QUOTES));
    }

    /** Tells whether the token after the current one is one of these. */
    boolean isFollowedBy(String... choices) {
        int current = start;
        scan();
        boolean found = at(choices);
        next = current;
        scan();
        return found;
    }

    /** Tells whether a clause, or an item of a list, ends here. */
    boolean atEndOfItem() {
        return atEnd() || at(",", ")", ";") || (depth == 0 && at("PARTITION") && isFollowedBy("BY"));
    }

    void skipItem() {
        while (!atEndOfItem()) {
            skipOne();
        }
    }

    /** Moves past one token, or past all that is in one pair of parentheses. */
    void skipOne() {
        int outer = depth;
        do {
            take();
        } while (depth > outer && !atEnd());
    }

    /** Moves past IF EXISTS or IF NOT EXISTS. */
    boolean acceptCondition() {
        return accept("IF") && find("EXISTS");
    }

    /** Moves past CHARACTER SET, however it is spelled. */
    boolean acceptCharset() {
        return accept("CHARSET") || (at("CHARACTER", "CHAR") && isFollowedBy("SET") && find("SET"));
    }

    /** Moves past SYSTEM VERSIONING. */
    boolean acceptVersioning() {
        return at("SYSTEM") && isFollowedBy("VERSIONING") && find("VERSIONING");
    }

    /** Takes a column's name, and drops its table's. */
    String takeColumn() {
        String name = take();
        while (accept(".")) {
            name = take();
        }
        return name;
    }

    Optional<String> takeNumber() {
        Matcher number = NUMBER.matcher(sql).region(start, sql.length());
        if (!number.lookingAt()) {
            return Optional.empty();
        }
        next = number.end();
        scan();
        return Optional.of(number.group());
    }

    /** Returns how many parentheses are open before the current token. */
    int depth() {
        return depth;
    }

    /** Tells whether the current token is one of these keywords or symbols. */
    public boolean at(String... choices) {
        return !isQuoted() && Arrays.stream(choices).anyMatch(text::equalsIgnoreCase);
    }

    /** Moves past the current token if it is one of these. */
    public boolean accept(String... choices) {
        boolean found = at(choices);
        if (found) {
            take();
        }
        return found;
    }

    /** Moves past any number of these. */
    public void skip(String... choices) {
        while (at(choices)) {
            take();
        }
    }

    /** Moves past the next of these, or to the end. */
    public boolean find(String... choices) {
        while (!atEnd() && !at(choices)) {
            take();
        }
        return accept(choices);
    }

    /** Returns the current token, unquoted, and moves on. */
    public String take() {
        String taken = text;
        depth += at("(") ? 1 : at(")") ? -1 : 0;
        scan();
        return taken;
    }

    public TableName takeTable(String defaultDatabase) {
        accept(".");
        String first = take();
        return accept(".") ? new TableName(first, take()) : new TableName(defaultDatabase, first);
    }

    /** Takes the items of a list such as {@code (a, b)}. */
    public List<String> takeList() {
        List<String> items = new ArrayList<>();
        find("(");
        do {
            items.add(take());
        } while (accept(","));
        accept(")");
        return items;
    }

    private void scan() {
        while (ignored.region(next, sql.length()).lookingAt()) {
            next = ignored.end();
        }
        start = next;
        char first = next < sql.length() ? sql.charAt(next) : ' ';
        boolean bracket = first == '[' && session.mariaDb() && session.has(Session.Mode.MSSQL);
        quote = bracket ? ']' : "`'\"".indexOf(first) >= 0 ? first : 0;
        if (isQuoted()) {
            next++;
            text = unquote();
        } else {
            next = word.region(start, sql.length()).lookingAt() ? word.end() : Math.min(start + 1, sql.length());
            text = sql.substring(start, next);
        }
    }

    private String unquote() {
        boolean escapes = isString() && !session.has(Session.Mode.NO_BACKSLASH_ESCAPES);
        StringBuilder content = new StringBuilder();
        while (next < sql.length()) {
            char c = sql.charAt(next++);
            boolean more = next < sql.length();
            if (c == '\\' && escapes && more) {
                char escaped = sql.charAt(next++);
                // These two keep their backslash, for LIKE.
                content.append(escaped == '%' || escaped == '_' ? "\\" : "");
                int known = "0bnrtZ".indexOf(escaped);
                content.append(known < 0 ? escaped : "\0\b\n\r\t\032".charAt(known));
            } else if (c != quote) {
                content.append(c);
            } else if (more && sql.charAt(next) == quote) {
                content.append(sql.charAt(next++));
            } else {
                break;
            }
        }
        return content.toString();
    }
}
