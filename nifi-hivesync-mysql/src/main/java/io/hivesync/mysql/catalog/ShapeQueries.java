package io.hivesync.mysql.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.Multimaps;
import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.schema.Alteration;
import io.hivesync.mysql.schema.CharsetNames;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.Storage;
import io.hivesync.mysql.schema.UniqueIndex;
import io.hivesync.mysql.statement.Tokens;
import io.hivesync.mysql.value.Formula;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceColumn.Filling;
import io.hivesync.mysql.value.SourceType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one table's columns and unique indexes from information_schema. */
record ShapeQueries(Connection connection, TableName table) {
    private static final Pattern GENERATED = Pattern.compile("(?i)VIRTUAL|STORED|PERSISTENT");

    private record Described(SourceColumn column, boolean primary, int ordinal) {}

    private record IndexPart(String index, String column, boolean hash) {}

    <T> List<T> select(String what, String rest, Sql.RowMapper<T> mapper) throws SQLException {
        String sql = "SELECT " + what + " WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ?" + rest;
        return Sql.query(connection, sql, mapper, table.database(), table.table());
    }

    SourceTable shape(String charset, String comment, Storage storage) throws SQLException, TableUnavailable {
        AtomicInteger ids = new AtomicInteger();
        List<Described> described = select(
                "COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, COALESCE(NUMERIC_PRECISION, CHARACTER_MAXIMUM_LENGTH),"
                        + " COALESCE(NUMERIC_SCALE, DATETIME_PRECISION), CHARACTER_SET_NAME, COLLATION_NAME, COLUMN_COMMENT,"
                        + " IS_NULLABLE, EXTRA, COLUMN_KEY, ORDINAL_POSITION, GENERATION_EXPRESSION FROM information_schema.COLUMNS",
                " ORDER BY ORDINAL_POSITION",
                row -> new Described(
                        column(ids.incrementAndGet(), row), Sql.text(row, 11).equals("PRI"), row.getInt(12)));
        if (described.stream().anyMatch(one -> one.ordinal() != one.column().id())) {
            throw TableUnavailable.unsupported(
                    "the catalog leaves out one of its columns, so that row events cannot be matched to the others");
        }
        List<SourceColumn> columns =
                withFormulas(described.stream().map(Described::column).toList());
        List<UniqueIndex> uniques = uniques(columns);
        // Without a primary key, these are the columns that the server itself knows a row by.
        List<Integer> serversKey = described.stream()
                .filter(one -> one.primary() && one.column().filling() != Filling.ROW_END)
                .map(one -> one.column().id())
                .toList();
        List<Integer> key = SourceTable.keyOf(columns, uniques, serversKey);
        return new SourceTable(1, ids.get(), columns, uniques, key, charset, comment, storage);
    }

    // MySQL garbles the quotes in GENERATION_EXPRESSION.
    private List<SourceColumn> withFormulas(List<SourceColumn> columns) throws SQLException {
        if (columns.stream().noneMatch(column -> column.filling() == Filling.GENERATED)) {
            return columns;
        }
        Map<String, @Nullable Formula> formulas = new HashMap<>();
        ShowCreateTable.of(connection, table).stream()
                .flatMap(declared -> declared.clauses().columns.stream())
                .map(Alteration.ColumnClause::column)
                .forEach(column -> formulas.put(column.name(), column.formula()));
        return columns.stream()
                .map(column -> column.computedBy(formulas.get(column.name())))
                .toList();
    }

    private static Filling filling(String extra, String expression) {
        Filling ordinary = extra.contains("auto_increment") ? Filling.AUTO_INCREMENT : Filling.GIVEN;
        return switch (expression) {
            case "ROW START" -> Filling.ROW_START;
            case "ROW END" -> Filling.ROW_END;
            default -> GENERATED.matcher(extra).find() ? Filling.GENERATED : ordinary;
        };
    }

    private SourceColumn column(int id, ResultSet row) throws SQLException {
        String extra = Sql.text(row, 10);
        Filling filling = filling(extra, Sql.text(row, 13));
        boolean nullable = row.getString(9).equals("YES");
        boolean invisible = extra.contains("INVISIBLE");
        return new SourceColumn(
                id, row.getString(1), type(row), nullable, filling, Sql.text(row, 8), null, null, invisible);
    }

    private SourceType type(ResultSet row) throws SQLException {
        String name = row.getString(2).toLowerCase(Locale.ROOT).replace("geomcollection", "geometrycollection");
        String declared = row.getString(3);
        boolean labelled = name.equals("enum") || name.equals("set");
        boolean sized = name.matches("decimal|bit|(var)?(char|binary)")
                || (name.matches("float|double") && declared.contains("("));
        boolean unsigned = !labelled && declared.contains("unsigned");
        int size = sized ? row.getInt(4) : declared.startsWith("year(2)") ? 2 : 0;
        String charset = Sql.text(row, 6);
        List<@Nullable String> labels = labelled ? labels(row.getString(1), declared, charset) : List.of();
        return new SourceType(name, unsigned, size, row.getInt(5), CharsetNames.of(charset), Sql.text(row, 7), labels);
    }

    // The catalog shows a character beyond U+FFFF as '?', so such a label is read from a row that holds it.
    private List<@Nullable String> labels(String column, String declared, String charset) throws SQLException {
        boolean holdsAll = charset.matches("utf8mb4|utf16.*|utf32|gb18030|binary");
        List<@Nullable String> labels = new ArrayList<>();
        for (String shown : new Tokens(declared, Session.PLAIN).takeList()) {
            labels.add(holdsAll && shown.contains("?") ? storedLabel(column, declared, labels.size()) : shown);
        }
        return labels;
    }

    private @Nullable String storedLabel(String column, String declared, int index) throws SQLException {
        String name = Sql.quote(column);
        String bit = "(1 << " + index + ")";
        String label = declared.startsWith("set")
                ? "SUBSTRING_INDEX(SUBSTRING_INDEX(" + name + ", ',', BIT_COUNT(" + name + " & (" + bit
                        + " - 1)) + 1), ',', -1)"
                : name;
        String condition = declared.startsWith("set") ? name + " & " + bit : name + " = " + (index + 1);
        String sql = "SELECT " + label + " FROM " + Sql.quote(table) + " WHERE " + condition + " LIMIT 1";
        return Iterables.getFirst(Sql.query(connection, sql, row -> row.getString(1)), null);
    }

    private List<UniqueIndex> uniques(List<SourceColumn> columns) throws SQLException {
        Map<String, Integer> ids = new HashMap<>();
        columns.forEach(column -> ids.put(column.name(), column.id()));
        List<IndexPart> all = select(
                "INDEX_NAME, COLUMN_NAME, INDEX_TYPE = 'HASH' FROM information_schema.STATISTICS",
                " AND NON_UNIQUE = 0 ORDER BY INDEX_NAME, SEQ_IN_INDEX",
                row -> new IndexPart(row.getString(1), Sql.text(row, 2), row.getBoolean(3)));
        List<UniqueIndex> uniques = new ArrayList<>();
        Multimaps.asMap(Multimaps.index(all, IndexPart::index)).forEach((name, parts) -> {
            // A part that is an expression has no column.
            if (parts.stream().allMatch(part -> ids.containsKey(part.column()))) {
                List<Integer> own = parts.stream()
                        .map(part -> requireNonNull(ids.get(part.column())))
                        .toList();
                uniques.add(new UniqueIndex(name, own, !parts.get(0).hash()).amongCurrentRows(columns));
            }
        });
        return uniques;
    }
}
