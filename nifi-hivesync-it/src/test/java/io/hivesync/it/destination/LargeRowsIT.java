package io.hivesync.it.destination;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** BLOBs of 64 MB, through the real NiFi with its heap of 1 GB. */
@LongTest
@ExtendWith(LocalStack.class)
@Disruptive
class LargeRowsIT {
    private static final String ROWS = "SELECT id, v, LENGTH(body), MD5(body) FROM t";

    private static Stack stack;

    @BeforeAll
    static void startNifi(MySqlServer source, HiveServer hive, @TempDir Path folder) throws IOException {
        stack = Stack.withNifi(source, hive, NifiLine.newestPossible(), folder);
        stack.nifi().start();
    }

    @AfterAll
    static void stopNifi() throws IOException {
        stack.nifi().kill();
    }

    private static void insert(Mirror mirror, int id) throws Exception {
        byte[] body = new byte[64 << 20];
        new Random(id).nextBytes(body);
        try (Connection connection = stack.mysql().connect();
                PreparedStatement insert = connection.prepareStatement(
                        "INSERT INTO " + mirror.database + ".t VALUES (" + id + ", 0, ?)")) {
            insert.setBytes(1, body);
            insert.execute();
        }
    }

    @ParameterizedTest
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    @ValueSource(strings = {"direct", "staged", "literals"})
    void arriveByCopyAndByBinlog(String way) throws Exception {
        try (Mirror mirror =
                new Mirror(stack, way.equals("direct") ? WritePath.DIRECT : WritePath.SQL, "large", Map.of())) {
            if (way.equals("staged")) {
                mirror.sink()
                        .setProperties(Map.of(
                                "Staging Directory",
                                stack.hive().stagingDirectory().toString()));
            }
            mirror.run("SET GLOBAL max_allowed_packet = 268435456");
            mirror.run(
                    "CREATE TABLE t (id INT PRIMARY KEY, v INT, body LONGBLOB); INSERT INTO t VALUES (0, 0, 'small')");
            insert(mirror, 1);
            mirror.start();
            assertSame(mirror);

            insert(mirror, 2);
            mirror.run("UPDATE t SET v = 1 WHERE id = 1");
            mirror.await();
            assertSame(mirror);
            assertThat(mirror.group.bulletins()).isEmpty();
        } finally {
            stack.mysql().run("SET GLOBAL max_allowed_packet = DEFAULT; FLUSH BINARY LOGS");
        }
    }

    private static void assertSame(Mirror mirror) throws Exception {
        assertThat(mirror.hive(ROWS))
                .anyMatch(row -> row.contains("\t67108864\t"))
                .containsExactlyInAnyOrderElementsOf(stack.mysql()
                        .run(ROWS, "--skip-column-names", mirror.database)
                        .lines()
                        .toList());
    }
}
