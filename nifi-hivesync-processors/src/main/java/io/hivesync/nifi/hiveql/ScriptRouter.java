package io.hivesync.nifi.hiveql;

import io.hivesync.hiveql.run.ScriptJob;
import io.hivesync.hiveql.script.TableUse;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.Relationships;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;

/** Routes each FlowFile of PutHiveQL by the outcome of its job. */
public final class ScriptRouter {
    public static final PropertyDescriptor ROLLBACK = Descriptors.withDefault("Rollback On Failure", "false")
            .description("If true, a FlowFile that fails stays in its queue, with all behind it, and is tried again"
                    + " until it works or is removed. What Hive has already done is not undone, and is not done twice.")
            .allowableValues("true", "false")
            .build();
    public static final Relationship RETRY = Relationships.of(
            "retry", "A script that met a retryable fault, and those behind it. Lead it back to this processor.");

    public static final String INPUT_TABLES = "query.input.tables";
    public static final String OUTPUT_TABLES = "query.output.tables";

    private static final String STAYED = "left in their queue";
    private static final Set<String> OF_EARLIER_TRIES =
            Set.of(RetryLine.PLACE, RetryLine.PROGRESS, Relationships.ERROR_ATTRIBUTE);

    private final ProcessContext context;
    private final ProcessSession session;
    private final RetryLine line;
    private final ComponentLog log;
    private final boolean keepsFailures;

    public ScriptRouter(ProcessContext context, ProcessSession session, RetryLine line, ComponentLog log) {
        this.context = context;
        this.session = session;
        this.line = line;
        this.log = log;
        this.keepsFailures = context.getProperty(ROLLBACK).asBoolean();
    }

    /** Routes all FlowFiles of a round, given the retryable failure that ended it, if one did. */
    public void route(List<FlowFile> flowFiles, List<ScriptJob> jobs, Optional<String> fault) throws IOException {
        // If retry has no connection, an outage would drop the FlowFiles. NiFi's own retry would undo their attributes.
        Optional<String> retry = fault.filter(
                any -> !keepsFailures && context.hasConnection(RETRY) && !context.isRelationshipRetried(RETRY));
        boolean stuck = retry.isEmpty()
                && IntStream.range(0, jobs.size())
                        .allMatch(i -> comesAgain(jobs.get(i))
                                && line.isUnchanged(
                                        flowFiles.get(i), jobs.get(i).resume()));
        if (stuck) {
            // A rollback spares NiFi's repositories a record of every FlowFile at every try.
            session.rollback();
        } else {
            for (int i = 0; i < jobs.size(); i++) {
                transfer(flowFiles.get(i), jobs.get(i), retry);
            }
            line.close(retry.isPresent());
        }
        report(jobs, fault, retry.isPresent() ? "routed to retry" : STAYED);
        if (jobs.stream().anyMatch(this::comesAgain)) {
            context.yield();
        }
    }

    private boolean comesAgain(ScriptJob job) {
        return job.state() == ScriptJob.State.WAITING
                || (job.state() == ScriptJob.State.FAILED && keepsFailures && !job.mayHaveRun());
    }

    private void transfer(FlowFile flowFile, ScriptJob job, Optional<String> retry) {
        if (job.state() == ScriptJob.State.DONE) {
            succeed(flowFile, job.tables());
        } else if (!comesAgain(job)) {
            session.transfer(session.penalize(withError(clean(flowFile), job.error())), Relationships.FAILURE);
        } else if (retry.isPresent()) {
            session.transfer(session.penalize(withError(line.add(flowFile, job.resume()), retry.get())), RETRY);
        } else {
            session.transfer(line.add(flowFile, job.resume()));
        }
    }

    private void report(List<ScriptJob> jobs, Optional<String> fault, String fateOfWaiting) {
        Map<String, List<ScriptJob>> failures = jobs.stream()
                .filter(job -> job.state() == ScriptJob.State.FAILED)
                .collect(Collectors.groupingBy(ScriptJob::error));
        failures.forEach((error, failed) -> log.error(
                "FlowFiles {}: {}. {}",
                comesAgain(failed.get(0)) ? STAYED : "routed to failure",
                failed.size(),
                error));
        long waiting = jobs.stream()
                .filter(job -> job.state() == ScriptJob.State.WAITING)
                .count();
        fault.ifPresent(cause -> log.warn("FlowFiles {}: {}. {}", fateOfWaiting, waiting, cause));
    }

    private void succeed(FlowFile flowFile, TableUse tables) {
        Map<String, String> attributes = new HashMap<>();
        if (!tables.inputs().isEmpty()) {
            attributes.put(INPUT_TABLES, String.join(",", tables.inputs()));
        }
        if (!tables.outputs().isEmpty()) {
            attributes.put(OUTPUT_TABLES, String.join(",", tables.outputs()));
        }
        FlowFile done = session.putAllAttributes(clean(flowFile), attributes);
        session.getProvenanceReporter().send(done, "hive://" + String.join(",", tables.outputs()), false);
        session.transfer(done, Relationships.SUCCESS);
    }

    private FlowFile clean(FlowFile flowFile) {
        return session.removeAllAttributes(flowFile, OF_EARLIER_TRIES);
    }

    private FlowFile withError(FlowFile flowFile, String error) {
        return session.putAttribute(flowFile, Relationships.ERROR_ATTRIBUTE, error);
    }
}
