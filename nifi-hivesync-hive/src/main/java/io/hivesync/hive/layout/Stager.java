package io.hivesync.hive.layout;

import io.hivesync.hadoop.files.FileFailure;
import io.hivesync.hadoop.files.StagingDirectory;
import io.hivesync.hive.acid.Cells;
import io.hivesync.hive.acid.Vectors;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcConf;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.Writer;
import org.jspecify.annotations.Nullable;

/** Hands rows to one statement as an ORC file, which Hive reads through a temporary table. */
public record Stager(HiveSession hive, StagingDirectory directory, String database) {
    private static final long STRIPE_BYTES = 16 << 20;

    /** A column of the file, with its type as HiveQL spells it. */
    public record Field(String name, String type) {
        public static Field text(String name) {
            return new Field(name, "STRING");
        }
    }

    /** Gives the rows of a file, some at a time. */
    public interface Feed {
        void into(Receiver file) throws IOException, StoreException;
    }

    public interface Receiver {
        void add(Stream<? extends List<? extends @Nullable Object>> rows) throws IOException;
    }

    /** Checks for a Verify button that Hive can read a row from the directory. */
    public static Check verify(HiveSession hive, StagingDirectory directory, String housekeeping) {
        try {
            List<Field> fields = List.of(Field.text("word"));
            new Stager(hive, directory, hive.ddl().hasDatabase(housekeeping) ? housekeeping : "default")
                    .write(
                            fields,
                            file -> file.add(Stream.of(List.of("trial"))),
                            table -> "DESCRIBE " + table,
                            SessionSettings.IMPATIENT);
            return Check.passed("Staging", "Hive has read a file from " + directory + ".");
        } catch (StoreException e) {
            return Check.failed("Staging", String.valueOf(e.getMessage()));
        }
    }

    /**
     * Runs a statement over the rows, unless there are none.
     *
     * @param statement takes the name of the table that holds the rows
     */
    public void write(List<Field> fields, Feed rows, UnaryOperator<String> statement, Map<String, String> settings)
            throws StoreException {
        HiveName table =
                new HiveName(database, "staged_" + UUID.randomUUID().toString().replace("-", ""));
        try {
            requireShared();
            try (StagingDirectory.Folder folder = directory.newFolder(Clock.SYSTEM.now())) {
                if (writeFile(new Path(folder.path(), "rows.orc"), fields, rows) == 0) {
                    return;
                }
                String definition =
                        "(" + HiveQl.list(fields, field -> HiveQl.identifier(field.name()) + " " + field.type())
                                + ") STORED AS ORC LOCATION "
                                + HiveQl.literal(folder.path().toString());
                // Hive takes a folder that it does not find for an empty table, and the statement then succeeds.
                if (!hive.writeFrom(
                        table, definition, fields.get(0).name(), statement.apply(table.quoted()), settings)) {
                    throw StoreException.retryable(
                            "Hive finds no rows in " + folder.path() + ". The Staging Directory must"
                                    + " be the same place for NiFi and for Hive, and nothing else may empty it.");
                }
            }
        } catch (IOException e) {
            String remedy =
                    "NiFi's user must be able to make and delete folders in the Staging Directory, on every node.";
            throw StoreException.retryable("Cannot stage rows in " + directory + ": " + FileFailure.of(e, remedy))
                    .causedBy(e);
        }
    }

    // HiveServer2 may see NiFi's disk, and so pass the check above, while the tasks on its cluster do not.
    private void requireShared() throws IOException, StoreException {
        if (directory.fileSystem().getUri().getScheme().equals("file")) {
            String ofHive = hive.setting("fs.defaultFS");
            if (!ofHive.isEmpty() && !ofHive.startsWith("file:")) {
                throw StoreException.retryable("The Staging Directory " + directory + " is on NiFi's own disk, and Hive"
                        + " works on " + ofHive + ". Give a directory there, as a full URI.");
            }
        }
    }

    // Hive sizes its joins by the file's length, which compression would understate.
    private long writeFile(Path file, List<Field> fields, Feed feed) throws IOException, StoreException {
        TypeDescription schema = TypeDescription.createStruct();
        fields.forEach(field -> schema.addField(
                field.name(), TypeDescription.fromString(field.type().toLowerCase(Locale.ROOT))));
        Configuration plain = new Configuration(false);
        OrcConf.DICTIONARY_KEY_SIZE_THRESHOLD.setDouble(plain, 0);
        VectorizedRowBatch batch = Vectors.newBatch(schema);
        OrcFile.WriterOptions options = OrcFile.writerOptions(plain)
                .setSchema(schema)
                .fileSystem(directory.fileSystem())
                .compress(CompressionKind.NONE)
                .stripeSize(STRIPE_BYTES)
                .useUTCTimestamp(true)
                .setProlepticGregorian(true);
        AtomicLong count = new AtomicLong();
        try (Writer writer = OrcFile.createWriter(file, options)) {
            feed.into(some -> {
                for (Iterator<? extends List<? extends @Nullable Object>> rows = some.iterator(); rows.hasNext(); ) {
                    List<? extends @Nullable Object> row = rows.next();
                    for (int i = 0; i < row.size(); i++) {
                        Cells.set(batch.cols[i], batch.size, row.get(i));
                    }
                    if (++batch.size == batch.getMaxSize() || !rows.hasNext()) {
                        count.addAndGet(batch.size);
                        writer.addRowBatch(batch);
                        batch.reset();
                    }
                }
            });
            return count.get();
        }
    }
}
