package io.hivesync.it.records;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.HiveName;
import io.hivesync.nifi.HiveDirectWriteService;
import io.hivesync.nifi.PutHiveChanges;
import io.hivesync.sandbox.hive.HiveServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.json.JsonTreeReader;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.LogMessage;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;

/** PutHiveChanges under nifi-mock, with NiFi's own readers, and a new database in the real Hive. */
final class Appending implements AutoCloseable {
    static final String ACID = " STORED AS ORC TBLPROPERTIES ('transactional'='true')";

    final TestRunner runner = TestRunners.newTestRunner(PutHiveChanges.class);
    final String database = "records_" + UUID.randomUUID().toString().substring(0, 8);
    final HiveDirectWriteService service = new HiveDirectWriteService();

    private final HiveServer hive;

    Appending(HiveServer hive) throws Exception {
        this(hive, hive.metastoreUri());
    }

    Appending(HiveServer hive, String metastore) throws Exception {
        this.hive = hive;
        hive.run("CREATE DATABASE " + database);
        runner.addControllerService("direct", service, Map.of("Metastore URI", metastore));
        runner.enableControllerService(service);
        runner.setProperty("Direct Write Service", "direct");
        runner.setProperty("Database Name", " " + database.toUpperCase(Locale.ROOT));
        runner.setProperty("Table Name", "${table}");
        read(new JsonTreeReader(), Map.of());
    }

    void read(ControllerService reader, Map<String, String> properties) throws InitializationException {
        String id = UUID.randomUUID().toString();
        runner.addControllerService(id, reader, properties);
        runner.enableControllerService(reader);
        runner.setProperty("Record Reader", id);
    }

    List<String> hive(String script) throws IOException, SQLException {
        return hive.run("USE " + database + ";" + script);
    }

    /** Runs one round with a FlowFile for each text, and returns the errors of those that failed. */
    List<String> put(String table, String... contents) {
        for (String content : contents) {
            runner.enqueue(content.getBytes(UTF_8), Map.of("table", table));
        }
        return run();
    }

    List<String> run() {
        runner.clearTransferState();
        runner.run();
        assertThat(runner.isQueueEmpty())
                .as(
                        "%s",
                        runner.getLogger().getWarnMessages().stream()
                                .map(LogMessage::getMsg)
                                .toList())
                .isTrue();
        return runner.getFlowFilesForRelationship("failure").stream()
                .map(flowFile -> flowFile.getAttribute("hivesync.error"))
                .toList();
    }

    HiveName name(String table) {
        return new HiveName(database, table);
    }

    /** The table's bucket files, from its folder down. */
    List<String> files(String table) throws IOException {
        Path folder = Path.of(service.warehouse().table(name(table)).folder().toUri());
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(path -> path.getFileName().toString().startsWith("bucket_"))
                    .map(path -> folder.relativize(path).toString())
                    .toList();
        }
    }

    @Override
    public void close() {
        runner.disableControllerService(service);
    }
}
