package io.hivesync.hiveql.write;

import static java.util.Objects.requireNonNull;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.hiveql.script.Operand;
import io.hivesync.hiveql.script.Operand.Parameter;
import io.hivesync.hiveql.script.RowStatement;
import io.hivesync.hiveql.script.RowStatement.Verb;
import io.hivesync.hiveql.script.ScriptStatement;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks a statement's values against its table, and decides whether it can share a statement with others. */
public record Planner(ScriptStatement statement, RowStatement parsed, UserTable table, int longestLiteral) {

    /** Plans a statement. The key holds the names of its columns, and is empty if rows are appended. */
    public static StatementPlan plan(
            HiveSession hive,
            TableCache tables,
            ScriptStatement statement,
            Set<String> key,
            @Nullable ChangeOrder sequence)
            throws StoreException {
        Optional<List<String>> truncated = statement.truncatedTable();
        if (truncated.isPresent() && sequence != null) {
            UserTable table = tables.table(hive, truncated.get());
            table.requireAcid(hive, key);
            return new StatementPlan.Truncation(table, sequence.written());
        }
        Optional<RowStatement> recognized = statement
                .asRows()
                .filter(rows -> rows.verb() != Verb.DELETE
                        || (rows.columns().size() == key.size() && key.equals(Set.copyOf(rows.columns()))));
        if (recognized.isEmpty()) {
            if (!key.isEmpty() && statement.insertsOwnRows()) {
                throw StoreException.permanent(
                        "\"Key Columns\" is set, and this INSERT cannot be an upsert. Write it as"
                                + " INSERT INTO table VALUES (?, ...), with no variable in a name.");
            }
            return new StatementPlan.Alone(statement.bind(Map.of()));
        }
        RowStatement parsed = recognized.get();
        Planner planner =
                new Planner(statement, parsed, tables.table(hive, parsed.table()), tables.longestLiteral(hive));
        planner.table.requireReadable();
        if (key.isEmpty() || parsed.verb() == Verb.UPDATE) {
            return planner.unkeyed();
        }
        planner.table.requireAcid(hive, key);
        return planner.keyed(key, sequence);
    }

    private StatementPlan unkeyed() throws StoreException {
        boolean batches = parsed.verb() == Verb.INSERT;
        Map<Integer, Value> bound = new HashMap<>();
        List<TableColumn> columns = List.of();
        List<List<Value>> rows = new ArrayList<>();
        for (List<Operand> cells : parsed.rows()) {
            Map<TableColumn, Operand> named = byColumn(cells);
            columns = table.columns().stream().filter(named::containsKey).toList();
            List<Value> row = new ArrayList<>();
            for (TableColumn column : columns) {
                Operand cell = named.get(column);
                if (column.type().isPlain() && cell instanceof Parameter parameter) {
                    Value fitted = table.fit(column, parameter.value());
                    bound.put(parameter.number(), fitted);
                    row.add(fitted);
                } else if (column.type().isPlain()
                        && cell instanceof Operand.Literal literal
                        && column.type().isSureOf(literal.value())) {
                    row.add(table.fit(column, literal.value()));
                    // Hive finds one type for the literals of several rows before it casts them.
                    batches &= parsed.rows().size() == 1 || literal.value().isNull();
                } else {
                    batches = false;
                }
            }
            rows.add(row);
        }
        if (batches) {
            RowWrite write = new RowWrite(table, List.of(), columns, List.of(), rows, null);
            if (rows.size() == 1 || PackedRows.fitsOneSubquery(write.length, longestLiteral)) {
                return requireRoom(write);
            }
        }
        return new StatementPlan.Alone(statement.bind(bound));
    }

    private StatementPlan keyed(Set<String> keyNames, @Nullable ChangeOrder sequence) throws StoreException {
        for (String name : keyNames) {
            table.column(name);
        }
        List<TableColumn> key = table.columns().stream()
                .filter(column -> keyNames.contains(column.name()))
                .toList();
        List<TableColumn> columns = new ArrayList<>();
        List<List<Value>> deletedKeys = new ArrayList<>();
        List<List<Value>> rows = new ArrayList<>();
        for (List<Operand> cells : parsed.rows()) {
            Map<TableColumn, Operand> named = byColumn(cells);
            List<Value> row = keyOf(key, named);
            oldKey(key, named, row).ifPresent(deletedKeys::add);
            if (parsed.verb() == Verb.DELETE) {
                deletedKeys.add(row);
                continue;
            }
            columns = new ArrayList<>(key);
            for (TableColumn column : table.columns()) {
                if (named.containsKey(column) && !key.contains(column)) {
                    columns.add(column);
                    row.add(valueOf(column, requireNonNull(named.get(column))));
                }
            }
            rows.add(row);
        }
        if (sequence != null && columns.stream().anyMatch(TableColumn::isSequence)) {
            throw StoreException.permanent("The INSERT gives a value for " + TableColumn.SEQUENCE + " of "
                    + table.name() + ", which comes from the attribute hivesync.sequence. Leave that column out.");
        }
        return requireRoom(new RowWrite(table, key, columns, deletedKeys, rows, sequence));
    }

