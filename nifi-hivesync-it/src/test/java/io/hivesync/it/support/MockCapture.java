package io.hivesync.it.support;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hivesync.nifi.CaptureMySQLChanges;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;

/** CaptureMySQLChanges under nifi-mock, on a fresh database of the real source. */
public final class MockCapture implements AutoCloseable {
    public final String database;
    public final TestRunner runner = TestRunners.newTestRunner(CaptureMySQLChanges.class);

    private final MySqlServer source;
    private boolean started;

    public MockCapture(MySqlServer source) throws IOException {
        this.source = source;
        this.database = Sources.freshDatabase(source, "mock");
        runner.setProperty("MySQL Nodes", source.address());
        runner.setProperty("Username", MySqlServer.FLOW_USER);
        runner.setProperty("Password", MySqlServer.FLOW_PASSWORD);
        runner.setProperty("Database/Schema Name Pattern", database);
        runner.setProperty("Batch Latency", "20 millis");
    }

    public void run(String script) throws IOException {
        Sources.run(source, database, script);
    }

    public Map<String, String> state() throws IOException {
        return runner.getStateManager().getState(Scope.CLUSTER).toMap();
    }

    public void catchUp() throws IOException, SQLException {
        Predicate<Map<String, String>> caughtUp = Sources.caughtUpWithNow(source);
        runUntil(() -> caughtUp.test(state()));
    }

    public void runUntil(Poll.Condition done) throws IOException {
        boolean reached = Poll.within(Mirror.PATIENCE, () -> {
            runner.run(1, false, !started);
            started = true;
            return done.holds();
        });
        assertThat(reached)
                .as("%s %s", errors(), runner.getLogger().getWarnMessages())
                .isTrue();
    }

    /** Returns the explanation of each step of Verify, by the step's name. */
    public Map<String, String> verify() {
        return ((CaptureMySQLChanges) runner.getProcessor())
                .verify(runner.getProcessContext(), runner.getLogger(), Map.of()).stream()
                        .collect(Collectors.toMap(
                                ConfigVerificationResult::getVerificationStepName,
                                ConfigVerificationResult::getExplanation));
    }

    public List<String> errors() {
        return runner.getLogger().getErrorMessages().stream()
                .map(message -> message.getMsg())
                .toList();
    }

    public List<MockFlowFile> flowFiles() {
        return runner.getFlowFilesForRelationship("success");
    }

    /** Parses each FlowFile's content, which must be in Stock JSON. */
    public List<JsonNode> contents() throws IOException {
        List<JsonNode> contents = new ArrayList<>();
        for (MockFlowFile flowFile : flowFiles()) {
            contents.add(new ObjectMapper().readTree(flowFile.toByteArray()));
        }
        return contents;
    }

    /** Prints each stock event as "type table value value ...". */
    public List<String> events() throws IOException {
        return contents().stream()
                .flatMap(content -> content.isArray() ? content.valueStream() : Stream.of(content))
                .map(event -> (event.path("type").asText() + " "
                                + event.path("table_name").asText("") + " "
                                + event.path("columns")
                                        .valueStream()
                                        .map(column -> column.get("value").asText())
                                        .collect(joining(" ")))
                        .strip())
                .toList();
    }

    /** Stops the processor. It starts again, from its state, when next run. */
    @Override
    public void close() {
        if (started) {
            runner.stop();
            started = false;
        }
    }
}
