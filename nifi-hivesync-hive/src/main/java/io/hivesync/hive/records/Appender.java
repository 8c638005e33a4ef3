package io.hivesync.hive.records;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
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

/** Appends batches of records to a table in one transaction. Each batch is checked to its end before its first row is written. */
public record Appender(Warehouse warehouse, BooleanSupplier cancelled) {
    // A batch whose rows take more heap than this is read a second time instead of being kept.
    private static final long KEPT_BYTES = 16 << 20;

    /**
     * The result of a committed transaction.
     *
     * @param fates one for each batch
     * @param deltas the number of deltas by partition name
     */
    public record Outcome(List<RecordBatch.Fate> fates, Map<String, Integer> deltas) {}

    private interface RowTaker {
        void take(RecordConverter.Placed row, Records records) throws BadRecords, IOException;
    }

    /** Throws a permanent failure if the table can take no records. */
    public void requireFit(HiveName name) throws StoreException {
        try {
            AcidTable table = warehouse.table(name);
            var unusedConverter = new RecordConverter(table);
            var unusedBuckets = new BucketHash(table);
        } catch (IOException e) {
            throw explain(name, e);
        }
    }

    /** Writes the batches that fit. A permanent failure means that the table takes none of them. */
    Outcome append(HiveName name, List<RecordBatch> batches) throws StoreException {

        // A table that is refused costs no transaction.
        requireFit(name);
        try (AcidTransaction transaction = warehouse.begin(name, TableAccess.APPEND, cancelled)) {
            AcidTable table = warehouse.table(name);
            RecordConverter converter = new RecordConverter(table);
            try (TableWriter writer = new TableWriter(transaction, table)) {
                List<RecordBatch.Fate> fates = new ArrayList<>();
                for (RecordBatch batch : batches) {
                    fates.add(append(batch, converter, writer));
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

    private RecordBatch.Fate append(RecordBatch batch, RecordConverter converter, TableWriter writer)
            throws IOException {
        FirstPass firstPass = new FirstPass();
        try {
            read(batch, converter, (row, records) -> firstPass.take(converter, row, records));
        } catch (BadRecords e) {
            return new RecordBatch.Refused(String.valueOf(e.getMessage()));
        }
        if (!writer.hasRoomFor(firstPass.partitions)) {
            return new RecordBatch.Deferred();
        }
        try {
            writer.prepare(firstPass.partitions);
        } catch (UnfitTable e) {
            return new RecordBatch.Refused("The table " + e.getMessage()
                    + ". Correct the records or that partition, or insert with PutHiveQL.");
        }
        for (RecordConverter.Placed row : firstPass.rows) {
            writer.insert(row.partition(), row.cells());
        }
        if (firstPass.bytes > KEPT_BYTES) {
            try {
                read(batch, converter, (row, records) -> writer.insert(row.partition(), row.cells()));
            } catch (BadRecords e) {
                throw new IOException("Records that were read once could not be read again. " + e.getMessage(), e);
            }
        }
        return new RecordBatch.Written(firstPass.count);
    }

    private void read(RecordBatch batch, RecordConverter converter, RowTaker taker) throws BadRecords, IOException {
        try (Records records = batch.source().open()) {
            List<@Nullable Object> staticCells = converter.staticCells(batch.staticValues(), records);
            for (Map<?, ?> fields = records.next(); fields != null; fields = records.next()) {
                requireRunning();
                taker.take(converter.row(fields, staticCells, records), records);
            }
        }
    }

    private void requireRunning() throws IOException {
        if (cancelled.getAsBoolean()) {
            throw new IOException("The processor was stopped");
        }
    }

    /** Collects what the first reading learns of a batch. */
    private static final class FirstPass {
        private final Set<List<String>> partitions = new HashSet<>();
        private final List<RecordConverter.Placed> rows = new ArrayList<>();
        private long bytes;
        private long count;

        void take(RecordConverter converter, RecordConverter.Placed row, Records records) throws BadRecords {
            if (partitions.add(row.partition())) {
                converter.requireFit(row.partition(), records);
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
