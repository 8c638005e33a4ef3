package io.hivesync.hive.records;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.Constraints;
import io.hivesync.hive.acid.Partitioning;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Converts records to rows of one table, and enforces its constraints. */
final class RecordConverter {
    /** A row's partition values, and the cells that go into its file. */
    record Placed(List<String> partition, List<?> cells) {}

    private final Partitioning partitioning;
    private final int stored;
    private final List<String> names = new ArrayList<>();
    private final FieldMatcher matcher;
    private final Set<String> notNull;
    private final Map<String, Optional<Object>> defaults = new HashMap<>();

    RecordConverter(AcidTable table) throws IOException {
        Constraints constraints = Constraints.of(table);
        if (!constraints.checks().isEmpty()) {
            throw new UnfitTable(
                    "has the CHECK constraint " + constraints.checks().get(0) + ", which only Hive can test");
        }
        partitioning = new Partitioning(table);
        stored = table.row().getChildren().size();
        List<TypeDescription> types = new ArrayList<>();
        for (TypeDescription columns : List.of(table.row(), partitioning.columns())) {
            names.addAll(columns.getFieldNames());
            types.addAll(columns.getChildren());
        }
        matcher = new FieldMatcher("", names, types);
        notNull = constraints.notNull();
        Instant now = Clock.SYSTEM.now();
        for (int place = 0; place < names.size(); place++) {
            String expression = constraints.defaults().getOrDefault(names.get(place), "NULL");
            if (!expression.strip().equalsIgnoreCase("NULL")) {
                defaults.put(names.get(place), ColumnDefaults.valueOf(expression, types.get(place), now));
            }
        }
    }

    /** Converts the static partition values to cells. */
    List<@Nullable Object> staticCells(List<String> values, Records records) throws BadRecords {
        List<String> columns = partitioning.columns().getFieldNames();
        if (values.size() > columns.size() || values.contains("")) {
            throw new BadRecords(
                    "Static Partition Values has an empty value or too many. Give one for each of the first"
                            + " partition columns, which are " + columns + ", and check the attributes that it names.");
        }
        List<@Nullable Object> cells = new ArrayList<>();
        try {
            for (String value : values) {
                cells.add(matcher.converter(stored + cells.size()).cell(value, records));
            }
        } catch (BadRecords e) {
            throw new BadRecords("Static Partition Values has a value that is no exact "
                    + partitioning.columns().getChildren().get(cells.size()) + " for the column "
                    + columns.get(cells.size()) + ". Correct it.");
        }
        return cells;
    }

    Placed row(Map<?, ?> fields, List<@Nullable Object> staticCells, Records records) throws BadRecords {
        BitSet given = new BitSet();
        List<@Nullable Object> cells = matcher.cells(fields, records, given);
        for (int i = 0; i < staticCells.size(); i++) {
            Object own = cells.set(stored + i, staticCells.get(i));
            given.set(stored + i);
            if (own != null && !own.equals(staticCells.get(i))) {
                throw records.refusal(
                        names.get(stored + i),
                        "the value differs from the one in Static Partition Values. Remove the field, or unset that property.");
            }
        }
        for (int place = 0; place < cells.size(); place++) {
            if (cells.get(place) == null) {
                cells.set(place, given.get(place) ? null : defaultCell(place, records));
                if (cells.get(place) == null && notNull.contains(names.get(place))) {
                    throw records.refusal(
                            names.get(place),
                            "there is no value, and the column is NOT NULL. Give it one, or drop the constraint.");
                }
            }
        }
        return new Placed(partitioning.values(cells.subList(stored, cells.size())), cells.subList(0, stored));
    }

    private @Nullable Object defaultCell(int place, Records records) throws BadRecords {
        Optional<Object> value = defaults.get(names.get(place));
        if (value != null && value.isEmpty()) {
            throw records.refusal(
                    names.get(place),
                    "the field is missing, and only Hive can work out the column's DEFAULT. Add the field to the records.");
        }
        return value == null ? null : matcher.converter(place).cell(value.get(), records);
    }

    void requireFit(List<String> partition, Records records) throws BadRecords {
        Optional<String> column = partitioning.unfitColumn(partition);
        if (column.isPresent()) {
            throw records.refusal(
                    column.get(),
                    "the value is too long for a folder's name, or has a"
                            + " character that the metastore allows in no partition. Correct it, or partition by another column.");
        }
    }
}
