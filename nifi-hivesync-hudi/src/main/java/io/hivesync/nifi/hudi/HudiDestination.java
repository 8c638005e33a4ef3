package io.hivesync.nifi.hudi;

import static java.util.Objects.requireNonNull;

import io.hivesync.format.AvroCodec;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.hudi.table.HudiFormat;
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
import java.net.URI;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;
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
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.logging.ComponentLog;
import org.jspecify.annotations.Nullable;

@Tags({"hivesync", "hudi", "lake", "parquet", "metastore"})
@CapabilityDescription(
        "Has a flow keep its mirrors and change logs as Apache Hudi tables, which it registers in a Hive metastore."
                + " It writes, cleans and verifies them inside NiFi, with no query engine.")
@SeeAlso(PutHiveChanges.class)
@Restricted(
        restrictions =
                @Restriction(
                        requiredPermission = RequiredPermission.EXECUTE_CODE,
                        explanation = "Runs the code of the jars that Extra Jars names."))
public class HudiDestination extends AbstractControllerService
        implements DestinationService, VerifiableControllerService {
    private static final String MERGE_ON_READ = "Merge on Read";
    private static final Duration PLANNING = Duration.ofSeconds(3);

    static final PropertyDescriptor URI = Descriptors.anyText("Metastore URI")
            .description(
                    "The Hive metastore, such as thrift://metastore.example.com:9083. Without it, hive-site.xml must name one.")
            .build();
    static final PropertyDescriptor WAREHOUSE = Descriptors.anyText("Warehouse Location")
            .description(
                    "The folder below which new tables are made, such as hdfs://nameservice/lake. Without it, each table lies in the"
                            + " folder of its database.")
            .build();
    static final PropertyDescriptor TYPE = Descriptors.choice("Table Type", "Copy on Write", MERGE_ON_READ)
            .description(
                    "The type of new mirrors. Merge on Read commits updates faster, and Spark reads it right. Trino then gives"
                            + " old rows with no error.")
            .build();
    static final PropertyDescriptor FILE_RETENTION = Descriptors.period(
                    "File Retention", "15 min", Duration.ZERO, Duration.ofDays(2))
            .description(
                    "How long a file stays after a commit has replaced it. Keep it above the time of your longest query.")
            .build();

    private volatile HudiFormat.@Nullable Settings settings;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(
                URI,
                WAREHOUSE,
                SiteProperties.RESOURCES,
                KerberosProperties.SERVICE,
                SiteProperties.JARS,
                TYPE,
                FILE_RETENTION,
                SiteProperties.INDEX_SIZE);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Descriptors.validate(URI, () -> Uncheck.run(siteOf(context)::close));
    }

    private HudiSite siteOf(PropertyContext context) {
        return new HudiSite(
                SiteProperties.open(context, getLogger()),
                Descriptors.text(context, URI),
                Descriptors.text(context, WAREHOUSE));
    }

    private HudiFormat.Settings settingsOf(PropertyContext context) {
        return new HudiFormat.Settings(
                siteOf(context),
                new FileCache(Descriptors.bytes(context, SiteProperties.INDEX_SIZE)),
                Descriptors.text(context, TYPE).equals(MERGE_ON_READ),
                Descriptors.duration(context, FILE_RETENTION),
                PLANNING);
    }

    @OnEnabled
    public void enable(ConfigurationContext context) {
        settings = settingsOf(context);
    }

    @OnDisabled
    public void disable() {
        HudiFormat.Settings open = settings;
        settings = null;
        AbandonableCalls.closeAll(getLogger()::warn, open == null ? null : open.site());
    }

    @Override
    public FlowTables open(String flow, String housekeeping) {
        HudiFormat.Settings open = requireNonNull(settings, "The HudiDestination is disabled. Enable it.");
        LakeTables tables = new LakeTables(
                new HudiFormat(open, housekeeping, Clock.SYSTEM), flow, housekeeping, new AvroCodec(), Clock.SYSTEM);
        return new FlowTables(
                tables, tables.madeTables(), open.site().metastore().address());
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ConfigurationContext context, ComponentLog log, Map<String, String> variables) {
        try {
            HudiFormat.Settings trial = settingsOf(context);
            try (HudiSite site = trial.site()) {
                return Verification.of(KerberosProperties.verify(
                        site.identity(),
                        () -> List.of(new HudiFormat(trial, "", Clock.SYSTEM)
                                .verify(site.metastore().address()))));
            }
        } catch (IOException | IllegalArgumentException e) {
            return Verification.of(List.of(Check.failed("Read the settings", String.valueOf(e.getMessage()))));
        }
    }
}
