package io.hivesync.nifi.hiveql;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hiveql.run.ResumePoint;
import io.hivesync.nifi.PutHiveQL;
import io.hivesync.testing.ManualClock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.Test;

class RetryLineTest {
    private static final Duration MAX_WAIT = Duration.ofMinutes(10);

    private final ManualClock clock = new ManualClock();
    private final TestRunner runner = TestRunners.newTestRunner(PutHiveQL.class);

    private RetryLine line(ProcessSession session) throws IOException {
        return new RetryLine(session, runner.getStateManager(), runner.getLogger(), clock);
    }

    private List<FlowFile> take() throws IOException {
        return line(runner.getProcessSessionFactory().createSession()).take(10, MAX_WAIT);
    }

    @Test
    void laterFlowFilesWaitForOneThatWentToRetryUntilMaxRetryWait() throws IOException {
        runner.enqueue("first");
        ProcessSession session = runner.getProcessSessionFactory().createSession();
        RetryLine line = line(session);
        session.transfer(line.add(line.take(10, MAX_WAIT).get(0), ResumePoint.START), ScriptRouter.RETRY);
        line.close(true);
        session.commitAsync();
        runner.enqueue("later");

        clock.advance(MAX_WAIT.minusMillis(1));
        assertThat(take()).isEmpty();
        clock.advance(Duration.ofMillis(1));
        assertThat(take()).hasSize(1);
        assertThat(runner.getLogger().getWarnMessages()).hasSize(1);
    }
}
