package io.hivesync.hudi.files;

import io.hivesync.hudi.site.HudiSite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hudi.common.model.DeleteRecord;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieLogFile;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieRecordLocation;
import org.apache.hudi.common.schema.HoodieSchema;
import org.apache.hudi.common.table.log.HoodieLogFormat;
import org.apache.hudi.common.table.log.HoodieLogFormatWriter;
import org.apache.hudi.common.table.log.LogFileCreationCallback;
import org.apache.hudi.common.table.log.block.HoodieAvroDataBlock;
import org.apache.hudi.common.table.log.block.HoodieDeleteBlock;
import org.apache.hudi.common.table.log.block.HoodieLogBlock;
import org.apache.hudi.common.util.collection.ClosableIterator;
import org.apache.hudi.common.util.collection.Pair;
import org.apache.hudi.exception.HoodieException;
import org.apache.hudi.storage.HoodieStorage;
import org.apache.hudi.storage.StoragePath;
import org.apache.hudi.storage.hadoop.HoodieHadoopStorage;

/** Reads and writes the log files of a merge-on-read table, in Hudi's log format. */
record LogFiles(HudiSite site) {
    private static final long NO_POSITION = HoodieRecordLocation.INVALID_POSITION;

    /**
     * What a group's logs add up to.
     *
     * @param keys those of the base file's rows that they replace or delete
     */
    record Merged(List<GenericRecord> rows, Set<String> keys) {}

    private HoodieStorage storageOf(String location) {
        return new HoodieHadoopStorage(location, site.engineFor(location).getStorageConf());
    }

    /** A commit logs only what is newer than the row that it replaces, so the later block always wins. */
    Merged read(List<FileGroup.Stored> logs, Schema schema) throws IOException {
        Map<String, GenericRecord> rows = new LinkedHashMap<>();
        Set<String> keys = new HashSet<>();
        for (FileGroup.Stored log : logs) {
            HoodieLogFile file = new HoodieLogFile(new StoragePath(log.location()), log.bytes());
            try (HoodieLogFormat.Reader blocks =
                    HoodieLogFormat.newReader(storageOf(log.location()), file, HoodieSchema.fromAvroSchema(schema))) {
                while (blocks.hasNext()) {
                    HoodieLogBlock block = blocks.next();
                    if (block instanceof HoodieDeleteBlock deletes) {
                        for (DeleteRecord deleted : deletes.getRecordsToDelete()) {
                            keys.add(deleted.getRecordKey());
                            rows.remove(deleted.getRecordKey());
                        }
                    } else if (block instanceof HoodieAvroDataBlock data && !data.containsPartialUpdates()) {
                        try (ClosableIterator<HoodieRecord<GenericRecord>> records =
                                data.getRecordIterator(HoodieRecord.HoodieRecordType.AVRO)) {
                            records.forEachRemaining(
                                    record -> rows.put(keyOf(record.getData()), copyOf(record.getData(), schema)));
                        }
                        keys.addAll(rows.keySet());
                    } else {
                        throw new HoodieException(
                                "Another program has written " + log.location() + ". Have it compact the table");
                    }
                }
            }
        }
        return new Merged(List.copyOf(rows.values()), keys);
    }

    /** Returns a plain record with the same values. */
    static GenericRecord copyOf(GenericRecord row, Schema schema) {
        GenericRecord copy = new GenericData.Record(schema);
        schema.getFields().forEach(field -> copy.put(field.pos(), row.get(field.name())));
        return copy;
    }

    static String keyOf(GenericRecord row) {
        return String.valueOf(row.get(HoodieRecord.RECORD_KEY_METADATA_FIELD));
    }

    /** Returns the length of the new file. */
    long write(
            HoodieLogFile file, String partition, Collection<String> deleted, List<GenericRecord> rows, Schema schema)
            throws IOException {
        Map<HoodieLogBlock.HeaderMetadataType, String> header = Map.of(
                HoodieLogBlock.HeaderMetadataType.INSTANT_TIME, file.getDeltaCommitTime(),
                HoodieLogBlock.HeaderMetadataType.SCHEMA, schema.toString());
        List<HoodieLogBlock> blocks = new ArrayList<>();
        if (!deleted.isEmpty()) {
            blocks.add(new HoodieDeleteBlock(
                    deleted.stream()
                            .map(key -> Pair.of(DeleteRecord.create(key, partition), NO_POSITION))
                            .toList(),
                    new HashMap<>(header)));
        }
        if (!rows.isEmpty()) {
            List<HoodieRecord> records = new ArrayList<>();
            rows.forEach(row -> records.add(new HoodieAvroIndexedRecord(new HoodieKey(keyOf(row), partition), row)));
            blocks.add(new HoodieAvroDataBlock(records, new HashMap<>(header), HoodieRecord.RECORD_KEY_METADATA_FIELD));
        }
        try (HoodieLogFormatWriter log = new HoodieLogFormatWriter(
                storageOf(file.getPath().toString()),
                file,
                null,
                null,
                HoodieLogFormat.WriterBuilder.DEFAULT_SIZE_THRESHOLD,
                file.getLogWriteToken(),
                new LogFileCreationCallback() {})) {
            return log.appendBlocks(blocks).size();
        }
    }
}
