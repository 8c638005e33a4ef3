package io.hivesync.nifi.verify;

import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.read.MirrorFinder;
import io.hivesync.nifi.Coordinator;
import io.hivesync.nifi.PutHiveChanges;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.Pools;
import io.hivesync.verify.Verifier;
import java.time.Duration;
import java.util.List;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.processor.util.StandardValidators;

/** The properties of {@link VerifyHiveTables}. */
public final class VerifyProperties {
    private static final String REPAIR = "Repair";
    private static final String JSON = "JSON";

    static final PropertyDescriptor POOL = Descriptors.property(PutHiveChanges.POOL.getName())
            .description(
                    "Connections to HiveServer2, as a user that may read the mirrors and the housekeeping database.")
            .required(true)
            .identifiesControllerService(DBCPService.class)
            .build();
    static final PropertyDescriptor COORDINATOR = Descriptors.property("Coordinator")
            .description(
                    "The flow's coordinator. The tables, their rules and the source's account are those of each running CaptureMySQLChanges that has it.")
            .required(true)
            .identifiesControllerService(Coordinator.class)
            .build();
    static final PropertyDescriptor TABLES = Descriptors.property("Tables")
            .description(
                    "A regular expression that the whole of the source's database.table must match. Empty takes all.")
            .addValidator(Descriptors.parsedBy(Descriptors::pattern))
            .build();
    static final PropertyDescriptor BUDGET = Descriptors.property("Row Budget")
            .description(
                    "The most rows of the source that one run compares. The next run goes on from there. Each table counts for at least 50,000.")
            .required(true)
            .defaultValue("10000000")
            .addValidator(StandardValidators.POSITIVE_LONG_VALIDATOR)
            .build();
    static final PropertyDescriptor ON_DIFFERENCE = Descriptors.property("On Difference")
            .description(
                    "Repair has the rows read again, or the table copied again where that cannot help. Both report what they found.")
            .required(true)
            .allowableValues(REPAIR, "Report")
            .defaultValue(REPAIR)
            .build();
    static final PropertyDescriptor FORMAT = Descriptors.property("Report Format")
            .description("JSON for programs, or a table for people.")
            .required(true)
            .allowableValues(JSON, "Table")
            .defaultValue(JSON)
            .build();
    static final PropertyDescriptor PATIENCE = Descriptors.period(
                    "Max Wait Time", "5 min", Duration.ofSeconds(1), Duration.ofDays(1))
            .description(
                    "How long to wait for the flow to catch up where checksums differ. Keep it above the sink's Minimum Merge Interval.")
            .build();

    public static final List<PropertyDescriptor> ALL =
            List.of(POOL, COORDINATOR, TABLES, BUDGET, ON_DIFFERENCE, FORMAT, PATIENCE);

    private VerifyProperties() {}

    public static Verifier verifier(PropertyContext context) {
        Coordinator coordinator = context.getProperty(COORDINATOR).asControllerService(Coordinator.class);
        HiveSession hive = Pools.readerOf(context.getProperty(POOL).asControllerService(DBCPService.class));
        return new Verifier(
                new Verifier.Settings(
                        Descriptors.pattern(Descriptors.text(context, TABLES)),
                        Descriptors.number(context, BUDGET).orElseThrow(),
                        Descriptors.duration(context, PATIENCE),
                        Descriptors.text(context, ON_DIFFERENCE).equals(REPAIR)),
                coordinator.captures(),
                hive,
                new MirrorFinder(hive, coordinator.flowName(), coordinator.housekeepingDatabase()));
    }

    public static boolean wantsJson(PropertyContext context) {
        return Descriptors.text(context, FORMAT).equals(JSON);
    }
}
