package io.hivesync.hiveql.script;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The tables that a script reads and writes. They are recognized by the keywords before their names. */
public record TableUse(Set<String> inputs, Set<String> outputs) {
    private static final Set<String> SKIPPED = Set.of("table", "if", "not", "exists");
    private static final Set<String> ENDS_FROM = Set.of(
            "where",
            "group",
            "order",
            "having",
            "select",
            "insert",
            "lateral",
            "limit",
            "sort",
            "cluster",
            "distribute",
            "window",
            "union");
    private static final Set<String> TAKES_FROM = Set.of("extract", "trim", "substring");

    public static TableUse of(List<ScriptStatement> statements) {
        TableUse use = new TableUse(new LinkedHashSet<>(), new LinkedHashSet<>());
        statements.stream()
                .filter(statement -> !statement.isSessionSetup())
                .forEach(statement -> use.add(statement.tokens()));
        return use;
    }

    /** The parser's state inside one pair of parentheses. */
    private record Level(boolean isFunction, boolean inFrom) {}

    private void add(List<Token> tokens) {
        Set<String> read = new LinkedHashSet<>();
        Set<String> subqueries = new HashSet<>();
        Deque<Level> outer = new ArrayDeque<>();
        Level level = new Level(false, false);
        String before = "";
        for (int i = 0; i < tokens.size(); i++) {
            Token token = tokens.get(i);
            String word = token.kind() == Token.Kind.WORD || token.kind() == Token.Kind.SYMBOL ? token.name() : "";
            if (word.equals("(")) {
                if (before.equals("as") && i >= 2) {
                    subqueries.add(tokens.get(i - 2).name());
                }
                outer.push(level);
                level = new Level(TAKES_FROM.contains(before), false);
            } else if (word.equals(")") && !outer.isEmpty()) {
                level = outer.pop();
            } else if (writes(word, before, i, tokens.get(0))) {
                addName(tokens, i + 1, outputs);
            } else if (word.equals("from") && !level.isFunction && !before.equals("distinct")) {
                level = new Level(false, true);
                addName(tokens, i + 1, read);
            } else if (word.equals("join")
                    || word.equals("using")
                    || (word.equals(",") && level.inFrom)
                    || (word.equals("like") && tokens.get(0).is("CREATE"))) {
                addName(tokens, i + 1, read);
            } else if (ENDS_FROM.contains(word)) {
                level = new Level(level.isFunction, false);
            }
            before = word;
        }
        read.removeAll(subqueries);
        inputs.addAll(read);
    }

    private static boolean writes(String word, String before, int index, Token first) {
        return switch (word) {
            case "into" -> before.equals("insert") || before.equals("merge");
            case "table", "view" -> !before.equals("lateral") && !first.is("SHOW");
            case "update" -> index == 0;
            case "from" -> before.equals("delete");
            default -> false;
        };
    }

    private static void addName(List<Token> tokens, int start, Set<String> names) {
        int at = start;
        while (at < tokens.size()
                && tokens.get(at).kind() == Token.Kind.WORD
                && SKIPPED.contains(tokens.get(at).name())) {
            at++;
        }
        if (at < tokens.size() && tokens.get(at).isName()) {
            boolean qualified = at + 2 < tokens.size() && tokens.get(at + 1).is(".");
            names.add(tokens.get(at).name()
                    + (qualified ? "." + tokens.get(at + 2).name() : ""));
        }
    }
}
