package io.hivesync.mysql.catalog;

import static java.util.stream.Collectors.joining;

import io.hivesync.model.Row;
import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.Charsets;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.ValueCodec;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one table's rows, from row events and from SELECT. */
public final class RowCodec {
    private final SourceTable table;
    private final List<ValueCodec> codecs;
    private final List<Integer> ambiguousKeyColumns;
    private final List<Integer> unread;
    private final String filter;

    /** Queries select NULL in place of the columns whose ids are given as unread. */
    public RowCodec(SourceTable table, List<Integer> unread, Charsets charsets) throws SQLException {
        this(table, unread, new ArrayList<>(), "");
        for (SourceColumn column : table.columns()) {
            codecs.add(ValueCodec.of(column, charsets));
        }
    }

    private RowCodec(SourceTable table, List<Integer> unread, List<ValueCodec> codecs, String filter) {
        this.table = table;
        this.unread = unread;
        this.codecs = codecs;
        this.filter = filter;
        this.ambiguousKeyColumns = table.ambiguousKeyColumns();
    }

    /** Returns a codec whose queries give only the rows that meet an SQL condition, or all if that is empty. */
    public RowCodec where(String condition) {
        return new RowCodec(table, unread, codecs, condition);
    }

    /** Returns the FROM and WHERE of a query of the rows that also meet this condition, which may be empty. */
    public String from(TableName name, String condition) {
        StringJoiner where = new StringJoiner(") AND (", " WHERE (", ")").setEmptyValue("");
        Stream.of(filter, condition).filter(part -> !part.isEmpty()).forEach(where::add);
        return " FROM " + Sql.quote(name) + where;
    }

    public SourceTable table() {
        return table;
    }

    ValueCodec of(int column) {
        return codecs.get(column);
    }

    public Row fromBinlog(ByteBuffer rows, List<Field> fields) {
        int nulls = rows.position();
        Bytes.skip(rows, (fields.size() + 7) / Byte.SIZE);
        @Nullable Object[] values = new Object[codecs.size()];
        byte[][] stored = new byte[ambiguousKeyColumns.isEmpty() ? 0 : codecs.size()][];
        for (int i = 0; i < fields.size(); i++) {
            if ((rows.get(nulls + i / Byte.SIZE) >> (i % Byte.SIZE) & 1) != 0) {
                continue;
            }
            Field field = fields.get(i);
            int length = field.nextLength(rows);
            int start = rows.position();
            Objects.checkFromIndexSize(start, length, rows.limit());
            if (i < values.length) {
                values[i] = codecs.get(i).fromBinlog(rows, length, field);
            }
            if (ambiguousKeyColumns.contains(i)) {
                stored[i] = codecs.get(i).asSelected(rows.slice(start, length), field);
            }
            rows.position(start + length);
        }
        return new Row(Arrays.asList(values), keyBytes(stored));
    }

    /** Returns a query of the rows that {@link #from} picks. */
    public String select(TableName name, String condition) {
        StringJoiner select = new StringJoiner(", ", "SELECT ", from(name, condition));
        for (int i = 0; i < codecs.size(); i++) {
            boolean skipped = unread.contains(table.columns().get(i).id());
            select.add(skipped ? "NULL" : codecs.get(i).select(quotedName(i)));
        }
        return select.toString();
    }

    /** Returns the current row of a {@link #select}, undecoded. */
    public byte[][] selected(ResultSet result) throws SQLException {
        byte[][] selected = new byte[codecs.size()][];
        for (int i = 0; i < selected.length; i++) {
            selected[i] = result.getBytes(i + 1);
        }
        return selected;
    }

    public Row fromSelect(byte[][] selected) {
        @Nullable Object[] values = new Object[selected.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = selected[i] == null ? null : codecs.get(i).fromSelect(selected[i]);
        }
        return new Row(Arrays.asList(values), keyBytes(selected));
    }

    /** Returns an SQL condition for the rows whose key sorts after this row's. Only the server compares keys. */
    public String after(byte[][] selected) {
        StringJoiner anyOf = new StringJoiner(" OR ");
        StringBuilder equalSoFar = new StringBuilder();
        for (int column : table.key()) {
            ValueCodec codec = codecs.get(column);
            anyOf.add("(" + equalSoFar + codec.compare(quotedName(column), '>', selected[column]) + ")");
            equalSoFar.append(storing(column, selected[column])).append(" AND ");
        }
        return anyOf.toString();
    }

    /** Returns an SQL condition for the row that has this row's key. */
    String at(byte[][] selected) {
        return table.key().stream()
                .map(column -> storing(column, selected[column]))
                .collect(joining(" AND ", "(", ")"));
    }

    /** Returns an SQL condition for a decoded value of one column. */
    public String holding(int column, Object value) {
        return codecs.get(column).holds(quotedName(column), value);
    }

    /** Returns an SQL condition for the stored bytes of one column. */
    public String storing(int column, byte[] stored) {
        return codecs.get(column).compare(quotedName(column), '=', stored);
    }

    public String keyOrder() {
        return table.key().stream().map(this::quotedName).collect(joining(", "));
    }

    private String quotedName(int column) {
        return Sql.quote(table.columns().get(column).name());
    }

    @Nullable
    String keyBytes(byte[][] stored) {
        return ambiguousKeyColumns.isEmpty()
                ? null
                : ambiguousKeyColumns.stream()
                        .map(column -> HexFormat.of().formatHex(stored[column]))
                        .collect(joining(":"));
    }
}
