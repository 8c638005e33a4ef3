package io.hivesync.nifi;

import io.hivesync.format.stock.StockEvents;
import io.hivesync.hiveql.run.ScriptJob;
import io.hivesync.hiveql.run.ScriptRound;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.Pools;
import io.hivesync.nifi.common.Relationships;
import io.hivesync.nifi.common.Triggers;
import io.hivesync.nifi.hiveql.RetryLine;
import io.hivesync.nifi.hiveql.ScriptReader;
import io.hivesync.nifi.hiveql.ScriptRouter;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.nifi.annotation.behavior.InputRequirement;
import org.apache.nifi.annotation.behavior.ReadsAttribute;
import org.apache.nifi.annotation.behavior.ReadsAttributes;
import org.apache.nifi.annotation.behavior.Stateful;
import org.apache.nifi.annotation.behavior.TriggerSerially;
import org.apache.nifi.annotation.behavior.WritesAttribute;
import org.apache.nifi.annotation.behavior.WritesAttributes;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.AbstractProcessor;
import org.apache.nifi.processor.ProcessContext;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.processor.util.StandardValidators;

@Tags({"hivesync", "hive", "sql", "put", "insert", "upsert", "merge"})
@CapabilityDescription(
        "Runs the HiveQL script in each FlowFile, with a parameter from its attributes for each ?. Waiting"
                + " INSERTs into one table become one statement. With Key Columns they are upserts, and fold with DELETEs"
                + " by key into one MERGE.")
@InputRequirement(InputRequirement.Requirement.INPUT_REQUIRED)
@TriggerSerially
@Stateful(scopes = Scope.LOCAL, description = "How many FlowFiles must come back from retry before later ones may run.")
@ReadsAttributes({
    @ReadsAttribute(attribute = "hiveql.args.N.type", description = "The java.sql.Types code of the script's Nth ?."),
    @ReadsAttribute(attribute = "hiveql.args.N.value", description = "Its value. Without this attribute it is NULL."),
    @ReadsAttribute(attribute = "hiveql.args.N.format", description = "For bytes: base64 (the default), hex or ascii."),
    @ReadsAttribute(
            attribute = "hiveql.args.N.column",
            description = "In place of type and value, a column's JSON object from a change event."),
    @ReadsAttribute(
            attribute = StockEvents.SEQUENCE,
            description =
                    "With Key Columns, the change applies only if it is newer than its row, and a TRUNCATE removes only older rows.")
})
@WritesAttributes({
    @WritesAttribute(attribute = ScriptRouter.INPUT_TABLES, description = "The tables that the script reads."),
    @WritesAttribute(attribute = ScriptRouter.OUTPUT_TABLES, description = "The tables that the script writes."),
    @WritesAttribute(attribute = Relationships.ERROR_ATTRIBUTE, description = "On failure and retry, the cause."),
    @WritesAttribute(attribute = "hivesync.retry.*", description = "On retry, its place in line and how far it got.")
})
@SeeAlso({HiveConnectionPool.class, CaptureMySQLChanges.class, PutHiveChanges.class})
public class PutHiveQL extends AbstractProcessor {
    static final PropertyDescriptor BATCH_SIZE = Descriptors.withDefault("Batch Size", "10000")
            .description("The most FlowFiles to take at once. Their rows share statements.")
            .addValidator(StandardValidators.POSITIVE_INTEGER_VALIDATOR)
            .build();
    static final PropertyDescriptor COORDINATOR = Descriptors.service("Coordinator", Coordinator.class)
            .description("Names the housekeeping database, which remembers deleted keys. Without one it is hivesync.")
            .build();
    static final PropertyDescriptor RETRY_WAIT = Descriptors.period(
                    "Max Retry Wait", "10 min", Duration.ZERO, Duration.ofDays(7))
            .description("How long later FlowFiles are held back for those that went to retry and have not come back.")
            .build();

    static final Relationship SUCCESS = Relationships.success("Scripts that Hive has run.");
    static final Relationship FAILURE = Relationships.failure("Scripts that cannot run until a person acts.");

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(
                PutHiveChanges.POOL,
                BATCH_SIZE,
                ScriptReader.CHARSET,
                ScriptReader.DELIMITER,
                ScriptReader.QUERY_TIMEOUT,
                ScriptRouter.ROLLBACK,
                ScriptReader.KEY_COLUMNS,
                COORDINATOR,
                RETRY_WAIT);
    }

    @Override
    public Set<Relationship> getRelationships() {
        return new TreeSet<>(Set.of(SUCCESS, ScriptRouter.RETRY, FAILURE));
    }

    @Override
    public void onTrigger(ProcessContext context, ProcessSession session) {
        Triggers.guard(() -> trigger(context, session));
    }

    private void trigger(ProcessContext context, ProcessSession session) {
        try {
            RetryLine line = new RetryLine(session, context.getStateManager(), getLogger(), Clock.SYSTEM);
            List<FlowFile> taken =
                    line.take(context.getProperty(BATCH_SIZE).asInteger(), Descriptors.duration(context, RETRY_WAIT));
            if (taken.isEmpty()) {
                context.yield();
                return;
            }
            List<ScriptJob> jobs = new ScriptReader(context, session).read(taken);
            Optional<String> fault = ScriptRound.run(setup(context), jobs);
            new ScriptRouter(context, session, line, getLogger()).route(taken, jobs, fault);
        } catch (IOException e) {
            throw new ProcessException("Cannot read a FlowFile, or use the processor's state", e);
        }
    }

    private ScriptRound.Setup setup(ProcessContext context) {
        Coordinator coordinator = context.getProperty(COORDINATOR).asControllerService(Coordinator.class);
        return new ScriptRound.Setup(
                Pools.connectionsOf(context.getProperty(PutHiveChanges.POOL).asControllerService(DBCPService.class)),
                coordinator == null
                        ? HiveSyncCoordinator.HOUSEKEEPING.getDefaultValue()
                        : coordinator.housekeepingDatabase(),
                context.getProperty(ScriptRouter.ROLLBACK).asBoolean(),
                this::isScheduled,
                getLogger()::warn);
    }
}
