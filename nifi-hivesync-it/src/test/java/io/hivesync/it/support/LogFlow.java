package io.hivesync.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.nifi.RouteChangeEvents;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.mysql.MySqlServer;
import io.hivesync.sandbox.oracle.LogOracle;
import io.hivesync.sandbox.oracle.Verdict;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;

/** A {@link MockFlow} whose rules make change logs. */
public final class LogFlow implements AutoCloseable {
    private static final String POOL = "Hive Database Connection Pooling Service";

    public final MockFlow mock;
    public final String database;

    /** The partitions that were announced, as "table dt=.../hr=...". */
    public final List<String> announced = new ArrayList<>();

    private final MySqlServer source;
    private final HiveServer hive;

    public LogFlow(MySqlServer source, HiveServer hive, WritePath path, String rules)
            throws IOException, InitializationException {
        this.source = source;
        this.hive = hive;
        this.mock = new MockFlow(source, hive, path);
        this.database = mock.capture.database;
        mock.set("Table Rules", rules);
    }

    /** Gives the sink sessions with these settings, as in a JDBC URL. */
    public void connectWith(String settings) throws IOException {
        ControllerService pool = mock.sink.getControllerService(POOL);
        mock.sink.disableControllerService(pool);
        mock.sink.setProperty(pool, "Database Connection URL", hive.address() + "?" + settings);
        mock.sink.enableControllerService(pool);
    }

    public void run(String script) throws IOException {
        mock.capture.run(script);
    }

    public void deliver(List<MockFlowFile> flowFiles) throws IOException {
        assertThat(MockFlow.reasons(mock.deliver(flowFiles))).isEmpty();
        mock.sink
                .getFlowFilesForRelationship("partition")
                .forEach(flowFile -> announced.add(flowFile.getAttribute("hivesync.log.table") + " "
                        + flowFile.getAttribute("hivesync.partition")));
    }

    /** Delivers all that the source has committed, and returns it. */
    public List<MockFlowFile> sync() throws IOException, SQLException {
        List<MockFlowFile> flowFiles = mock.captured();
        deliver(flowFiles);
        return flowFiles;
    }

    /** Starts the sink again with no record of what it has written, as after a kill before its bookkeeping. */
    public void forgetProgress() throws IOException, SQLException {
        mock.close();
        hive.run("DROP DATABASE " + mock.housekeeping() + " CASCADE");
    }

    public List<String> hive(String script) throws IOException, SQLException {
        return mock.hive(script);
    }

    /** Some columns of a log's rows, sorted by sequence and then by those columns. */
    public List<String> rows(String log, String columns) throws IOException, SQLException {
        return hive("SELECT `_hs_seq`, `_hs_op`, " + columns + " FROM " + log).stream()
                .sorted()
                .map(row -> row.substring(row.indexOf('\t') + 1).replace('\t', ' '))
                .toList();
    }

    public void assertViewsEqual() throws IOException, SQLException {
        Verdict verdict = LogOracle.compare(source, hive, database);
        assertThat(verdict.differences()).isEmpty();
        assertThat(verdict.rows()).isPositive();
    }

    /** Returns the FlowFiles that RouteChangeEvents sends to these relationships. */
    public static List<MockFlowFile> routed(List<MockFlowFile> flowFiles, String... relationships) {
        TestRunner router = TestRunners.newTestRunner(RouteChangeEvents.class);
        flowFiles.forEach(flowFile -> router.enqueue(flowFile.toByteArray(), flowFile.getAttributes()));
        router.run(flowFiles.size());
        return Stream.of(relationships)
                .flatMap(name -> router.getFlowFilesForRelationship(name).stream())
                .toList();
    }

    @Override
    public void close() {
        mock.close();
    }
}
