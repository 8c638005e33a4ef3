package io.hivesync.it.stack;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Bulletin;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.flow.MirrorFlow;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(LocalStack.class)
@Disruptive
class CanvasIT {
    private static final String STANDARD = "org.apache.nifi.processors.standard.";

    private final Stack stack;
    private final List<Group> groups = new ArrayList<>();

    CanvasIT(Stack stack) {
        this.stack = stack;
    }

    @AfterEach
    void removeGroups() throws IOException {
        for (Group group : groups) {
            group.remove();
            assertThat(stack.nifi().canvas().groups()).doesNotContain(group);
        }
    }

    @Test
    void eachImportOfTheTemplateHasItsOwnParameters() throws IOException {
        groups.add(MirrorFlow.add(stack, WritePath.SQL, "good", Map.of()));
        groups.add(MirrorFlow.add(stack, WritePath.SQL, "bad", Map.of("Hive URL", "not a URL")));

        Service pool = groups.get(0).service("HiveConnectionPool");
        assertThat(pool.validationErrors()).isEmpty();
        assertThat(pool.verify()).isNotEmpty().allMatch(check -> check.outcome().equals("SUCCESSFUL"));
        assertThat(groups.get(1).service("HiveConnectionPool").validationErrors())
                .isNotEmpty();
        assertThat(groups.get(0).queue("PutHiveChanges", "failure").size()).isZero();
    }

    @Test
    @LongTest
    void aKilledNifiComesBackWithItsFlowQueueAndState(@TempDir Path input) throws IOException {
        Files.writeString(input.resolve("a.txt"), "a");
        Group group = newGroup();
        Processor list = group.createProcessor(STANDARD + "ListFile", Map.of("Input Directory", input.toString()));
        list.setRunSchedule("100 millis");
        FlowQueue queue = group.collect(list, "success");
        group.start();
        Poll.until(
                "the listing",
                Duration.ofMinutes(1),
                () -> queue.size() == 1 && !list.state().isEmpty());

        stack.nifi().kill();
        stack.nifi().start();

        assertThat(list.runState()).isEqualTo("RUNNING");
        group.stop();
        assertThat(queue.flowFiles())
                .isNotEmpty()
                .allMatch(attributes -> attributes.get("filename").equals("a.txt"));
        assertThat(list.state()).isNotEmpty();
        list.clearState();
        assertThat(list.state()).isEmpty();
        queue.empty();
        assertThat(group.queued()).isZero();
    }

    @Test
    void showsBulletinsAndWhyAProcessorCannotStart() throws IOException {
        Group group = newGroup();
        Processor generate = group.createProcessor(STANDARD + "GenerateFlowFile", Map.of());
        Processor log = group.createProcessor(STANDARD + "LogAttribute", Map.of("Log Level", "error"));
        group.connect(generate, "success", log).setBackPressure(1);
        assertThatThrownBy(() -> log.awaitValid(Duration.ofSeconds(2))).hasMessageContaining("success");

        log.autoTerminate("success");
        log.start();
        generate.runOnce();

        Poll.until("a bulletin", Duration.ofMinutes(1), () -> !group.bulletins().isEmpty());
        assertThat(log.bulletins()).singleElement().extracting(Bulletin::level).isEqualTo("ERROR");
    }

    @Test
    void hasTheRecordServices() throws IOException {
        Service writer = newGroup().createService("org.apache.nifi.json.JsonRecordSetWriter", Map.of());

        writer.enable();

        assertThat(writer.runState()).isEqualTo("ENABLED");
    }

    private Group newGroup() throws IOException {
        Group group = stack.nifi().canvas().createGroup("canvas test");
        groups.add(group);
        return group;
    }
}
