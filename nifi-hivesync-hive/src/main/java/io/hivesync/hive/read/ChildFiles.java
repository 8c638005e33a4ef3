package io.hivesync.hive.read;

import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.FoundRow;
import io.hivesync.hive.acid.KeySearch;
import io.hivesync.hive.acid.PartitionedTable;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.hive.ledger.RowSequences;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Operation;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.ChildSearch;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.jspecify.annotations.Nullable;

/**
 * Searches a mirror's files for the rows that hold certain values in a foreign key, and reads their keys.
 *
 * @param places the foreign key's indexes into the definition's columns
 */
record ChildFiles(MirrorTable mirror, MirrorQueries rows, List<Integer> places) {
    /** Returns empty if they are too many. It takes no lock that a writer would wait for. */
    Optional<List<MergePlan.Shaped>> find(Warehouse warehouse, Set<List<String>> wanted, BooleanSupplier cancelled)
            throws IOException, StoreException {
        MirrorLayout layout = mirror.layout();
        List<List<String>> values = List.copyOf(wanted);
        List<Integer> searched = places.stream().map(this::inFiles).toList();
        List<Integer> read = new ArrayList<>(List.of(layout.placeOf(MirrorLayout.SEQUENCE)));
        read.addAll(
                layout.hasKeyColumn()
                        ? List.of(layout.placeOf(MirrorLayout.KEY))
                        : rows.definition().key().stream().map(this::inFiles).toList());
        List<MergePlan.Shaped> found = new ArrayList<>();
        try (AcidTransaction transaction = warehouse.begin(mirror.name(), TableAccess.READ, cancelled)) {
            AcidTable table = warehouse.table(mirror.name());
            mirror.requireUnchanged(table.properties());
            PartitionedTable files = new PartitionedTable(
                    transaction, table, mirror.id().key() + " " + mirror.version() + " " + searched, searched);
            List<FoundRow> hits = files.find(
                    new KeySearch(
                            values.size(),
                            searched,
                            (value, part) ->
                                    cellOf(places.get(part), values.get(value).get(part))),
                    deltas -> {});
            if (hits.size() <= ChildSearch.MOST_ROWS) {
                files.read(
                        hits,
                        read,
                        (hit, columns) -> rowOf(values.get(hit.key()), columns, hit.position())
                                .ifPresent(found::add));
            }
            transaction.commit();
            return Optional.of(found).filter(any -> hits.size() <= ChildSearch.MOST_ROWS);
        }
    }

    private Column column(int place) {
        return rows.definition().columns().get(place);
    }

    private int inFiles(int place) {
        return mirror.layout().order().indexOf(column(place).id());
    }

    private Object cellOf(int place, String text) {
        return switch (column(place).type()) {
            case TEXT -> KeySearch.text(text);
            case BINARY -> KeySearch.bytes((byte[]) ColumnType.BINARY.parse(text));
            case DECIMAL -> HiveDecimal.create(text);
            default -> Long.valueOf(text);
        };
    }

    /** Returns empty for a row that was inserted by hand. */
    private Optional<MergePlan.Shaped> rowOf(List<String> value, ColumnVector[] columns, int position) {
        TableDefinition definition = rows.definition();
        Optional<Sequence> sequence = RowSequences.of(mirror).parse(Vectors.key(columns[0], position));
        @Nullable Object[] values = new Object[definition.columns().size()];
        for (int part = 1; part < columns.length; part++) {
            Object cell = Vectors.key(columns[part], position);
            if (cell == null || sequence.isEmpty()) {
                return Optional.empty();
            }
            if (mirror.layout().hasKeyColumn()) {
                values = RowKey.parse(definition, cell.toString()).values().toArray();
            } else {
                int place = definition.key().get(part - 1);
                values[place] = column(place).type().parse(cell.toString());
            }
        }
        for (int part = 0; part < places.size(); part++) {
            values[places.get(part)] = column(places.get(part)).type().parse(value.get(part));
        }
        Row row = Row.of(values);
        return sequence.map(written -> new MergePlan.Shaped(
                RowKey.ofKeyed(definition, row), definition, new Change(Operation.INSERT, written, row)));
    }
}