    private List<Value> keyOf(List<TableColumn> key, Map<TableColumn, Operand> named) throws StoreException {
        List<Value> values = new ArrayList<>();
        for (TableColumn column : key) {
            Operand cell = named.get(column);
            Value value = cell == null ? Value.NULL : valueOf(column, cell);
            if (value.isNull()) {
                throw StoreException.permanent("The key column " + column.name() + " of " + table.name() + " is "
                        + (cell == null ? "not in the INSERT" : "NULL") + ", so the row has no identity. Give it a"
                        + " value, or choose other \"Key Columns\".");
            }
            values.add(value);
        }
        return values;
    }

    /** Returns the row's key before an update, if that was another. A key that is NULL or does not fit was never written. */
    private Optional<List<Value>> oldKey(List<TableColumn> key, Map<TableColumn, Operand> named, List<Value> newKey) {
        List<Value> old = new ArrayList<>(newKey);
        for (int i = 0; i < key.size(); i++) {
            if (named.get(key.get(i)) instanceof Parameter parameter && parameter.previous() != null) {
                try {
                    old.set(i, table.fit(key.get(i), parameter.previous()));
                } catch (StoreException e) {
                    return Optional.empty();
                }
            }
        }
        return old.equals(newKey) || old.contains(Value.NULL) ? Optional.empty() : Optional.of(old);
    }

    private Value valueOf(TableColumn column, Operand cell) throws StoreException {
        if (column.type().isPlain() && cell instanceof Parameter parameter) {
            return table.fit(column, parameter.value());
        }
        if (column.type().isPlain() && cell instanceof Operand.Literal literal) {
            return table.fit(column, literal.value());
        }
        throw StoreException.permanent("\"Key Columns\" is set, and the statement cannot be an upsert: column "
                + column.name() + " of " + table.name()
                + (column.type().isPlain()
                        ? " is given an expression. Write a ? or a plain literal."
                        : " is of type " + column.type() + ". Leave it out."));
    }

    private Map<TableColumn, Operand> byColumn(List<Operand> cells) throws StoreException {
        List<TableColumn> columns = new ArrayList<>();
        for (String name : parsed.columns()) {
            columns.add(table.column(name));
        }
        if (columns.isEmpty()) {
            columns.addAll(table.columns());
            columns.removeIf(column -> parsed.partition().containsKey(column.name()));
            if (columns.size() != cells.size()) {
                columns.removeIf(TableColumn::isSequence);
            }
        }
        if (columns.size() != cells.size()) {
            throw StoreException.permanent("The INSERT has " + cells.size() + " values for " + columns.size()
                    + " columns of " + table.name() + ". Give one for each, or name the columns.");
        }
        Map<TableColumn, Operand> named = new LinkedHashMap<>();
        for (Map.Entry<String, Operand> fixed : parsed.partition().entrySet()) {
            TableColumn column = table.column(fixed.getKey());
            if (!column.partitions()) {
                throw StoreException.permanent(
                        table.name() + " is not partitioned by " + column.name() + ". Correct the PARTITION clause.");
            }
            named.put(column, fixed.getValue());
        }
        for (int i = 0; i < cells.size(); i++) {
            if (named.put(columns.get(i), cells.get(i)) != null) {
                throw StoreException.permanent(
                        "The statement names column " + columns.get(i).name() + " twice. Name it once.");
            }
        }
        for (TableColumn column : table.columns()) {
            if (parsed.verb() == Verb.INSERT && column.partitions() && !named.containsKey(column)) {
                throw StoreException.permanent("The INSERT has no value for " + column.name() + ", by which "
                        + table.name() + " is partitioned. Give it one.");
            }
        }
        return named;
    }

    private RowWrite requireRoom(RowWrite write) throws StoreException {
        if (write.rows.size() == 1 && write.length > longestLiteral) {
            throw StoreException.permanent("A row for " + table.name() + " takes " + write.length
                    + " bytes in a statement, and " + HiveSession.LENGTH_SETTING + " leaves room for " + longestLiteral
                    + ". Raise that setting on HiveServer2.");
        }
        return write;
    }
}
