package io.hivesync.hive.records;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hive.acid.AcidTable;
import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.BucketHash;
import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableWriter;
import io.hivesync.hive.acid.UnfitTable;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.thrift.TApplicationException;
import org.jspecify.annotations.Nullable;

/** Appends loads to a table in one transaction. Each is checked to its end before its first row is written. */
public final class Appender {
    // A load whose rows take more heap is read a second time.
    private static final long KEPT_BYTES = 16 << 20;

    /**
     * What a committed transaction did.
     *
     * @param fates one for each load
     * @param deltas as {@link TableWriter#finish} gives them
     */
    public record Outcome(List<RecordBatch.Fate> fates, Map<String, Integer> deltas) {}

    private interface RowTaker {
        void take(RecordConverter.Placed row, Records records) throws BadRecords, IOException;
    }

    private final Warehouse warehouse;
    private final BooleanSupplier cancelled;

    public Appender(Warehouse warehouse, BooleanSupplier cancelled) {
        this.warehouse = warehouse;
        this.cancelled = cancelled;
    }

    /** Refuses with a lasting fault where the table can take no records. */
    public void requireFit(HiveName name) throws StoreException {
        try {
            AcidTable table = warehouse.table(name);
            var unusedMaker = new RecordConverter(warehouse.metastore(), table);
            var unusedBuckets = new BucketHash(table);
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    /** A lasting fault says that the table takes none of the loads. */
    public Outcome append(HiveName name, List<RecordBatch> loads) throws StoreException {
        Metastore metastore = warehouse.metastore();
        // A table that is refused costs no transaction.
        requireFit(name);
        try (AcidTransaction transaction =
                AcidTransaction.begin(metastore, Map.of(name, TableAccess.APPEND), cancelled)) {
            AcidTable table = warehouse.table(name);
            RecordConverter maker = new RecordConverter(metastore, table);
            try (TableWriter writer = new TableWriter(metastore, transaction, table)) {
                List<RecordBatch.Fate> fates = new ArrayList<>();
                for (RecordBatch load : loads) {
                    fates.add(append(load, maker, writer));
                }
                Outcome outcome = new Outcome(fates, writer.finish());
                // A stopped processor may have put these FlowFiles back already.
                requireRunning();
                transaction.commit();
                return outcome;
            }
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    private static StoreException explain(HiveName name, IOException fault) {
        if (fault instanceof UnfitTable) {
            return StoreException.permanent(
                    "The table " + fault.getMessage() + ". Insert with PutHiveQL, or write to a plain"
                            + " table that is STORED AS ORC TBLPROPERTIES ('transactional'='true').");
        }
        if (fault.getCause() instanceof NoSuchObjectException) {
            return StoreException.permanent(
                    "There is no such table. Create it, or correct Database Name and Table Name.");
        }
        if (fault.getCause() instanceof TApplicationException call
                && call.getType() == TApplicationException.UNKNOWN_METHOD) {
            return StoreException.permanent(
                    "Records need the metastore of Hive 3 or later. On Hive 2, insert with PutHiveQL.");
        }
        return DirectWriteFailure.of(name, fault);
    }

    private RecordBatch.Fate append(RecordBatch load, RecordConverter maker, TableWriter writer) throws IOException {
        Survey survey = new Survey(maker);
        try {
            read(load, maker, survey);
        } catch (BadRecords e) {
            return new RecordBatch.Refused(String.valueOf(e.getMessage()));
        }
        if (!writer.hasRoomFor(survey.partitions)) {
            return new RecordBatch.Deferred();
        }
        try {
            writer.prepare(survey.partitions);
        } catch (UnfitTable e) {
            return new RecordBatch.Refused("The table " + e.getMessage()
                    + ". Correct the records or that partition, or insert with PutHiveQL.");
        }
        for (RecordConverter.Placed row : survey.rows) {
            writer.insert(row.partition(), row.cells());
        }
        if (survey.bytes > KEPT_BYTES) {
            try {
                read(load, maker, (row, records) -> writer.insert(row.partition(), row.cells()));
            } catch (BadRecords e) {
                throw new IOException("Records that were read once could not be read again. " + e.getMessage(), e);
            }
        }
        return new RecordBatch.Written(survey.count);
    }

    private void read(RecordBatch load, RecordConverter maker, RowTaker taker) throws BadRecords, IOException {
        try (Records records = load.source().open()) {
            List<@Nullable Object> staticCells = maker.staticCells(load.staticValues(), records);
            for (Map<?, ?> fields = records.next(); fields != null; fields = records.next()) {
                requireRunning();
                taker.take(maker.row(fields, staticCells, records), records);
            }
        }
    }

    private void requireRunning() throws IOException {
        if (cancelled.getAsBoolean()) {
            throw new IOException("The processor was stopped");
        }
    }

    /** What the first reading learns of a load. */
    private static final class Survey implements RowTaker {
        private final RecordConverter maker;
        private final Set<List<String>> partitions = new HashSet<>();
        private final List<RecordConverter.Placed> rows = new ArrayList<>();
        private long bytes;
        private long count;

        Survey(RecordConverter maker) {
            this.maker = maker;
        }

        @Override
        public void take(RecordConverter.Placed row, Records records) throws BadRecords {
            if (partitions.add(row.partition())) {
                maker.requireFit(row.partition(), records);
            }
            if (partitions.size() > TableWriter.MOST_PARTITIONS) {
                throw new BadRecords("With record " + records.number() + ", the FlowFile has more than "
                        + TableWriter.MOST_PARTITIONS + " partitions. Split it with PartitionRecord or SplitRecord.");
            }
            count++;
            bytes += Cells.heapBytes(row.cells()) + Cells.heapBytes(row.partition());
            if (bytes > KEPT_BYTES) {
                rows.clear();
            } else {
                rows.add(row);
            }
        }
    }
}
