package io.hivesync.hiveql.script;

import io.hivesync.hiveql.script.Operand.Parameter;
import io.hivesync.hiveql.script.RowStatement.Verb;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Recognizes a {@link RowStatement}. Whatever departs from its few shapes is left to Hive. */
final class RowParser {
    private final List<Token> tokens;
    private final List<Parameter> parameters;
    private final Map<String, Operand> partition = new LinkedHashMap<>();
    private final List<String> columns = new ArrayList<>();
    private final List<List<Operand>> rows = new ArrayList<>();
    private int at;
    private int parametersPassed;
    private boolean recognized = true;

    RowParser(ScriptStatement statement) {
        this.tokens = statement.tokens();
        this.parameters = statement.parameters();
    }

    Optional<RowStatement> parse() {
        if (take("INSERT") && take("INTO")) {
            take("TABLE");
            return insert(table());
        }
        if (at == 0 && take("DELETE") && take("FROM")) {
            return delete(table());
        }
        return at == 0 && take("UPDATE") ? update(table()) : Optional.empty();
    }

    /** Returns the table of a TRUNCATE that names no partition. */
    Optional<List<String>> truncatedTable() {
        expect("TRUNCATE");
        take("TABLE");
        List<String> table = table();
        return recognized && at == tokens.size() ? Optional.of(table) : Optional.empty();
    }

    private Optional<RowStatement> insert(List<String> table) {
        if (take("PARTITION")) {
            expect("(");
            do {
                String column = name();
                if (take("=")) {
                    partition.put(column, cell(","));
                }
            } while (take(","));
            expect(")");
        }
        if (take("(")) {
            do {
                columns.add(name());
            } while (take(","));
            expect(")");
        }
        expect("VALUES");
        do {
            expect("(");
            List<Operand> row = new ArrayList<>();
            do {
                row.add(cell(","));
            } while (take(","));
            expect(")");
            rows.add(row);
        } while (take(","));
        recognized &= at == tokens.size();
        return result(Verb.INSERT, table);
    }

    private Optional<RowStatement> delete(List<String> table) {
        expect("WHERE");
        equalities("AND");
        recognized &= at == tokens.size() && rows.get(0).stream().noneMatch(Operand.Expression.class::isInstance);
        return result(Verb.DELETE, table);
    }

    private Optional<RowStatement> update(List<String> table) {
        expect("SET");
        equalities(",");
        return result(Verb.UPDATE, table);
    }

    private Optional<RowStatement> result(Verb verb, List<String> table) {
        return recognized ? Optional.of(new RowStatement(verb, table, partition, columns, rows)) : Optional.empty();
    }

    private void equalities(String separator) {
        List<Operand> row = new ArrayList<>();
        do {
            columns.add(name());
            expect("=");
            row.add(cell(separator));
        } while (take(separator));
        rows.add(row);
    }

    private List<String> table() {
        String first = name();
        return take(".") ? List.of(first, name()) : List.of(first);
    }

    private Operand cell(String separator) {
        int start = at;
        int depth = 0;
        for (; at < tokens.size(); at++) {
            Token token = tokens.get(at);
            if (depth == 0 && (token.is(separator) || token.is(")") || token.is("WHERE"))) {
                break;
            }
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            parametersPassed += token.kind() == Token.Kind.PARAMETER ? 1 : 0;
        }
        recognized &= at > start;
        if (at == start + 1 && tokens.get(start).kind() == Token.Kind.PARAMETER) {
            return parameters.get(parametersPassed - 1);
        }
        return Literals.of(tokens.subList(start, at));
    }

    private String name() {
        // Hive expands a ${variable} even in a quoted name.
        recognized &= at < tokens.size()
                && tokens.get(at).isName()
                && !tokens.get(at).text().contains("${");
        return recognized ? tokens.get(at++).name() : "";
    }

    private void expect(String word) {
        recognized = take(word);
    }

    private boolean take(String word) {
        boolean found = recognized && at < tokens.size() && tokens.get(at).is(word);
        at += found ? 1 : 0;
        return found;
    }
}
