package io.hivesync.it.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.Mirror;
import io.hivesync.it.support.Relay;
import io.hivesync.it.support.Sources;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.flow.CaptureView;
import io.hivesync.sandbox.flow.MirrorFlow;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.TableFormat;
import io.hivesync.sandbox.oracle.Oracle;
import io.hivesync.sandbox.oracle.Verdict;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A mirror template under a workload of its own, which reaches each server through a relay. */
final class BusyMirror implements AutoCloseable {

    final WritePath path;
    final String database;
    final Workload workload;
    final Analyst analyst;
    final Relay toMysql;
    final Relay toHive;
    final Relay toMetastore;
    private final TableFormat format;
    private Stack stack;
    private Group group;

    /** Imports the flow, stopped. */
    BusyMirror(Stack stack, WritePath path, long seed) throws IOException {
        this.stack = stack;
        this.path = path;
        this.database = Sources.freshName("busy_" + path);
        this.workload = new Workload(stack.mysql(), database, new Random(seed));
        this.format = stack.target();
        this.analyst =
                new Analyst(this::connectReader, database, path == WritePath.DIRECT && format == TableFormat.HIVE);
        this.toMysql = new Relay(stack.mysql().port());
        this.toHive = new Relay(stack.hive().port());
        this.toMetastore = new Relay(stack.hive().metastorePort());
        Map<String, String> parameters = new HashMap<>(Map.of(
                "Database Pattern",
                database,
                "Flow Name",
                database,
                "Housekeeping Database",
                housekeeping(),
                "MySQL Nodes",
                "127.0.0.1:" + toMysql.port(),
                "Hive URL",
                "jdbc:hive2://127.0.0.1:" + toHive.port() + "/default"));
        if (format != TableFormat.HIVE) {
            parameters.remove("Hive URL");
            parameters.put(MirrorFlow.catalogParameter(format), "thrift://127.0.0.1:" + toMetastore.port());
        } else if (path == WritePath.DIRECT) {
            parameters.put("Metastore URI", "thrift://127.0.0.1:" + toMetastore.port());
        }
        stack.hive().prepareHousekeeping(housekeeping());
        this.group = MirrorFlow.add(stack, path, database, parameters);
    }

    private Connection connectReader() throws IOException, SQLException {
        return format == TableFormat.HIVE
                ? stack.hive().connect()
                : stack.trino().connect(format);
    }

    /** Returns the folders of the mirror's database and of its housekeeping database. */
    List<Path> folders() {
        return Stream.of(database, housekeeping())
                .map(format == TableFormat.HIVE ? stack.hive()::databaseFolder : stack.hive()::externalFolder)
                .toList();
    }

    /** Counts the FlowFiles in the sink's queues. */
    long waiting() throws IOException {
        String sink = sink().id();
        long waiting = 0;
        for (FlowQueue queue : group.queues()) {
            waiting += queue.destinationId().equals(sink) ? queue.size() : 0;
        }
        return waiting;
    }

    String housekeeping() {
        return "ledger_" + database;
    }

    Group group() {
        return group;
    }

    Processor capture() throws IOException {
        return group.processor("CaptureMySQLChanges");
    }

    Processor sink() throws IOException {
        return group.processor("PutHiveChanges");
    }

    FlowQueue batches() throws IOException {
        return group.queue("CaptureMySQLChanges", "success");
    }

    /** Connects capture to this processor in place of the sink. */
    void sendBatchesTo(Processor next) throws IOException {
        String direct = "/connections/" + batches().id();
        group.rest().delete(direct + "?version=" + group.rest().get(direct).at("/revision/version"));
        group.connect(capture(), "success", next);
    }

    List<Relay> relays() {
        return List.of(toMysql, toHive, toMetastore);
    }

    /** Returns the relay that carries the sink's writes. */
    Relay writeRelay() {
        return path == WritePath.DIRECT || format != TableFormat.HIVE ? toMetastore : toHive;
    }

    Relay ddlRelay() {
        return format == TableFormat.HIVE ? toHive : toMetastore;
    }

    /**
     * Has the metastore take a commit whose writer never hears of it. In Iceberg it is one of a mirror, and not of the ledger. Hudi
     * commits in its folder, so there it is the lock that a commit takes.
     */
    boolean loseAnswerToCommit(Duration patience) throws IOException {
        String request =
                switch (format) {
                    case HIVE -> "commit_txn";
                    case ICEBERG -> "(?s)alter_table.*/" + database + "\\.db/";
                    case HUDI -> "(?s)\\x04lock.*[^_]" + database;
                };
        return toMetastore.loseAnswerTo(Pattern.compile(request), patience);
    }

    /** From now on, speaks to this node of the cluster. */
    void askThrough(Stack node) throws IOException {
        stack = node;
        group = new Group(node.nifi().canvas().rest(), group.id(), group.name());
    }

    /** Starts capture and the sink alone. VerifyHiveTables would repair what they get wrong. */
    void start() throws IOException {
        for (Service service : group.services()) {
            service.enable();
        }
        capture().start();
        sink().start();
        assertThat(group.processor("VerifyHiveTables").runState()).isEqualTo("DISABLED");
    }

    /** Starts the flow, and the workload once capture has a position. */
    void begin() throws IOException {
        start();
        CaptureView view = new CaptureView(stack, group);
        Poll.until(
                "capture's first position", Mirror.PATIENCE, () -> view.state().isPresent());
        workload.createFollowedTables();
        workload.resume();
    }

    void awaitHiveDatabases() throws IOException {
        Poll.until(
                "the Hive databases",
                Mirror.PATIENCE,
                () -> stack.hive().run("SHOW DATABASES").containsAll(List.of(database, housekeeping())));
    }

    /** With the workload paused, waits until the flow says that it is done, and then has the oracle look once. */
    Verdict assertEqual(Duration patience) throws IOException, SQLException {
        Mirror.awaitDespiteFaults(stack, group, patience);
        Verdict verdict = Oracle.compare(stack, database);
        assertThat(verdict.differences()).as("differences on the %s path", path).isEmpty();
        assertThat(verdict.rows()).isPositive();
        assertThat(group.queue("PutHiveChanges", "failure").size())
                .as("FlowFiles in failure: %s", group.bulletins())
                .isZero();
        return verdict;
    }

    /** Returns the tables of {@link Workload#NEVER_COPIED} that have a row from a copy. A row's sequence shows where it came from. */
    List<String> copiedTables() throws IOException, SQLException {
        List<String> copied = new ArrayList<>();
        for (String table : Workload.NEVER_COPIED) {
            if (hive("SELECT `_hs_seq` FROM " + table).stream().anyMatch(sequence -> sequence.charAt(26) == '4')) {
                copied.add(table);
            }
        }
        return copied;
    }

    List<String> hive(String query) throws IOException, SQLException {
        String script = "USE " + database + ";" + query;
        return format == TableFormat.HIVE
                ? stack.hive().run(script)
                : stack.trino().run(format, script.replace('`', '"'));
    }

    /** Leaves the flow on the canvas. */
    @Override
    public void close() throws IOException {
        try (workload;
                analyst;
                toMysql;
                toHive;
                toMetastore) {
            // Each is closed even if another fails.
        }
    }
}
