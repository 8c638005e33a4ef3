package io.hivesync.nifi.lake;

import static java.util.Objects.requireNonNull;

import io.hivesync.format.AvroCodec;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.table.IcebergFormat;
import io.hivesync.iceberg.upkeep.DayTags;
import io.hivesync.iceberg.upkeep.IcebergUpkeep;
import io.hivesync.lake.LakeTables;
import io.hivesync.lake.table.FileCache;
import io.hivesync.nifi.PutHiveChanges;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.DestinationService;
import io.hivesync.nifi.common.KerberosProperties;
import io.hivesync.nifi.common.SiteProperties;
import io.hivesync.nifi.common.Verification;
import io.hivesync.util.AbandonableCalls;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.nifi.annotation.behavior.DynamicProperty;
import org.apache.nifi.annotation.behavior.Restricted;
import org.apache.nifi.annotation.behavior.Restriction;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.SeeAlso;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnDisabled;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.RequiredPermission;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.logging.ComponentLog;
import org.jspecify.annotations.Nullable;

@Tags({"hivesync", "iceberg", "lake", "parquet", "metastore", "rest", "s3"})
@CapabilityDescription(
        "Has a flow keep its mirrors and change logs as Apache Iceberg tables, in a Hive metastore or a REST catalog."
                + " It writes, compacts and verifies them inside NiFi, with no query engine.")
@DynamicProperty(
        name = "A property of Iceberg's REST catalog or S3 client",
        value = "Its value",
        description = "Is passed on as it is, such as warehouse, scope or s3.sse.type.")
@SeeAlso(PutHiveChanges.class)
@Restricted(
        restrictions =
                @Restriction(
                        requiredPermission = RequiredPermission.EXECUTE_CODE,
                        explanation = "Runs the code of the jars that Extra Jars names."))
public class IcebergDestination extends AbstractControllerService
        implements DestinationService, VerifiableControllerService {
    static final PropertyDescriptor FORMAT = Descriptors.choice("Format Version", "2", "3")
            .description(
                    "The Iceberg format of new tables. 2 has position deletes. 3 has deletion vectors, which fewer engines read.")
            .build();
    static final PropertyDescriptor DAY_ZONE = Descriptors.zone("Day Zone")
            .description(
                    "The zone in which a day ends, such as Europe/Berlin. Each mirror gets a tag for its state at that time.")
            .build();
    static final PropertyDescriptor TAG_RETENTION = Descriptors.period(
                    "Day Tag Retention", "7 days", Duration.ZERO, Duration.ofDays(3660))
            .description("How long the tag of a day, and so its rows, are kept. With 0 sec no tags are made.")
            .build();
    static final PropertyDescriptor SNAPSHOT_RETENTION = Descriptors.period(
                    "Snapshot Retention", "3 min", Duration.ofMinutes(1), Duration.ofDays(30))
            .description("How long a snapshot with no tag is listed. Each one makes every commit slower.")
            .build();
    static final PropertyDescriptor FILE_RETENTION = Descriptors.period(
                    "File Retention", "1 hour", Duration.ZERO, Duration.ofDays(2))
            .description(
                    "How long the files of an expired snapshot stay. Keep it above the time of your longest query.")
            .build();
    static final PropertyDescriptor SKIPPED = Descriptors.property("Upkeep Skip Pattern")
            .description(
                    "A regular expression for the whole of database.table. HiveSync neither compacts those tables nor expires their snapshots,"
                            + " so another engine must.")
            .addValidator(Descriptors.parsedBy(Descriptors::pattern))
            .build();
    private volatile IcebergFormat.@Nullable Settings settings;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return Stream.concat(
                        LakeProperties.ALL.stream(),
                        Stream.of(
                                FORMAT,
                                DAY_ZONE,
                                TAG_RETENTION,
                                SNAPSHOT_RETENTION,
                                FILE_RETENTION,
                                SKIPPED,
                                SiteProperties.INDEX_SIZE))
                .toList();
    }

    @Override
    protected PropertyDescriptor getSupportedDynamicPropertyDescriptor(String name) {
        return Descriptors.anyText(name).dynamic(true).build();
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Descriptors.validate(
                LakeProperties.URI,
                () -> Uncheck.run(LakeProperties.open(context, context.getProperties(), getLogger())::close));
    }

    @OnEnabled
    public void enable(ConfigurationContext context) {
        settings = settingsOf(context);
    }

    private IcebergFormat.Settings settingsOf(ConfigurationContext context) {
        String skipped = Descriptors.text(context, SKIPPED);
        return new IcebergFormat.Settings(
                LakeProperties.open(context, context.getProperties(), getLogger()),
                new FileCache(Descriptors.bytes(context, SiteProperties.INDEX_SIZE)),
                Integer.parseInt(Descriptors.text(context, FORMAT)),
                new DayTags(Descriptors.zone(context, DAY_ZONE), Descriptors.duration(context, TAG_RETENTION)),
                new IcebergUpkeep.Settings(
                        Descriptors.duration(context, SNAPSHOT_RETENTION),
                        Descriptors.duration(context, FILE_RETENTION),
                        skipped.isBlank()
                                ? table -> false
                                : Descriptors.pattern(skipped).asMatchPredicate()));
    }

    @OnDisabled
    public void disable() {
        IcebergFormat.Settings open = settings;
        settings = null;
        AbandonableCalls.closeAll(getLogger()::warn, open == null ? null : open.lake());
    }

    @Override
    public FlowTables open(String flow, String housekeeping) {
        IcebergFormat.Settings open = requireNonNull(settings, "The IcebergDestination is disabled. Enable it.");
        LakeTables tables = new LakeTables(
                new IcebergFormat(open, Clock.SYSTEM), flow, housekeeping, new AvroCodec(), Clock.SYSTEM);
        return new FlowTables(tables, tables.madeTables(), open.lake().address());
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ConfigurationContext context, ComponentLog log, Map<String, String> variables) {
        try {
            IcebergFormat.Settings trial = settingsOf(context);
            try (Lake lake = trial.lake()) {
                return Verification.of(KerberosProperties.verify(
                        lake.identity(), () -> List.of(new IcebergFormat(trial, Clock.SYSTEM).verify(lake.address()))));
            }
        } catch (IOException | IllegalArgumentException e) {
            return Verification.of(List.of(Check.failed("Read the settings", String.valueOf(e.getMessage()))));
        }
    }
}
