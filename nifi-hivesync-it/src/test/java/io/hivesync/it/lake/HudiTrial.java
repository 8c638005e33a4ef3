package io.hivesync.it.lake;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.iceberg.testing.PlayedSource;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Sources;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.trino.TrinoServer;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.Table;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** A flow into Hudi in the stack's metastore, as a real Trino reads it. */
@ExtendWith(LocalStack.class)
abstract class HudiTrial extends PlayedSource {
    static final Column ID = Column.of(1, "id", ColumnType.INT);

    private static @Nullable TrinoServer trino;

    final HiveServer hive;
    final HudiWriters writers;

    HudiTrial(HiveServer hive) throws Exception {
        this.hive = hive;
        this.writers = new HudiWriters(hive.metastoreUri());
        this.database = Sources.freshName("hudi");
        clock.advance(Duration.between(clock.now(), Instant.now()));
        restart(false, Duration.ZERO);
    }

    /** Goes on with a writer that has cached nothing. */
    final void restart(boolean mergeOnRead, Duration planning) throws StoreException {
        use(writers.of(database, mergeOnRead, planning, clock));
    }

    @AfterEach
    void close() throws IOException {
        writers.close();
    }

    static TableDefinition shape(int version, Column... columns) {
        return new TableDefinition(version, List.of(columns), List.of(0), false, "");
    }

    /** All of these tests share one Trino, which ends with the JVM. */
    static synchronized TrinoServer trinoOn(HiveServer hive) throws IOException {
        assumeTrue(Jdk.find(25, Integer.MAX_VALUE).isPresent(), "Trino needs a JDK 25");
        if (trino == null) {
            trino = new TrinoServer(new Home(LocalStack.folder("hudi-trino")), Lifetime.THIS_JVM, hive);
        }
        trino.start();
        return trino;
    }

    List<String> query(String sql) throws IOException, SQLException {
        return trinoOn(hive).run(TableFormat.HUDI, "USE " + database + ";" + sql);
    }

    String housekeeping() {
        return "ledger_" + database;
    }

    List<String> tablesIn(String name) throws IOException {
        return writers.site.entries().namesIn(name);
    }

    Table entry(String table) throws IOException {
        return writers.site.metastore().table(new HiveName(database, table));
    }

    Path folderOf(String table) throws IOException {
        return Path.of(URI.create(entry(table).getSd().getLocation()));
    }

    static List<Path> filesIn(Path folder, String namePattern) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile)
                    .filter(file -> file.getFileName().toString().matches(namePattern))
                    .toList();
        }
    }

    /** Lets some time pass, with the upkeep running at its end. */
    void after(Duration time) throws StoreException, IOException {
        clock.advance(time);
        runUpkeep();
    }
}
