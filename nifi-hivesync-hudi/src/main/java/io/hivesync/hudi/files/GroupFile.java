package io.hivesync.hudi.files;

import com.google.common.collect.Streams;
import io.hivesync.hudi.site.HudiSite;
import java.io.Closeable;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.storage.StoragePath;
import org.apache.iceberg.StructLike;
import org.apache.parquet.hadoop.ParquetWriter;

/** The next file of a group, to which one thread gives its rows. */
public final class GroupFile {
    private static final int COMMIT_TIME = HoodieRecord.COMMIT_TIME_METADATA_FIELD_ORD;
    private static final int COMMIT_NUMBER = HoodieRecord.COMMIT_SEQNO_METADATA_FIELD_ORD;
    private static final int KEY = HoodieRecord.RECORD_KEY_META_FIELD_ORD;
    private static final int PARTITION = HoodieRecord.PARTITION_PATH_META_FIELD_ORD;
    private static final int FILE = HoodieRecord.FILENAME_META_FIELD_ORD;

    private final HudiSite site;
    private final AvroColumns columns;
    private final RowPlaces places;
    private final String location;
    private final String instant;
    private final String partition;
    private final String numberPrefix;
    private final Utf8 fileName;
    private final Utf8 instantText;
    private final Utf8 partitionText;
    private final List<Utf8> partitionValues;
    private int added;

    /** @param number tells it from the commit's other files */
    public GroupFile(
            HudiSite site, AvroColumns columns, String partition, String location, String instant, int number) {
        this.site = site;
        this.columns = columns;
        this.places = new RowPlaces(columns.shape());
        this.location = location;
        this.instant = instant;
        this.partition = partition;
        this.numberPrefix = instant + "_" + number + "_";
        this.fileName = new Utf8(new Path(location).getName());
        this.instantText = new Utf8(instant);
        this.partitionText = new Utf8(partition);
        this.partitionValues =
                RowPlaces.valuesOf(partition).stream().map(Utf8::new).toList();
    }

    private GenericRecord recordOf(StructLike row) {
        GenericRecord record = columns.toAvro(row);
        String number = numberPrefix + added++;
        record.put(COMMIT_TIME, instantText);
        record.put(COMMIT_NUMBER, number);
        record.put(KEY, Objects.requireNonNullElse(places.keyOf(row), number));
        record.put(PARTITION, partitionText);
        record.put(FILE, fileName);
        for (int level = 0; level < partitionValues.size(); level++) {
            record.put(FILE + 1 + row.size() + level, partitionValues.get(level));
        }
        return record;
    }

    /** Writes it as a log file, whose rows replace those with their keys. */
    public FileGroup.Stored writeLog(Collection<String> removedKeys, Iterable<StructLike> rows) throws IOException {
        List<GenericRecord> records = Streams.stream(rows).map(this::recordOf).toList();
        Set<String> deleted = new LinkedHashSet<>(removedKeys);
        records.forEach(record -> deleted.remove(LogFiles.keyOf(record)));
        long bytes = new LogFiles(site)
                .write(new HoodieLogFile(new StoragePath(location)), partition, deleted, records, columns.written());
        return new FileGroup.Stored(location, bytes, instant);
    }

    public Base openBase() throws IOException {
        return new Base(new BaseFiles(site).create(location, columns.written()));
    }

    /** It as a base file that is being written. */
    public final class Base implements Closeable {
        private final ParquetWriter<GenericRecord> writer;
        private long rows;

        private Base(ParquetWriter<GenericRecord> writer) {
            this.writer = writer;
        }

        /** Takes a row of the group's last file. It keeps the time of its commit, by which incremental queries go. */
        public void keep(GenericRecord record) {
            record.put(FILE, fileName);
            write(record);
        }

        public void add(StructLike row) {
            write(recordOf(row));
        }

        private void write(GenericRecord record) {
            Uncheck.run(() -> writer.write(record));
            rows++;
        }

        public long rows() {
            return rows;
        }

        /** Estimates its length so far. */
        public long bytes() {
            return writer.getDataSize();
        }

        public FileGroup.Stored finish() throws IOException {
            close();
            Path path = new Path(location);
            return new FileGroup.Stored(
                    location, site.fileSystem(path).getFileStatus(path).getLen(), instant);
        }

        @Override
        public void close() throws IOException {
            writer.close();
        }
    }
}
