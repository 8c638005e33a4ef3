package io.hivesync.hudi.files;

import io.hivesync.hudi.site.HudiSite;
import java.io.IOException;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroParquetWriter;
import org.apache.parquet.avro.AvroReadSupport;
import org.apache.parquet.conf.HadoopParquetConfiguration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopStreams;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.SeekableInputStream;

/** Reads and writes Parquet with the library that Hudi uses for it, on the site's file systems. */
record BaseFiles(HudiSite site) {
    // A writer holds a whole row group, and so does a reader.
    private static final long ROW_GROUP_BYTES = 16L << 20;
    private static final int LONGEST_BOUND = 256;

    private record Input(HudiSite site, FileGroup.Stored file) implements InputFile {
        @Override
        public long getLength() {
            return file.bytes();
        }

        @Override
        public SeekableInputStream newStream() throws IOException {
            Path path = new Path(file.location());
            return HadoopStreams.wrap(site.fileSystem(path).open(path));
        }

        @Override
        public String toString() {
            return file.location();
        }
    }

    private record Output(HudiSite site, Path path) implements OutputFile {
        @Override
        public PositionOutputStream create(long blockSize) throws IOException {
            return HadoopStreams.wrap(site.fileSystem(path).create(path, false));
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) throws IOException {
            return create(blockSize);
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }

    /** Snappy is read by every engine, and a file here is rewritten often. */
    ParquetWriter<GenericRecord> create(String location, Schema schema) throws IOException {
        return AvroParquetWriter.<GenericRecord>builder(new Output(site, new Path(location)))
                .withConf(new Configuration(false))
                .withSchema(schema)
                .withDataModel(GenericData.get())
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .withRowGroupSize(ROW_GROUP_BYTES)
                .withMinRowCountForPageSizeCheck(1)
                .withStatisticsTruncateLength(LONGEST_BOUND)
                .withSizeStatisticsEnabled(false)
                .withDictionaryEncoding(HoodieRecord.COMMIT_SEQNO_METADATA_FIELD, false)
                .withDictionaryEncoding(HoodieRecord.RECORD_KEY_METADATA_FIELD, false)
                .build();
    }

    /** Visits each row with its position. A column that the file lacks is NULL. */
    void read(FileGroup.Stored file, Schema columns, ObjIntConsumer<GenericRecord> visitor) throws IOException {
        Configuration settings = new Configuration(false);
        AvroReadSupport.setRequestedProjection(settings, columns);
        AvroReadSupport.setAvroReadSchema(settings, columns);
        try (ParquetReader<GenericRecord> rows = AvroParquetReader.<GenericRecord>builder(
                        new Input(site, file), new HadoopParquetConfiguration(settings))
                .withDataModel(GenericData.get())
                .disableCompatibility()
                .build()) {
            int position = 0;
            for (GenericRecord row = rows.read(); row != null; row = rows.read()) {
                visitor.accept(row, position++);
            }
        }
    }

    /** Reads the number of rows and the bounds of the table's columns from a file's footer. */
    Metrics metricsOf(FileGroup.Stored file, HudiShape shape) throws IOException {
        ParquetReadOptions options =
                HadoopReadOptions.builder(new Configuration(false)).build();
        try (ParquetFileReader reader = ParquetFileReader.open(new Input(site, file), options)) {
            MetricsConfig whole = MetricsConfig.from(
                    Map.of(TableProperties.DEFAULT_WRITE_METRICS_MODE, "full"), shape.schema(), null);
            return ParquetUtil.footerMetrics(
                    reader.getFooter(), Stream.empty(), whole, MappingUtil.create(shape.schema()));
        }
    }
}
