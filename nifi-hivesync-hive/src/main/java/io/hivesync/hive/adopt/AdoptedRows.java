package io.hivesync.hive.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Column;
import io.hivesync.model.Operation;
import io.hivesync.model.Placement;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Fits changes of any shape to the columns of an adopted table. A value is held exactly, rescued, or refused. */
final class AdoptedRows {

    // Escaped, it must still be the name of a folder.
    private static final int LONGEST_PARTITION_BYTES = 200;

    private final UserTable table;
    private final Adoption adoption;
    private final Dialect dialect;
    private final List<HiveColumn> sources;
    private final List<Placement.Partition> derived;
    private final List<TableColumn> columns = new ArrayList<>();
    private final List<Integer> key;
    private final Map<Integer, Map<Integer, Integer>> placesByVersion = new HashMap<>();

    AdoptedRows(UserTable table, Adoption adoption, Dialect dialect) throws StoreException {
        this.table = table;
        this.adoption = adoption;
        this.dialect = dialect;
        Adoption.Columns matched = adoption.columns();
        this.sources = HiveColumn.of(matched.shape(), table);
        this.key = matched.shape().key();
        this.derived = matched.shape().placement().partitions().stream()
                .filter(partition -> !matched.names().containsValue(partition.name()))
                .toList();
        for (HiveColumn source : sources) {
            columns.add(table.column(matched.nameOf(source.column())));
        }
        for (Placement.Partition partition : derived) {
            columns.add(table.column(partition.name()));
        }
        columns.add(table.column(TableColumn.RESCUED));
    }

    UpsertStatement statement() {
        return new UpsertStatement(table, key.stream().map(columns::get).toList(), columns, true);
    }

    PackedRows.Fields pack(MergePlan.Shaped shaped) throws StoreException {
        Map<Integer, Integer> places = placesByVersion.computeIfAbsent(
                shaped.definition().version(), version -> shaped.definition().places());
        @Nullable Object[] row = shaped.change().row().values().toArray();
        boolean keyOnly = shaped.change().operation() == Operation.DELETE;
        List<Value> values = new ArrayList<>(Collections.nCopies(columns.size(), Value.NULL));
        List<Value> given = new ArrayList<>();
        StringJoiner rescued = new StringJoiner(",");
        for (int i = 0; i < sources.size(); i++) {
            HiveColumn source = sources.get(i);
            Integer place = places.get(source.column().id());
            given.add(source.valueOf(place == null ? source.column().initialValue() : row[place], adoption.zone()));
            if (!keyOnly || key.contains(i)) {
                values.set(i, fit(i, given.get(i), rescued));
            }
        }
        for (int i = 0; !keyOnly && i < derived.size(); i++) {
            values.set(sources.size() + i, derive(derived.get(i), columns.get(sources.size() + i), given));
        }
        if (rescued.length() > 0) {
            values.set(columns.size() - 1, new Value(Value.Kind.TEXT, rescued.toString()));
        }
        PackedRows.Fields fields = UpsertStatement.leadingFields(shaped.key(), shaped.change());
        for (int i = 0; i < columns.size(); i++) {
            columns.get(i).type().pack(values.get(i), fields);
        }
        return fields;
    }

    private Value fit(int place, Value value, StringJoiner rescued) throws StoreException {
        TableColumn column = columns.get(place);
        if (value.isNull()) {
            return value;
        }
        Value.Kind kind = column.type().kind();
        boolean unheld = (kind == Value.Kind.DATE || kind == Value.Kind.TIMESTAMP)
                ? !dialect.holds(value.text())
                : column.partitions() && value.text().isEmpty();
        if (unheld && key.contains(place)) {
            throw refusal(column, "is an invalid date or an empty partition value, and is part of the key");
        }
        if (unheld) {
            rescued.add(column.name() + ":" + value.text());
            return Value.NULL;
        }
        if (value.text().endsWith(" ")
                && (column.partitions() || column.type().name().startsWith("char"))) {
            throw refusal(column, "ends in a space, which would be lost there");
        }
        if (column.partitions() && value.text().getBytes(UTF_8).length > LONGEST_PARTITION_BYTES) {
            throw refusal(column, "is too long for the name of a partition");
        }
        return table.fit(column, value);
    }

    private StoreException refusal(TableColumn column, String why) {
        return StoreException.permanent(
                "A value for column " + column.name() + " (" + column.type().name() + ") of " + table.name() + " " + why
                        + ". Correct it in the source, or let HiveSync make the table.");
    }

    private Value derive(Placement.Partition partition, TableColumn column, List<Value> given) throws StoreException {
        int place = requireNonNull(adoption.columns().shape().places().get(partition.column()));
        Value value = given.get(place);
        boolean none = value.isNull() || (sources.get(place).isTime() && !dialect.holds(value.text()));
        if (none && column.type().kind() != Value.Kind.TEXT) {
            return Value.NULL;
        }
        return table.fit(column, new Value(Value.Kind.TEXT, partition.valueOf(none ? null : value.text())));
    }

    /** The SET list that gives these columns the values which the source's rows got when they were added. */
    String initials(List<Column> added) throws StoreException {
        StringJoiner assignments = new StringJoiner(", ");
        StringJoiner rescued = new StringJoiner(",");
        StringJoiner kept = new StringJoiner(", ");
        for (int i = 0; i < sources.size(); i++) {
            HiveColumn source = sources.get(i);
            TableColumn column = columns.get(i);
            if (added.contains(source.column())) {
                Value value = fit(i, source.valueOf(source.column().initialValue(), adoption.zone()), rescued);
                assignments.add(column.quoted() + " = CAST(" + value.expression() + " AS "
                        + column.type().name() + ")");
            } else if (source.isTime() || column.partitions()) {
                kept.add("concat(" + HiveQl.literal(column.name() + ":") + ", " + HiveQl.identifier(TableColumn.RESCUED)
                        + "[" + HiveQl.literal(column.name()) + "])");
            }
        }
        if (rescued.length() > 0) {
            kept.add(HiveQl.literal(rescued.toString()));
            assignments.add(HiveQl.identifier(TableColumn.RESCUED) + " = "
                    + UpsertStatement.toMap("concat_ws(',', " + kept + ")"));
        }
        return assignments.toString();
    }
}
