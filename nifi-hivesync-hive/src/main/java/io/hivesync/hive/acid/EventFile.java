package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.util.Properties;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.apache.orc.impl.SchemaEvolution;
import org.jspecify.annotations.Nullable;

/** Writes one bucket file of a delta, with the metadata that Hive's readers expect in its footer. */
final class EventFile implements Closeable {
    static final String ACID_VERSION = "2";

    private final Writer writer;
    private final VectorizedRowBatch batch;
    private final int operation;
    private final long writeId;
    private final StringBuilder lastOfEachStripe = new StringBuilder();
    private @Nullable RowId lastOfStripe;
    private long count;

    EventFile(AcidTable table, Path path, int operation, long writeId) throws IOException {
        this.operation = operation;
        this.writeId = writeId;
        TypeDescription schema = SchemaEvolution.createEventSchema(table.row());
        batch = Vectors.newBatch(schema);
        writer = OrcFile.createWriter(path, options(table).setSchema(schema).callback(new Notes()));
    }

    // The table's own orc.* properties hold. The defaults favour speed, as compaction soon rewrites a delta.
    private static OrcFile.WriterOptions options(AcidTable table) throws IOException {
        Properties properties = new Properties();
        properties.setProperty(OrcConf.COMPRESS.getAttribute(), CompressionKind.SNAPPY.name());
        properties.setProperty(OrcConf.BUFFER_SIZE.getAttribute(), "65536");
        properties.putAll(table.properties());
        Configuration plain = new Configuration(false);
        OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.setDouble(plain, 0);
        // ORC checks its memory after each batch. Otherwise a few thousand large rows would outgrow any stripe.
        OrcConf.ROWS_BETWEEN_CHECKS.setLong(plain, 1);
        return OrcFile.writerOptions(properties, plain)
                .fileSystem(table.fileSystem())
                .useUTCTimestamp(true)
                .setProlepticGregorian(true);
    }

    long count() {
        return count;
    }

    /** Returns the vectors of the table's own columns. */
    ColumnVector[] columns() {
        return EventColumns.columns(batch);
    }

    /** Adds an event, and returns its position in {@link #columns()}. Ids must rise. */
    int add(long originalWrite, int bucket, long row) throws IOException {
        if (batch.size == batch.getMaxSize()) {
            flush();
        }
        ((LongColumnVector) batch.cols[EventColumns.ORIGINAL_WRITE]).vector[batch.size] = originalWrite;
        ((LongColumnVector) batch.cols[EventColumns.BUCKET]).vector[batch.size] = bucket;
        ((LongColumnVector) batch.cols[EventColumns.ROW_NUMBER]).vector[batch.size] = row;
        if (operation == EventColumns.DELETE) {
            Vectors.setNull(batch.cols[EventColumns.ROW], batch.size);
        }
        count++;
        return batch.size++;
    }

    void flush() throws IOException {
        if (batch.size > 0) {
            ((LongColumnVector) batch.cols[EventColumns.OPERATION]).fill(operation);
            ((LongColumnVector) batch.cols[EventColumns.CURRENT_WRITE]).fill(writeId);
            lastOfStripe = RowId.at(batch, batch.size - 1);
            writer.addRowBatch(batch);
            batch.reset();
        }
    }

    @Override
    public void close() throws IOException {
        try (writer) {
            flush();
        }
    }

    /** Writes Hive's key index. ORC ends a stripe only between batches, and ends the last one after it has asked for the footer's metadata. */
    private final class Notes implements OrcFile.WriterCallback {
        @Override
        public void preStripeWrite(OrcFile.WriterContext context) {
            RowId last = lastOfStripe;
            if (last != null) {
                lastOfEachStripe.append(last.writeId() + "," + last.bucket() + "," + last.row() + ";");
                lastOfStripe = null;
            }
        }

        @Override
        public void preFooterWrite(OrcFile.WriterContext context) {
            preStripeWrite(context);
            String counts = operation == EventColumns.INSERT ? count + ",0,0" : "0,0," + count;
            context.getWriter().addUserMetadata("hive.acid.key.index", UTF_8.encode(lastOfEachStripe.toString()));
            context.getWriter().addUserMetadata("hive.acid.stats", UTF_8.encode(counts));
            context.getWriter().addUserMetadata("hive.acid.version", UTF_8.encode(ACID_VERSION));
        }
    }
}
