package io.hivesync.hudi.files;

import io.hivesync.hudi.site.HudiSite;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.RowFile;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.commons.io.function.Uncheck;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.roaringbitmap.RoaringBitmap;

/** Reads the file groups of a table in one shape. To a caller, all of a group's logs are one more file, which deletes rows of the first. */
public final class GroupReader {
    private static final int FOOTER_BYTES_PER_COLUMN = 400;
    private static final int HEAP_PER_LOG_BYTE = 6;

    /** The base file of a group, or its logs. */
    public final class Part implements RowFile {
        private final FileGroup group;
        private final boolean ofLogs;
        private final DataFile data;

        private Part(FileGroup group, boolean ofLogs, DataFile data) {
            this.group = group;
            this.ofLogs = ofLogs;
            this.data = data;
        }

        public FileGroup group() {
            return group;
        }

        @Override
        public DataFile data() {
            return data;
        }

        @Override
        public IntPredicate deleted() {
            return ofLogs || group.logs().isEmpty()
                    ? position -> false
                    : overlayOf(group).replaced()::contains;
        }

        @Override
        public void readAll(Schema wanted, Visitor visitor) {
            org.apache.avro.Schema stored = ofLogs ? columns.written() : columns.narrowedTo(columns.namesOf(wanted));
            Function<IndexedRecord, StructLike> reader = columns.readerOf(stored, wanted);
            readRecords(stored, (record, position) -> visitor.visit(reader.apply(record), position));
        }

        /** Visits the records that are neither deleted nor at these positions. The visitor may change them. */
        public void readKept(RoaringBitmap removed, Consumer<GenericRecord> visitor) {
            IntPredicate deleted = deleted();
            readRecords(columns.written(), (record, position) -> {
                if (!removed.contains(position) && !deleted.test(position)) {
                    visitor.accept(ofLogs ? LogFiles.copyOf(record, columns.written()) : record);
                }
            });
        }

        /** Returns the record keys at these positions. */
        public List<String> keysAt(RoaringBitmap positions) {
            List<String> keys = new ArrayList<>();
            readRecords(onlyKey(), (record, position) -> {
                if (positions.contains(position)) {
                    keys.add(LogFiles.keyOf(record));
                }
            });
            return keys;
        }

        private void readRecords(org.apache.avro.Schema stored, ObjIntConsumer<GenericRecord> visitor) {
            if (ofLogs) {
                List<GenericRecord> rows = overlayOf(group).rows();
                IntStream.range(0, rows.size()).forEach(position -> visitor.accept(rows.get(position), position));
            } else {
                readBase(group, stored, visitor);
            }
        }
    }

    /** @param replaced the positions of the base file's rows that the logs replace or delete */
    private record Overlay(List<GenericRecord> rows, RoaringBitmap replaced) {}

    private final HudiSite site;
    private final LakeScans scans;
    private final AvroColumns columns;

    public GroupReader(HudiSite site, LakeScans scans, HudiShape shape) {
        this.site = site;
        this.scans = scans;
        this.columns = new AvroColumns(shape);
    }

    public AvroColumns columns() {
        return columns;
    }

    /** Returns the parts that have any rows, deleted or not. */
    public List<Part> partsOf(FileGroup group) {
        scans.requireRunning();
        List<Part> parts = new ArrayList<>();
        FileGroup.Stored base = group.base();
        if (base != null) {
            long bytes = (long) FOOTER_BYTES_PER_COLUMN
                    * columns.written().getFields().size();
            parts.add(new Part(
                    group,
                    false,
                    scans.cache()
                            .get(
                                    "footer of " + base.location(),
                                    bytes,
                                    () -> describe(
                                            base,
                                            Uncheck.get(() -> new BaseFiles(site).metricsOf(base, columns.shape()))))));
        }
        if (!group.logs().isEmpty()) {
            Metrics count = new Metrics((long) overlayOf(group).rows().size(), null, null, null, null);
            parts.add(new Part(group, true, describe(newestLogOf(group), count)));
        }
        parts.removeIf(part -> part.data().recordCount() == 0);
        return parts;
    }

    private static DataFile describe(FileGroup.Stored file, Metrics metrics) {
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath(file.location())
                .withFormat(FileFormat.PARQUET)
                .withFileSizeInBytes(file.bytes())
                .withMetrics(metrics)
                .build();
    }

    private static FileGroup.Stored newestLogOf(FileGroup group) {
        return group.logs().get(group.logs().size() - 1);
    }

    private Overlay overlayOf(FileGroup group) {
        // The records are in the columns of the table, which may have gained or moved some since.
        String key = "logs up to " + newestLogOf(group).location() + " in " + columns.fingerprint();
        return scans.cache().get(key, group.logBytes() * HEAP_PER_LOG_BYTE, () -> {
            LogFiles.Merged merged = Uncheck.get(() -> new LogFiles(site).read(group.logs(), columns.written()));
            RoaringBitmap replaced = new RoaringBitmap();
            readBase(group, onlyKey(), (record, position) -> {
                if (merged.keys().contains(LogFiles.keyOf(record))) {
                    replaced.add(position);
                }
            });
            return new Overlay(merged.rows(), replaced);
        });
    }

    private org.apache.avro.Schema onlyKey() {
        return columns.narrowedTo(Stream.of(HoodieRecord.RECORD_KEY_METADATA_FIELD));
    }

    private void readBase(FileGroup group, org.apache.avro.Schema stored, ObjIntConsumer<GenericRecord> visitor) {
        FileGroup.Stored base = group.base();
        if (base != null) {
            Uncheck.run(() -> new BaseFiles(site).read(base, stored, (record, position) -> {
                scans.requireRunning();
                visitor.accept(record, position);
            }));
        }
    }
}
