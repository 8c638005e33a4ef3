package io.hivesync.it.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Throwables;
import io.hivesync.sandbox.hive.HiveServer;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.hadoop.example.GroupReadSupport;

/** Searches Hive's files as someone with access to them could: every row of every file, whether or not a query still shows it. */
public record WarehouseFiles(HiveServer hive, List<String> databases) {
    /** Returns the folder names of the tables that have the text in some file. */
    public List<String> tablesWith(String text) throws IOException {
        while (true) {
            try {
                return search(text);
            } catch (IOException | UncheckedIOException e) {
                // A writer or the cleaner may have taken a file away.
                if (Throwables.getCausalChain(e).stream()
                        .noneMatch(cause ->
                                cause instanceof NoSuchFileException || cause instanceof FileNotFoundException)) {
                    throw e;
                }
            }
        }
    }

    private List<String> search(String text) throws IOException {
        List<String> tables = new ArrayList<>();
        for (Path database : databases.stream()
                .map(hive::databaseFolder)
                .flatMap(WarehouseFiles::withExternal)
                .toList()) {
            try (Stream<Path> files = Files.exists(database) ? Files.walk(database) : Stream.empty()) {
                for (Path file : files.filter(Files::isRegularFile).toList()) {
                    if (contentOf(file).contains(text)) {
                        tables.add(database.relativize(file).getName(0).toString());
                    }
                }
            }
        }
        return tables.stream().distinct().sorted().toList();
    }

    private static Stream<Path> withExternal(Path managed) {
        return Stream.of(managed, managed.getParent().resolveSibling("external").resolve(managed.getFileName()));
    }

    private static String contentOf(Path file) throws IOException {
        String raw = new String(Files.readAllBytes(file), ISO_8859_1);
        StringBuilder content = new StringBuilder(raw);
        var path = new org.apache.hadoop.fs.Path(file.toUri());
        if (raw.matches("(?s)ORC.*ORC.")) {
            try (Reader reader = OrcFile.createReader(path, OrcFile.readerOptions(new Configuration(false)));
                    RecordReader rows = reader.rows()) {
                VectorizedRowBatch batch = reader.getSchema().createRowBatch();
                while (rows.nextBatch(batch)) {
                    for (int row = 0; row < batch.size; row++) {
                        for (var column : batch.cols) {
                            column.stringifyValue(content, row);
                        }
                    }
                }
            }
        } else if (raw.startsWith("PAR1") && raw.endsWith("PAR1")) {
            try (var reader =
                    ParquetReader.builder(new GroupReadSupport(), path).build()) {
                for (Group row = reader.read(); row != null; row = reader.read()) {
                    content.append(row);
                }
            }
        }
        return content.toString();
    }
}
