package io.hivesync.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowKeyTest {
    private static final TableDefinition PAIR = TableDefinition.of(
            List.of(Column.of(1, "a", ColumnType.TEXT), Column.of(2, "b", ColumnType.TEXT)), List.of(0, 1));

    @Test
    void aKeyIsReadBackFromItsText() {
        Map<ColumnType, Object> values = new EnumMap<>(Map.of(
                ColumnType.BIGINT,
                -5L,
                ColumnType.FLOAT,
                1.1f,
                ColumnType.DOUBLE,
                -1e-300,
                ColumnType.DECIMAL,
                "-0.5",
                ColumnType.TEXT,
                "a:b,é",
                ColumnType.DATE,
                "0000-00-00",
                ColumnType.DATETIME,
                "2024-01-01 10:00:00.5",
                ColumnType.BOOLEAN,
                true));
        List<Column> columns = values.keySet().stream()
                .map(type -> Column.of(1, type.name(), type))
                .toList();
        TableDefinition table = new TableDefinition(
                1, columns, IntStream.range(0, columns.size()).boxed().toList(), true, "");
        Row row = new Row(List.copyOf(values.values()), "5c:815f");

        assertThat(RowKey.parse(table, RowKey.ofKeyed(table, row))).isEqualTo(row);
        assertThatThrownBy(() -> RowKey.parse(table, "true:5")).isInstanceOf(IllegalArgumentException.class);
    }

    @Test
    void rowsThatOnlyLookAlikeHaveDifferentKeys() {
        List<Row> rows = List.of(
                Row.of("a", "bc"),
                Row.of("ab", "c"),
                Row.of("A", "bc"),
                Row.of("a ", "bc"),
                Row.of("a:", "bc"),
                Row.of("", "x"),
                Row.of(null, "x"),
                Row.of("-", "x"),
                Row.of("null", "x"));

        assertThat(rows.stream().map(row -> RowKey.ofKeyed(PAIR, row))).doesNotHaveDuplicates();
        assertThat(rows.stream().map(row -> RowKey.ofKeyless(PAIR, Sequence.NONE, row)))
                .doesNotHaveDuplicates();
    }

    @Test
    void storedKeysKeepTheirSpelling() {
        assertThat(RowKey.ofKeyed(pair(ColumnType.INT), Row.of("é", 7))).isEqualTo("w6k=:7:");
        assertThat(RowKey.ofKeyless(pair(ColumnType.FLOAT), Sequence.NONE, Row.of("é", 1.5f)))
                .isEqualTo("bb8dbca265022d2fa1acc60963ea2afb");
    }

    @Test
    void aWiderTypeGivesTheSameKey() {
        assertThat(RowKey.ofKeyed(pair(ColumnType.DECIMAL), Row.of("é", "70.00")))
                .isEqualTo(RowKey.ofKeyed(pair(ColumnType.INT), Row.of("é", 70)));
        assertThat(RowKey.ofKeyed(pair(ColumnType.DATETIME), Row.of("", "2020-01-10 10:00:00.000")))
                .isEqualTo(RowKey.ofKeyed(pair(ColumnType.DATETIME), Row.of("", "2020-01-10 10:00:00")));
    }

    private static TableDefinition pair(ColumnType second) {
        return TableDefinition.of(List.of(PAIR.columns().get(0), Column.of(2, "b", second)), List.of(0, 1));
    }
}
