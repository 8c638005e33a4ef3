package io.hivesync.it.faults;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.hive.ZooKeeperServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** Two NiFi nodes and their ZooKeeper, beside a source and a Hive. */
final class Cluster implements AutoCloseable {

    private final ZooKeeperServer zooKeeper;
    private final List<Stack> nodes = new ArrayList<>();

    Cluster(MySqlServer mysql, HiveServer hive) throws IOException {
        Path folder = LocalStack.folder("cluster");
        zooKeeper = new ZooKeeperServer(new Home(folder.resolve("zookeeper")), Lifetime.THIS_JVM);
        for (String name : List.of("one", "two")) {
            nodes.add(Stack.withNifi(mysql, hive, NifiLine.newestPossible(), folder.resolve(name)));
        }
    }

    void start() throws IOException {
        zooKeeper.start();
        String key = UUID.randomUUID().toString();
        for (Stack node : nodes) {
            node.nifi().joinCluster(zooKeeper.address(), key);
            node.nifi().launch();
        }
        for (Stack node : nodes) {
            node.nifi().awaitReady();
        }
        awaitWhole();
    }

    Stack primary() throws IOException {
        return isPrimary(nodes.get(0)) ? nodes.get(0) : nodes.get(1);
    }

    Stack otherThan(Stack node) {
        return nodes.get(1 - nodes.indexOf(node));
    }

    /** Kills the primary node, and returns when the other has noticed and has taken its place. */
    void failOver(Stack primary) throws IOException {
        primary.nifi().kill();
        Stack other = otherThan(primary);
        Poll.until(
                "the other node to take over",
                Mirror.PATIENCE,
                () -> isPrimary(other) && has(primary, "DISCONNECTED", other));
    }

    void bringBack(Stack node) throws IOException {
        node.nifi().start();
        awaitWhole();
    }

    /** The FlowFiles of a group that one node holds. */
    long queued(Stack node, Group group) throws IOException {
        JsonNode status = group.rest().get("/flow/process-groups/" + group.id() + "/status?nodewise=true");
        return entryOf(node, status.at("/processGroupStatus/nodeSnapshots"))
                .at("/statusSnapshot/flowFilesQueued")
                .asLong();
    }

    private void awaitWhole() throws IOException {
        Stack one = nodes.get(0);
        Stack two = nodes.get(1);
        Poll.until(
                "two connected nodes and a primary",
                Mirror.PATIENCE,
                () -> has(one, "CONNECTED", two) && has(two, "CONNECTED", one) && isPrimary(one) != isPrimary(two));
    }

    private static boolean isPrimary(Stack node) throws IOException {
        return describe(node, node).path("roles").toString().contains("Primary Node");
    }

    private static boolean has(Stack node, String status, Stack asked) throws IOException {
        return describe(node, asked).path("status").asText().equals(status);
    }

    private static JsonNode describe(Stack node, Stack asked) throws IOException {
        try {
            return entryOf(
                    node,
                    asked.nifi().canvas().rest().get("/controller/cluster").at("/cluster/nodes"));
        } catch (StackException duringAnElection) {
            return MissingNode.getInstance();
        }
    }

    private static JsonNode entryOf(Stack node, JsonNode entries) throws IOException {
        int port = URI.create(node.nifi().address()).getPort();
        return entries.valueStream()
                .filter(entry -> entry.path("apiPort").asInt() == port)
                .findFirst()
                .orElseThrow(() -> new StackException("The node on port " + port + " is not among " + entries));
    }

    @Override
    public void close() throws IOException {
        for (Stack node : nodes) {
            node.nifi().kill();
        }
        zooKeeper.kill();
    }
}
