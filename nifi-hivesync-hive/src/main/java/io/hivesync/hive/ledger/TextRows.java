package io.hivesync.hive.ledger;

import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.Delta;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Appends to a housekeeping table, all of whose columns are text, by writing its files. */
final class TextRows {
    private TextRows() {}

    /** Returns true, for {@link Fallback#tryDirectly}. */
    static boolean append(Warehouse warehouse, HiveName table, Iterable<List<String>> rows, BooleanSupplier cancelled)
            throws IOException {
        try (AcidTransaction transaction = warehouse.begin(table, TableAccess.NOTE, cancelled)) {
            try (Delta delta = Delta.of(transaction, warehouse.table(table))) {
                for (List<String> row : rows) {
                    delta.insert(0, (columns, position) -> {
                        for (int i = 0; i < row.size(); i++) {
                            Vectors.setText(columns[i], position, row.get(i));
                        }
                    });
                }
            }
            transaction.commit();
        }
        return true;
    }
}
