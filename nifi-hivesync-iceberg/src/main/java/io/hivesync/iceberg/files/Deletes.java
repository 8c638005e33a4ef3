package io.hivesync.iceberg.files;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.MoreExecutors;
import io.hivesync.iceberg.catalog.Draft;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.DeleteSchemaUtil;
import org.apache.iceberg.io.DeleteWriteResult;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.util.StructLikeWrapper;
import org.roaringbitmap.RoaringBitmap;

/** Collects the positions of rows to delete, and writes them as position deletes or, from format 3 on, as deletion vectors. */
public final class Deletes {
    private static final int FORMAT_WITH_VECTORS = 3;

    private record Doomed(DataFile file, List<DeleteFile> earlier, RoaringBitmap positions) {}

    private final Draft draft;
    private final IcebergScans scans;
    private final Map<String, Doomed> byFile = new TreeMap<>();

    public Deletes(Draft draft, IcebergScans scans) {
        this.draft = draft;
        this.scans = scans;
    }

    /** Returns the positions to delete from a file, for the caller to add to. */
    public RoaringBitmap positionsIn(DataFile file, List<DeleteFile> earlier) {
        return byFile.computeIfAbsent(file.location(), any -> new Doomed(file, earlier, new RoaringBitmap()))
                .positions();
    }

    public boolean isEmpty() {
        return byFile.values().stream().allMatch(doomed -> doomed.positions().isEmpty());
    }

    /** Returns a change that deletes the rows, to which the caller may add others. */
    public RowDelta toDelta() throws IOException {
        Table table = draft.table();
        RowDelta delta = table.newRowDelta().scanManifestsWith(MoreExecutors.newDirectExecutorService());
        if (table.currentSnapshot() != null) {
            delta.validateFromSnapshot(table.currentSnapshot().snapshotId());
        }
        if (TableUtil.formatVersion(table) < FORMAT_WITH_VECTORS) {
            write().forEach(delta::addDeletes);
        } else {
            DeleteWriteResult vectors = writeVectors();
            vectors.deleteFiles().forEach(delta::addDeletes);
            vectors.rewrittenDeleteFiles().forEach(delta::removeDeletes);
        }
        return delta;
    }

    /** Writes position deletes, in one file for each partition. */
    public List<DeleteFile> write() throws IOException {
        Table table = draft.table();
        Map<Object, List<Doomed>> groups = byFile.values().stream()
                .filter(doomed -> !doomed.positions().isEmpty())
                .collect(Collectors.groupingBy(doomed -> partitionOf(table, doomed.file())));
        List<DeleteFile> written = new ArrayList<>();
        for (List<Doomed> group : groups.values()) {
            written.add(write(group));
        }
        return written;
    }

    /** Iceberg's own writer of positions encodes and hashes the data file's location again for each one. */
    private DeleteFile write(List<Doomed> group) throws IOException {
        Table table = draft.table();
        DataFile first = group.get(0).file();
        PartitionSpec spec = requireNonNull(table.specs().get(first.specId()));
        Schema schema = DeleteSchemaUtil.pathPosSchema();
        OutputFile target = draft.newDataFile(spec, first.partition(), FileFormat.PARQUET);
        FileAppender<StructLike> file = Parquet.write(target)
                .setAll(table.properties())
                .schema(schema)
                .withDictionaryEncoding(MetadataColumns.DELETE_FILE_POS.name(), false)
                .metricsConfig(MetricsConfig.forPositionDelete())
                .createWriterFunc(stored -> InternalWriter.createWriter(schema, stored))
                .build();
        try (file) {
            GenericRecord row = GenericRecord.create(schema);
            for (Doomed doomed : group) {
                row.set(0, new Utf8(doomed.file().location()));
                doomed.positions().forEach((int position) -> {
                    row.set(1, (Object) (long) position);
                    file.add(row);
                });
            }
        }
        return FileMetadata.deleteFileBuilder(spec)
                .ofPositionDeletes()
                .withFormat(FileFormat.PARQUET)
                .withPath(target.location())
                .withPartition(spec.isUnpartitioned() ? null : first.partition())
                .withFileSizeInBytes(file.length())
                .withSplitOffsets(file.splitOffsets())
                .withMetrics(file.metrics())
                .build();
    }

    /** Returns a value that is equal for the files of one partition. */
    public static Object partitionOf(Table table, ContentFile<?> file) {
        PartitionSpec spec = requireNonNull(table.specs().get(file.specId()));
        return List.of(
                file.specId(), StructLikeWrapper.forType(spec.partitionType()).set(file.partition()));
    }

    // A data file has only one vector, so the new one takes in the old.
    private DeleteWriteResult writeVectors() throws IOException {
        Table table = draft.table();
        BaseDVFileWriter vectors = new BaseDVFileWriter(
                () -> draft.newDataFile(table.spec(), null, FileFormat.PUFFIN),
                location -> scans.deletesOf(
                        table, location, requireNonNull(byFile.get(location)).earlier()));
        try (vectors) {
            byFile.forEach((location, doomed) -> doomed.positions()
                    .forEach((int position) -> vectors.delete(
                            location,
                            position,
                            table.specs().get(doomed.file().specId()),
                            doomed.file().partition())));
        }
        return vectors.result();
    }
}
