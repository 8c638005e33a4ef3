package io.hivesync.it.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.it.support.Leaks;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.Sinks;
import io.hivesync.mysql.Sql;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows, keys, partitions and passwords hold a mark, and the servers are made to fail with errors that quote it. */
@ExtendWith(LocalStack.class)
class NoLeaksIT {
    private final MySqlServer source;
    private final HiveServer hive;

    NoLeaksIT(MySqlServer source, HiveServer hive) {
        this.source = source;
        this.hive = hive;
    }

    private static String marked(String text) {
        return text.replace("MARK", Leaks.MARK);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '^',
            value = {
                "SELECT 1 FROM WHERE 'MARK' | ParseException",
                "SELECT substr('MARK') | SemanticException",
                "SELECT DATE 'MARK' | Unable to convert",
                "SELECT decode(binary('a'), concat('MARK', n)) FROM (SELECT 1 n UNION ALL SELECT 2) t | Error evaluating"
            })
    void hivesErrorsLoseTheirValues(String statement, String cause) {
        HiveSession session = new HiveSession(Sinks.connections(hive), Mirror.PATIENCE);

        assertThatThrownBy(() -> session.query(marked(statement))).satisfies(fault -> {
            assertThat(fault.getCause()).hasMessageContaining(Leaks.MARK);
            assertThat(fault).hasMessageContaining(cause);
            Leaks.assertNoneIn(fault.getMessage());
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"SELECT FROM 'MARK'", "SELECT 'MARK'", "SELECT ExtractValue('<a/>', '/a/[MARK')"})
    void theSourcesErrorsLoseTheirValues(String statement) throws IOException, SQLException {
        try (Connection connection = source.connect()) {
            assertThatThrownBy(() -> Sql.query(connection, marked(statement), row -> row.getLong(1)))
                    .hasMessageContaining(Leaks.MARK)
                    .satisfies(fault -> Leaks.assertNoneIn(Sql.message((SQLException) fault)));
        }
    }

    @Test
    void aFlowShowsNoValueAndNoPasswordWhileItWorksOrFails() throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, WritePath.DIRECT)) {
            String database = flow.capture.database;
            flow.capture.run(marked("CREATE TABLE t (id VARCHAR(20) PRIMARY KEY, city VARCHAR(20));"
                    + " INSERT INTO t VALUES ('MARK1', 'MARK')"));
            flow.set("Table Rules", "- {table: t, partition: city}");
            flow.sync();
            String shown = Leaks.shownBy(flow.sink);

            // A file stands where the next partition needs its folder.
            Path folder = hive.databaseFolder(database);
            Path partition;
            try (Stream<Path> all = Files.walk(folder)) {
                partition = all.filter(path -> path.toString().endsWith("=" + Leaks.MARK))
                        .findFirst()
                        .orElseThrow();
            }
            Path blocker = Files.createFile(Path.of(partition + "2"));
            flow.capture.run(marked("INSERT INTO t VALUES ('MARK2', 'MARK2')"));
            flow.capture.catchUp();
            flow.capture.run(marked("CREATE USER " + database + " IDENTIFIED BY 'MARK'; DROP USER " + database + ";"
                    + " SET binlog_format = STATEMENT; UPDATE t SET id = 'MARK3' WHERE id = 'MARK1'"));
            flow.capture.catchUp();
            shown += Leaks.shownBy(flow.capture.runner);
            for (MockFlowFile batch : flow.taken()) {
                Map<String, String> attributes = new HashMap<>(batch.getAttributes());
                attributes.remove("uuid");
                flow.sink.enqueue(batch.toByteArray(), attributes);
                flow.sink.enqueue(marked("{\"id\": MARK}"), attributes);
            }
            flow.sink.run(1, false, false);
            shown += Leaks.shownBy(flow.sink);
            Files.delete(blocker);

            flow.set("Password", Leaks.MARK);
            flow.capture.runUntil(() -> !flow.capture.errors().isEmpty());
            shown += Leaks.shownBy(flow.capture.runner) + flow.capture.state().get("error");

            assertThat(shown).contains("statement format", "not a whole Avro file", "=...", "Access denied");
            Leaks.assertNoneIn(shown);
        }
    }
}
