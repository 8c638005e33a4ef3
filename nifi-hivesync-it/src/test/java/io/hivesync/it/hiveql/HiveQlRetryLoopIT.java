package io.hivesync.it.hiveql;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.TableLock;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What nifi-mock has not: penalties, back pressure, several queues, and NiFi's class loaders. */
@ExtendWith(LocalStack.class)
class HiveQlRetryLoopIT {
    private static final int INSERTS = 10_000;

    @Test
    @LongTest
    void aFullRetryLoopComesBackAheadOfLaterFlowFiles(Stack stack) throws Exception {
        String database = "ql_" + UUID.randomUUID().toString().substring(0, 8);
        String table = database + ".t";
        stack.hive().run("CREATE DATABASE " + database + ";\nCREATE TABLE " + table + " (v STRING)" + Put.ACID);
        Group group = stack.nifi().canvas().createGroup(database);
        try {
            Processor put = putHiveQl(stack, group);
            FlowQueue retry = group.connect(put, "retry", put);
            FlowQueue done = group.collect(put, "success");
            done.setBackPressure(2L * INSERTS);
            group.collect(put, "failure");
            TableLock lock = TableLock.take(stack.hive(), database, "t");
            send(group, put, INSERTS, "INSERT INTO " + table + " VALUES ('first')");
            put.start();
            Poll.until("the inserts to go to retry", Mirror.PATIENCE, () -> retry.size() == INSERTS);

            put.stop();
            lock.release();
            put.setProperties(Map.of("Query timeout", "0"));
            send(group, put, 1, "SET hivevar:v=later; UPDATE " + table + " SET v = '$${v}'");
            put.start();
            Poll.until("all to succeed", Mirror.PATIENCE, () -> done.size() == INSERTS + 1);

            assertThat(stack.hive().run("SELECT v, COUNT(*) FROM " + table + " GROUP BY v"))
                    .containsExactly("later\t" + INSERTS);
            assertThat(put.state()).isEmpty();
            assertThat(put.bulletins().toString()).doesNotContain("no way to end that session");
        } finally {
            group.remove();
            stack.hive().dropDatabase(database);
        }
    }

    private static Processor putHiveQl(Stack stack, Group group) throws IOException {
        Service pool = group.createService(
                "io.hivesync.nifi.HiveConnectionPool",
                Map.of("Database Connection URL", stack.hive().address(), "Database User", HiveServer.USER));
        pool.enable();
        Processor put = group.createProcessor(
                "io.hivesync.nifi.PutHiveQL",
                Map.of("Hive Database Connection Pooling Service", pool.id(), "Query timeout", "2"));
        String path = "/processors/" + put.id();
        Map<String, Object> component = Map.of("id", put.id(), "config", Map.of("penaltyDuration", "8 sec"));
        group.rest().put(path, Map.of("revision", group.rest().get(path).path("revision"), "component", component));
        return put;
    }

    private static void send(Group group, Processor put, int count, String script) throws IOException {
        Processor generate = group.createProcessor(
                "org.apache.nifi.processors.standard.GenerateFlowFile",
                Map.of("Batch Size", String.valueOf(count), "generate-ff-custom-text", script));
        FlowQueue queue = group.connect(generate, "success", put);
        generate.runOnce();
        Poll.until(count + " FlowFiles", Mirror.PATIENCE, () -> queue.size() == count);
    }
}
