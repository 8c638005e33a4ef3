package io.hivesync.mysql.copy;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Preconditions;
import com.google.common.collect.Lists;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.TableUnavailable;
import io.hivesync.mysql.rules.Projection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.mysql.value.SourceColumn;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Finds a table's rows by their values, and returns them with the columns that the mirror has. Any thread may read. */
public final class KeyedRows {
    private final TableName name;
    private final SourceTable shape;
    private final TableDefinition definition;
    private final Projection projection;
    private final RowCodec codec;
    private final RowCodec keysOnly;

    public KeyedRows(TableName name, Projection projection, Charsets charsets) throws SQLException {
        this.name = name;
        this.shape = projection.shape();
        this.definition = projection.definition();
        this.projection = projection;
        this.codec = projection.codec(charsets);
        List<Integer> unread = new ArrayList<>(shape.ids());
        unread.removeAll(Lists.transform(definition.keyColumns(), Column::id));
        unread.removeAll(shape.keyIds());
        this.keysOnly =
                new RowCodec(shape, unread, charsets).where(projection.filter().sql());
    }

    /** Returns the source's rows by {@link RowKey}, or nothing if several of them together outgrow the budget. */
    public Optional<Map<String, Row>> withKeys(Connection connection, List<String> keys, long budget)
            throws SQLException, TableUnavailable {
        if (projection.masksKey()) {
            throw TableUnavailable.refused("its key is masked.");
        }
        try {
            List<String> conditions = keys.stream().map(this::conditionOf).toList();
            return KeyLookup.read(connection, name, codec, conditions, budget)
                    .map(rows -> rows.stream()
                            .map(projection::apply)
                            .collect(Collectors.toMap(
                                    row -> RowKey.ofKeyed(definition, row), row -> row, (one, same) -> one)));
        } catch (IllegalArgumentException e) {
            throw TableUnavailable.refused("a key or a row does not fit its columns.");
        }
    }

    private String conditionOf(String key) {
        Row row = RowKey.parse(definition, key);
        List<Integer> ambiguous = definition.keyBytes() ? shape.ambiguousKeyColumns() : List.of();
        List<String> stored = List.of(Objects.toString(row.keyBytes(), "").split(":", -1));
        StringJoiner all = new StringJoiner(" AND ", "(", ")");
        for (int place : definition.key()) {
            int column = inShape(place);
            Object value = requireNonNull(row.get(place));
            if (ambiguous.contains(column)) {
                all.add(codec.storing(column, HexFormat.of().parseHex(stored.get(ambiguous.indexOf(column)))));
            } else if (value instanceof String text && text.indexOf('\uFFFD') >= 0) {
                // The row would not be found, and would be taken for deleted.
                throw new IllegalArgumentException("the key's text may not be what the source holds");
            } else {
                all.add(codec.holding(column, value));
            }
        }
        return all.toString();
    }

    /**
     * Returns the keys of the rows that hold any of these values in these columns. Values are as {@link
     * ColumnType#print} gives them.
     */
    public List<String> keysHolding(
            Connection connection, List<Integer> places, Collection<List<String>> values, int most)
            throws SQLException {
        List<String> conditions =
                values.stream().map(value -> holding(places, value)).toList();
        List<String> keys = new ArrayList<>();
        Predicate<Row> taker = row -> keys.add(RowKey.ofKeyed(definition, projection.apply(row))) && keys.size() < most;
        KeyLookup.each(connection, name, keysOnly, conditions, taker);
        return keys;
    }

    private String holding(List<Integer> places, List<String> value) {
        StringJoiner all = new StringJoiner(" AND ", "(", ")");
        for (int part = 0; part < places.size(); part++) {
            Preconditions.checkArgument(!projection.masks(places.get(part)), "the source does not know a masked value");
            ColumnType type = definition.columns().get(places.get(part)).type();
            all.add(codec.holding(inShape(places.get(part)), type.parse(value.get(part))));
        }
        return all.toString();
    }

    /** Hands over each row that meets a condition. */
    public void each(Connection connection, String condition, Consumer<Row> action) throws SQLException {
        KeyLookup.each(connection, name, codec, List.of(condition), row -> {
            action.accept(projection.apply(row));
            return true;
        });
    }

    /** Hands over the first rows in storage order, until the taker refuses one. It returns whether it took all. */
    public boolean first(Connection connection, int most, Predicate<Row> taker) throws SQLException {
        return KeyLookup.each(
                connection, codec, codec.select(name, "") + " LIMIT " + most, row -> taker.test(projection.apply(row)));
    }

    /** Returns the FROM and WHERE of a query of those rows that are sent and that meet a condition, which may be empty. */
    public String from(String condition) {
        return codec.from(name, condition);
    }

    /** Asks the source whether a rule's key has a duplicate or a NULL. The query scans the whole table. */
    public void requireUniqueKey(SourceServer server) throws SQLException, TableUnavailable {
        List<SourceColumn> key = definition.key().stream()
                .map(place -> shape.columns().get(inShape(place)))
                .toList();
        // Text is compared as bytes, because a mirror tells values apart that the source's collation takes for equal.
        String values = key.stream()
                .map(column ->
                        (column.type().columnType() == ColumnType.TEXT ? "BINARY " : "") + Sql.quote(column.name()))
                .collect(joining(", "));
        String anyNull = key.stream()
                .map(column -> Sql.quote(column.name()) + " IS NULL")
                .collect(joining(" OR "));
        String sql =
                "SELECT 1" + from("") + " GROUP BY " + values + " HAVING COUNT(*) > 1 OR MAX(" + anyNull + ") LIMIT 1";
        try {
            if (server.query(sql, row -> 1).isEmpty()) {
                return;
            }
        } catch (SQLException e) {
            throw TableUnavailable.of(e, name, server);
        }
        throw duplicateKey();
    }

    public TableUnavailable duplicateKey() {
        return TableUnavailable.refused(
                "the key " + Lists.transform(definition.keyColumns(), Column::name)
                        + " that Table Rules give it is NULL in a row, or equal in two. Mend those rows, or choose another key.");
    }

    public TableDefinition definition() {
        return definition;
    }

    private int inShape(int place) {
        return shape.placeOf(definition.columns().get(place).id());
    }
}
