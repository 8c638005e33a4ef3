package io.hivesync.hiveql.script;

import io.hivesync.hive.types.Value;
import io.hivesync.hiveql.script.Operand.Parameter;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One statement of a script, with its parameters. */
public record ScriptStatement(String script, List<Token> tokens, List<Parameter> parameters) {
    private static final Set<String> COMMANDS = Set.of("set", "reset", "add", "dfs");
    private static final Set<String> REPEATABLE =
            Set.of("select", "show", "describe", "desc", "explain", "analyze", "msck", "truncate");
    private static final Set<String> WRITES = Set.of("insert", "update", "delete", "merge", "from", "with");
    private static final int SHORTEST_BARE_VALUE = 4;

    static boolean isCommand(Token first) {
        return first.kind() == Token.Kind.WORD && COMMANDS.contains(first.name());
    }

    /** Returns the statement as it was written, without the comments around it. */
    public String text() {
        return script.substring(
                tokens.get(0).start(), tokens.get(tokens.size() - 1).end());
    }

    /** Returns the text with an expression for each {@code ?}. A replacement for a parameter's number takes the place of its own value. */
    public String bind(Map<Integer, Value> replacements) throws StoreException {
        StringBuilder sql = new StringBuilder();
        Iterator<Parameter> next = parameters.iterator();
        int copied = tokens.get(0).start();
        for (Token token : tokens) {
            if (token.kind() == Token.Kind.PARAMETER) {
                // The spaces keep a minus sign from starting a comment.
                sql.append(script, copied, token.start()).append(' ');
                sql.append(expression(next.next(), replacements)).append(' ');
                copied = token.end();
            }
        }
        return sql.append(script, copied, tokens.get(tokens.size() - 1).end()).toString();
    }

    private static String expression(Parameter parameter, Map<Integer, Value> replacements) throws StoreException {
        try {
            Value value = replacements.getOrDefault(parameter.number(), parameter.value());
            return value.expression();
        } catch (StoreException e) {
            throw StoreException.permanent("Parameter " + parameter.number() + " " + e.getMessage());
        }
    }

    public Optional<RowStatement> asRows() {
        return new RowParser(this).parse();
    }

    /** Returns the parts of the table's name, if this is a TRUNCATE of a whole table. */
    public Optional<List<String>> truncatedTable() {
        return new RowParser(this).truncatedTable();
    }

    public boolean startsWith(String... words) {
        return hasAt(0, words);
    }

    public boolean writesRows() {
        return WRITES.contains(tokens.get(0).name());
    }

    /** Whether it adds rows that it spells out, as opposed to rows that it reads from a table. */
    public boolean insertsOwnRows() {
        return startsWith("INSERT", "INTO") && !has("FROM");
    }

    /** Whether it acts on the session alone, and so must run again on another connection. */
    public boolean isSessionSetup() {
        return Stream.of("SET", "RESET", "USE", "ADD").anyMatch(this::startsWith)
                || startsWith("CREATE", "TEMPORARY", "FUNCTION")
                || startsWith("CREATE", "TEMPORARY", "MACRO");
    }

    /** Whether running it twice in a row is the same as running it once. */
    public boolean isRepeatable() {
        return isSessionSetup()
                || REPEATABLE.contains(tokens.get(0).name())
                || (startsWith("CREATE") && has("IF", "NOT", "EXISTS"))
                || (startsWith("DROP") && has("IF", "EXISTS"))
                || (startsWith("DELETE") && !has("SELECT"));
    }

    /** Removes the statement's values from a message of Hive's, which may show them without quotes. */
    public String withoutValues(String message) {
        List<String> values = new ArrayList<>();
        parameters.forEach(parameter -> values.add(parameter.value().text()));
        for (Token token : tokens) {
            if (token.kind() == Token.Kind.STRING) {
                values.add(token.text().substring(1, token.text().length() - 1));
            } else if (token.kind() == Token.Kind.NUMBER) {
                values.add(token.text());
            }
        }
        String clean = message;
        for (String value : values) {
            clean = value.length() < SHORTEST_BARE_VALUE ? clean : clean.replace(value, "...");
        }
        return clean;
    }

    private boolean has(String... words) {
        return IntStream.range(0, tokens.size()).anyMatch(index -> hasAt(index, words));
    }

    private boolean hasAt(int index, String... words) {
        return index + words.length <= tokens.size()
                && IntStream.range(0, words.length)
                        .allMatch(i -> tokens.get(index + i).is(words[i]));
    }
}
