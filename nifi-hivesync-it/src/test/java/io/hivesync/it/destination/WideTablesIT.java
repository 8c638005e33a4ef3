package io.hivesync.it.destination;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.format.BatchHeader;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.MockFlow;
import io.hivesync.it.support.OwnServers;
import io.hivesync.it.support.Sources;
import io.hivesync.mysql.capture.state.StateCodec;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.nifi.util.MockFlowFile;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The widest tables that the source allows. It prints the sizes that docs/performance.md quotes. */
@LongTest
@ExtendWith(LocalStack.class)
class WideTablesIT {
    private static OwnServers servers;
    private static MySqlServer source;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        servers = new OwnServers(folder);
        source = servers.start("source", List.of());
    }

    @AfterAll
    static void stop() throws IOException {
        servers.close();
    }

    private static String columns(int count) {
        return IntStream.range(1, count)
                .mapToObj(i -> ", c" + i + " SMALLINT")
                .collect(joining("", "(id INT PRIMARY KEY", ")"));
    }

    private static void assertMirrored(HiveServer hive, String definition, String value) throws Exception {
        try (MockFlow flow = new MockFlow(source, hive, WritePath.DIRECT)) {
            flow.capture.run("CREATE TABLE t " + definition + "; INSERT INTO t (id, c1) VALUES (1, " + value + ")");
            flow.sync();
            flow.capture.run("INSERT INTO t (id, c1) VALUES (2, " + value + ")");
            List<MockFlowFile> flowFiles = flow.captured();
            assertThat(MockFlow.reasons(flow.deliver(flowFiles))).isEmpty();

            assertThat(flow.hive("SELECT id, c1 FROM t"))
                    .containsExactlyInAnyOrderElementsOf(
                            Sources.select(source, "SELECT id, c1 FROM " + flow.capture.database + ".t").stream()
                                    .map(row -> String.join("\t", row))
                                    .toList());
            System.out.printf(
                    "Definition of %,d characters: attribute %,d bytes, state %,d bytes%n",
                    definition.length(),
                    flowFiles.get(0).getAttribute(BatchHeader.DEFINITION).length(),
                    StateCodec.sizeOf(flow.capture.state()));
        }
    }

    @Test
    void theMostColumnsOfInnoDb(HiveServer hive) throws Exception {
        assertMirrored(hive, columns(1_017), "7");
    }

    @Test
    void theMostColumnsOfAnyEngine(HiveServer hive) throws Exception {
        assumeTrue(!Sources.isMariaDb(source), "MariaDB's definition file is full before that");
        assertMirrored(hive, columns(4_096) + " ENGINE = MyISAM", "7");
    }

    // About as many as MariaDB has room for. MySQL allows 65,535, but compares each with all the others when it makes
    // the table.
    @Test
    void manyLabels(HiveServer hive) throws Exception {
        int count = 12_000;
        String labels = IntStream.range(0, count)
                .mapToObj(i -> "'" + Integer.toString(i, Character.MAX_RADIX) + "'")
                .collect(joining(","));
        assertMirrored(hive, "(id INT PRIMARY KEY, c1 ENUM(" + labels + ") CHARSET binary)", Integer.toString(count));
    }
}
