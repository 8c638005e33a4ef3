package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Loopback;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Component;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.hive.HiveServer;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Each way of reaching HiveServer2, with the pool as NiFi loads it from the built NAR, where a pruned library would be missed. */
@ExtendWith(LocalStack.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Isolated
@LongTest
class TransportsIT {
    // With this validation query, the pool lends only a session whose queue is etl.
    private static final String QUEUE_IS_ETL = "SELECT 1 WHERE '${hiveconf:tez.queue.name}' = 'etl'";

    private final HiveServer hive;
    private final Group pools;
    private final Mirror mirror;

    TransportsIT(Stack stack) throws IOException {
        hive = stack.hive();
        pools = stack.nifi().canvas().createGroup("pool test");
        mirror = new Mirror(stack, "transports");
        mirror.run("CREATE TABLE t (id INT PRIMARY KEY, n INT); INSERT INTO t VALUES (1, 1), (2, 2), (3, 3)");
    }

    @AfterAll
    void restore() throws IOException {
        pools.remove();
        mirror.close();
        hive.restart(Map.of());
    }

    @Test
    void theBinaryTransportCarriesTheQueue() throws IOException {
        assertQueueReachesSession(hive.address());
    }

    @Test
    void httpCarriesTheQueueAndAMirror() throws Exception {
        String url = hive.restartWithHttp();

        Loopback.assertListensOnlyThere(
                URI.create(url.substring("jdbc:".length())).getPort());
        assertQueueReachesSession(url);
        assertMirrors(url);
    }

    @Test
    void aServerFoundThroughZooKeeperGetsTheQueueAndAMirror() throws Exception {
        String url = hive.restartWithZooKeeper();

        assertQueueReachesSession(url);
        assertMirrors(url);
    }

    private void assertMirrors(String url) throws Exception {
        mirror.group.setParameters(Map.of("Hive URL", url));
        mirror.start();
        mirror.run(
                "INSERT INTO t SELECT MAX(id) + 1, 0 FROM t; UPDATE t SET n = n + 1; DELETE FROM t ORDER BY id LIMIT 1");
        assertThat(mirror.assertEqual().rows()).isEqualTo(3);
    }

    private void assertQueueReachesSession(String url) throws IOException {
        Component.Check etl = connect(url + "?tez.queue.name=etl");
        assertThat(etl.explanation()).contains("Connected to Apache Hive");
        assertThat(etl.outcome()).isEqualTo("SUCCESSFUL");

        Component.Check other = connect(url + "?tez.queue.name=other");
        assertThat(other.explanation()).contains("Validation query");
        assertThat(other.outcome()).isEqualTo("FAILED");
    }

    private Component.Check connect(String url) throws IOException {
        Service pool = pools.createService(
                "io.hivesync.nifi.HiveConnectionPool",
                Map.of(
                        "Database Connection URL",
                        url,
                        "Database User",
                        HiveServer.USER,
                        "Validation query",
                        QUEUE_IS_ETL));
        List<Component.Check> checks = pool.verify();
        return checks.stream()
                .filter(check -> check.step().equals("Connect to Hive"))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Verify did not try to connect: " + checks));
    }
}
