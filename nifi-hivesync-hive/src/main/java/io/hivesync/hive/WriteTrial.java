package io.hivesync.hive;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableWriter;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveChecks;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.WriteFence;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Does to a scratch table in the housekeeping database what a flow does to its mirrors, for a Verify button. */
public final class WriteTrial {
    private static final String DAY = "2024-12-31";

    private interface Step {
        void run() throws IOException, StoreException;
    }

    private final HiveSession hive;
    private final HiveName table;
    private final HiveName renamed;
    private final List<Check> checks = new ArrayList<>();

    private WriteTrial(HiveSession hive, String database) {
        this.hive = hive;
        this.table = new HiveName(database, "trial").unique();
        this.renamed = table.suffixed("");
    }

    /**
     * Stops at the first step that fails. It leaves nothing behind but the database, which the flow would create too.
     *
     * @param warehouse null for the SQL path
     */
    public static List<Check> verify(HiveSession hive, String housekeeping, @Nullable Warehouse warehouse) {
        WriteTrial trial = new WriteTrial(hive, housekeeping);
        try {
            trial.run(hive.dialect().major() < 3 ? null : warehouse);
        } catch (StoreException e) {
            trial.checks.add(Check.failed("Try a table", String.valueOf(e.getMessage())));
        }
        return trial.checks;
    }

    private void run(@Nullable Warehouse warehouse) throws StoreException {
        checks.add(HiveChecks.settings(hive));
        if (!attempt("Create a table", this::create)) {
            return;
        }
        if (attempt("Write by SQL", this::merge)
                && (warehouse == null || attempt("Write directly", () -> writeFiles(warehouse)))) {
            attempt("Alter a table", this::alter);
        }
        attempt("Drop a table", () -> {
            hive.ddl().drop(table);
            hive.ddl().drop(renamed);
        });
    }

    private boolean attempt(String name, Step step) {
        try {
            step.run();
            checks.add(Check.passed(name, "It worked on " + table + "."));
            return true;
        } catch (IOException e) {
            checks.add(Check.failed(
                    name, String.valueOf(DirectWriteFailure.of(table, e).getMessage())));
        } catch (StoreException e) {
            checks.add(Check.failed(name, String.valueOf(e.getMessage())));
        }
        return false;
    }

    private void create() throws StoreException {
        hive.ddl().createDatabaseIfAbsent(table.database());
        hive.ddl()
                .createTable(
                        table,
                        "(id INT) PARTITIONED BY (dt STRING)" + hive.dialect().storage("id", "", Map.of()),
                        true);
    }

    private void merge() throws StoreException {
        new WriteFence(hive, table.database())
                .run(
                        table,
                        true,
                        fenced -> hive.write(
                                "MERGE INTO " + table.quoted() + " t USING "
                                        + fenced.apply("(SELECT 1 id, '" + DAY + "' dt)")
                                        + " s ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id, s.dt)",
                                Map.of("hive.exec.dynamic.partition.mode", "nonstrict")));
    }

    // The row goes into a new partition, since creating one takes another right in the metastore.
    private void writeFiles(Warehouse warehouse) throws IOException, StoreException {
        try (AcidTransaction transaction = warehouse.begin(table, TableAccess.CHANGE, hive::isCancelled);
                TableWriter writer = new TableWriter(transaction, warehouse.table(table))) {
            transaction.snapshot(table);
            writer.insert(List.of("other"), List.of(2));
            writer.finish();
            transaction.commit();
        }
        if (!hive.firstColumn("SELECT id FROM " + table.quoted() + " WHERE dt = 'other'")
                .equals(List.of("2"))) {
            throw StoreException.permanent("HiveServer2 does not see the row that was written to " + table
                    + ". The Direct Write Service must use the same metastore and the same file system as Hive.");
        }
    }

    private void alter() throws StoreException {
        hive.alter(table, "ALTER TABLE " + table.quoted() + " ADD COLUMNS (added INT) CASCADE");
        hive.ddl().rename(table, renamed);
    }
}
