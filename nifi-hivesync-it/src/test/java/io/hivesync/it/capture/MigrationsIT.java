package io.hivesync.it.capture;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.ModelMirror;
import io.hivesync.it.support.Probe;
import io.hivesync.it.support.SelectedTables;
import io.hivesync.it.support.Sources;
import io.hivesync.model.SourceEvent;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.schema.Session;
import io.hivesync.mysql.statement.StatementReader;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An application's own migration history. -Dhivesync.migrations names a folder with a folder of scripts for each application,
 * which run in the order of their names. Statements that the server refuses are passed over.
 */
@Tag("source")
@ExtendWith(LocalStack.class)
@EnabledIfSystemProperty(named = "hivesync.migrations", matches = ".+")
class MigrationsIT {
    private final MySqlServer source;

    MigrationsIT(MySqlServer source) {
        this.source = source;
    }

    static List<Path> applications() throws IOException {
        return Folders.list(Path.of(System.getProperty("hivesync.migrations")), "*");
    }

    @ParameterizedTest
    @MethodSource("applications")
    void everyStatementIsReadAndEveryVersionIsEqual(Path application, @TempDir Path scratch) throws Exception {
        try (Probe probe = new Probe(source, 1 << 20);
                Probe events = Probe.ofEvents(source, probe.database)) {
            probe.catchUp();
            events.catchUp();
            events.close();
            for (Path script :
                    Folders.list(application, "*.sql").stream().sorted().toList()) {
                runPassingOverErrors(script, probe.database);
                String rowForEach = Sources.select(source, "SHOW TABLES FROM " + probe.database).stream()
                        .map(table -> "INSERT IGNORE INTO " + Sql.quote(table.get(0)) + " () VALUES ();")
                        .collect(joining("\n", "SET sql_mode = '', foreign_key_checks = 0;\n", "\n"));
                runPassingOverErrors(Files.writeString(scratch.resolve("rows.sql"), rowForEach), probe.database);
                probe.catchUp();

                assertThat(probe.troubles).as("%s", script).isEmpty();
                assertThat(ModelMirror.of(probe.batches, new Random(1)))
                        .as("%s", script)
                        .isEqualTo(SelectedTables.of(source, probe.database));
            }
            events.catchUp();

            assertThat(events.troubles).isEmpty();
            Session session = new Session(Sources.isMariaDb(source), 0, probe.database, true, true);
            List<String> ddl = events.events.stream()
                    .filter(SourceEvent.Ddl.class::isInstance)
                    .map(event -> ((SourceEvent.Ddl) event).query())
                    .toList();
            assertThat(ddl)
                    .isNotEmpty()
                    .allMatch(sql -> StatementReader.read(sql, session, name -> name).stream()
                            .allMatch(effect -> effect.clauses().understood));
            System.out.println(application.getFileName() + ": " + ddl.size() + " DDL statements, "
                    + probe.messages.stream()
                            .filter(message -> message.startsWith("Copying "))
                            .count() + " copies");
        }
    }

    private void runPassingOverErrors(Path script, String database) throws IOException, InterruptedException {
        source.client(List.of("--force", "--comments", database))
                .redirectInput(script.toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start()
                .waitFor();
    }
}
