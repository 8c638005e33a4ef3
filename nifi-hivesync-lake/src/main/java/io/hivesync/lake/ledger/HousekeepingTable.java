package io.hivesync.lake.ledger;

import static java.util.Objects.requireNonNull;

import io.hivesync.lake.table.LakeTable;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableState;
import io.hivesync.lake.table.TableUse;
import io.hivesync.model.HiveName;
import io.hivesync.model.Placement;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A table in the housekeeping database, in which each flow has a partition. It is made when it is first written. */
final class HousekeepingTable {
    private static final String FLOW = "flow";

    /** Reads one state of the table. */
    interface Reading<T> {
        T from(TableState state) throws StoreException, IOException;
    }

    private final LakeFlow flow;
    private final HiveName name;
    private final Schema schema;
    private @Nullable LakeTable table;

    /** @param columns those that follow the flow's name */
    HousekeepingTable(LakeFlow flow, String name, List<Map.Entry<String, Type>> columns) {
        List<Types.NestedField> fields =
                new ArrayList<>(List.of(Types.NestedField.optional(1, FLOW, Types.StringType.get())));
        columns.forEach(column ->
                fields.add(Types.NestedField.optional(fields.size() + 1, column.getKey(), column.getValue())));
        this.flow = flow;
        this.name = new HiveName(flow.housekeeping(), name);
        this.schema = new Schema(fields);
    }

    HiveName name() {
        return name;
    }

    Schema schema() {
        return schema;
    }

    synchronized Optional<LakeTable> find() throws StoreException {
        if (table == null) {
            Optional<LakeTable> found = flow.format().find(name);
            if (found.isPresent() && !"1".equals(found.get().seen().properties().get(TableUse.HOUSEKEEPING_FORMAT))) {
                throw StoreException.permanent(
                        "The table " + name + " is not one that this version of HiveSync uses for housekeeping."
                                + " Choose another Housekeeping Database.");
            }
            table = found.orElse(null);
        }
        return Optional.ofNullable(table);
    }

    private synchronized LakeTable findOrCreate() throws StoreException {
        if (find().isEmpty()) {
            TableShape.Partition ofFlow = new TableShape.Partition(FLOW + "_part", FLOW, Placement.Unit.VALUE, null);
            table = flow.format()
                    .create(
                            name,
                            TableUse.HOUSEKEEPING,
                            new TableShape(schema, List.of(ofFlow), 0, List.of()),
                            Map.of(TableUse.HOUSEKEEPING_FORMAT, "1"));
        }
        return requireNonNull(table);
    }

    private synchronized void forget() {
        table = null;
    }

    /** Reads the table as it is now. The result is empty if there is no table. */
    <T> Optional<T> read(Reading<T> reading) throws StoreException {
        try {
            Optional<LakeTable> found = find();
            return found.isEmpty()
                    ? Optional.empty()
                    : Optional.of(found.get()
                            .calls()
                            .call("read " + name, () -> reading.from(found.get().read())));
        } catch (StoreException e) {
            forget();
            throw e;
        }
    }

    void change(LakeTable.Change<?> change) throws StoreException {
        try {
            LakeTable found = findOrCreate();
            found.change(change);
            found.attend();
        } catch (StoreException e) {
            forget();
            throw e;
        }
    }

    List<RowFile> files(TableState state) throws StoreException, IOException {
        return state.files(Expressions.equal(FLOW, flow.name()));
    }

    /** Replaces some files by rows that have the values of all columns but the flow's name. */
    void replace(TableDraft draft, List<RowFile> files, Iterable<? extends List<? extends @Nullable Object>> rows)
            throws StoreException, IOException {
        draft.replace(files, sink -> {
            for (List<? extends @Nullable Object> values : rows) {
                GenericRecord row = GenericRecord.create(schema);
                row.set(0, flow.name());
                for (int place = 0; place < values.size(); place++) {
                    row.set(place + 1, values.get(place));
                }
                sink.accept(row);
            }
        });
    }

    void append(Iterable<? extends List<? extends @Nullable Object>> rows) throws StoreException {
        change(draft -> {
            replace(draft, List.of(), rows);
            return true;
        });
    }
}
