package io.hivesync.hive.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.hivesync.hive.jdbc.Dialect;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.PackedRows;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.FittedRow;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Column;
import io.hivesync.model.Operation;
import io.hivesync.model.PartitionNaming;
import io.hivesync.model.Placement;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Fits changes of any shape to the columns of an adopted table. A value is held exactly, rescued, or refused. */
final class AdoptedRows {

    // A value must still fit a folder's name once it is escaped.
    private static final int LONGEST_PARTITION_BYTES = 200;
    private static final String RESCUED = HiveQl.identifier(TableColumn.RESCUED);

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
        FittedRow cells = new FittedRow(columns, adoption.zone(), dialect::holds);
        IntFunction<@Nullable Object> given = i -> {
            Column source = sources.get(i).column();
            Integer place = places.get(source.id());
            return place == null ? source.initialValue() : row[place];
        };
        for (int i = 0; i < sources.size(); i++) {
            if (!keyOnly || key.contains(i)) {
                cells.set(i, fit(i, given.apply(i), cells).cell());
            }
        }
        for (int i = sources.size(); !keyOnly && i < columns.size() - 1; i++) {
            Placement.Partition partition = derived.get(i - sources.size());
            cells.set(i, derive(partition, columns.get(i), given).cell());
        }
        cells.set(columns.size() - 1, cells.rescuedText());
        return cells.pack(UpsertStatement.leadingFields(shaped.key(), shaped.change()));
    }

    private Value fit(int place, @Nullable Object given, FittedRow cells) throws StoreException {
        TableColumn column = columns.get(place);
        Column source = sources.get(place).column();
        cells.setFromSource(place, source.type(), given);
        Value value = HiveType.valueOf(source, cells.get(place));
        if (column.partitions() && !value.isNull() && value.text().isEmpty()) {
            cells.rescue(place);
        }
        if (cells.get(place) == null) {
            if (given != null && key.contains(place)) {
                throw refusal(column, "is an invalid date or an empty partition value, and is part of the key");
            }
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
        return StoreException.permanent("A value for column " + column.name() + " (" + column.type() + ") of "
                + table.name() + " " + why + ". Correct it in the source, or let HiveSync make the table.");
    }

    private Value derive(Placement.Partition partition, TableColumn column, IntFunction<@Nullable Object> given)
            throws StoreException {
        int place = requireNonNull(adoption.columns().shape().places().get(partition.column()));
        Value value = sources.get(place).valueOf(given.apply(place), adoption.zone());
        boolean none = value.isNull() || (sources.get(place).type().isTime() && !dialect.holds(value.text()));
        if (none && column.type().kind() != Value.Kind.TEXT) {
            return Value.NULL;
        }
        return table.fit(column, Value.of(PartitionNaming.of(partition.unit()).valueOf(none ? null : value.text())));
    }

    /** Returns the SET list that gives these columns the values which the source's rows got when the columns were added. */
    String initials(List<Column> added) throws StoreException {
        StringJoiner assignments = new StringJoiner(", ");
        FittedRow cells = new FittedRow(columns, adoption.zone(), dialect::holds);
        List<String> kept = new ArrayList<>();
        for (int i = 0; i < sources.size(); i++) {
            HiveColumn source = sources.get(i);
            TableColumn column = columns.get(i);
            if (added.contains(source.column())) {
                Value value = fit(i, source.column().initialValue(), cells);
                assignments.add(column.quoted() + " = CAST(" + value.expression() + " AS " + column.type() + ")");
            } else if (source.type().isTime() || column.partitions()) {
                kept.add(FittedRow.rescuedEntry(column.name(), RESCUED + "[" + HiveQl.literal(column.name()) + "]"));
            }
        }
        String rescued = cells.rescuedText();
        if (rescued != null) {
            kept.add(HiveQl.literal(rescued));
            assignments.add(RESCUED + " = " + FittedRow.rescuedMapOf(kept));
        }
        return assignments.toString();
    }
}
