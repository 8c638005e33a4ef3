package io.hivesync.iceberg.files;

import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.lake.files.WaitingRows;
import java.io.Closeable;
import java.util.ArrayList;
import java.util.List;
import org.apache.avro.util.Utf8;
import org.apache.commons.io.function.Uncheck;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Writes rows to new Parquet files of a draft. It keeps one file open, so rows of several partitions wait in memory. */
public final class RowWriter implements Closeable {
    /** A file is ended at this size. */
    public static final long FILE_BYTES = 128L << 20;

    // A writer holds a whole row group, and so does a reader.
    private static final long ROW_GROUP_BYTES = 16L << 20;

    private static final int ROWS_BETWEEN_CHECKS = 1_000;

    private static final String FASTEST = "1";

    private final Draft draft;
    private final Schema schema;
    private final PartitionSpec spec;
    private final PartitionKey key;
    private final WaitingRows<PartitionKey> waiting = new WaitingRows<>(this::writeFile);
    private final List<DataFile> written = new ArrayList<>();
    private @Nullable DataWriter<StructLike> open;

    private long rows;

    public RowWriter(Draft draft) {
        this.draft = draft;
        this.schema = draft.table().schema();
        this.spec = draft.table().spec();
        this.key = new PartitionKey(spec, schema);
    }

    /** Opens a file for rows of the table's present schema. */
    public static DataWriter<StructLike> newFile(Draft draft, PartitionSpec spec, StructLike partition) {
        Table table = draft.table();
        Schema schema = table.schema();
        return Uncheck.get(() -> Parquet.writeData(draft.newDataFile(spec, partition, FileFormat.PARQUET))
                .set(TableProperties.PARQUET_ROW_GROUP_SIZE_BYTES, Long.toString(ROW_GROUP_BYTES))
                .set(TableProperties.PARQUET_ROW_GROUP_CHECK_MIN_RECORD_COUNT, "1")
                .set(TableProperties.PARQUET_COMPRESSION_LEVEL, FASTEST)
                .setAll(table.properties())
                .schema(schema)
                .metricsConfig(MetricsConfig.forTable(table))
                .withSpec(spec)
                .withPartition(spec.isUnpartitioned() ? null : partition)
                .createWriterFunc(stored -> InternalWriter.createWriter(schema, stored))
                .build());
    }

    public void write(StructLike row) {
        if (spec.isUnpartitioned()) {
            append(key, row);
            return;
        }
        key.partition(row);
        // Equal texts must make equal keys, in whichever form they come.
        for (int place = 0; place < key.size(); place++) {
            if (key.get(place, Object.class) instanceof Utf8 text) {
                key.set(place, text.toString());
            }
        }
        waiting.add(key.copy(), row);
    }

    private void writeFile(PartitionKey partition, List<StructLike> own) {
        own.forEach(row -> append(partition, row));
        endFile();
    }

    private void append(StructLike partition, StructLike row) {
        open = open == null ? newFile(draft, spec, partition) : open;
        open.write(row);
        if (++rows % ROWS_BETWEEN_CHECKS == 0 && open.length() > FILE_BYTES) {
            endFile();
        }
    }

    private void endFile() {
        DataWriter<StructLike> file = open;
        open = null;
        if (file != null) {
            Uncheck.run(file::close);
            written.add(file.toDataFile());
        }
    }

    /** Ends the writing, and returns the files. */
    public List<DataFile> finish() {
        waiting.flush();
        endFile();
        return written;
    }

    @Override
    public void close() {
        endFile();
    }
}
