package io.hivesync.nifi;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.KerberosProperties;
import io.hivesync.nifi.common.SiteProperties;
import io.hivesync.nifi.common.Verification;
import io.hivesync.util.AbandonableCalls;
import io.hivesync.util.Check;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.Collection;
import java.util.List;
import java.util.Map;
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

@Tags({"hivesync", "hive", "acid", "orc", "metastore", "streaming"})
@CapabilityDescription("Lets PutHiveChanges write Hive's ACID files itself, in metastore transactions, with no query."
        + " NiFi's user needs rights on the tables' folders, and HiveServer2's authorization does not apply.")
@SeeAlso(PutHiveChanges.class)
@Restricted(
        restrictions =
                @Restriction(
                        requiredPermission = RequiredPermission.EXECUTE_CODE,
                        explanation = "Runs the code of the jars that Extra Jars names."))
public class HiveDirectWriteService extends AbstractControllerService
        implements DirectWriter, VerifiableControllerService {
    static final PropertyDescriptor URI = Descriptors.anyText("Metastore URI")
            .description(
                    "Such as thrift://metastore.example.com:9083, or a comma list of them. Without it, hive-site.xml must"
                            + " name the metastore.")
            .build();
    private volatile @Nullable Warehouse warehouse;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(
                URI,
                SiteProperties.RESOURCES,
                KerberosProperties.SERVICE,
                SiteProperties.JARS,
                SiteProperties.INDEX_SIZE);
    }

    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        return Descriptors.validate(URI, () -> {
            try (HadoopSite site = SiteProperties.open(context, getLogger())) {
                Metastore.urisOf(site.configuration(), Descriptors.text(context, URI));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    @OnEnabled
    public void open(ConfigurationContext context) {
        warehouse = newWarehouse(context);
    }

    @OnDisabled
    public void close() {
        AbandonableCalls.closeAll(getLogger()::warn, warehouse);
        warehouse = null;
    }

    @Override
    public Warehouse warehouse() {
        return requireNonNull(warehouse, "The HiveDirectWriteService is disabled. Enable it.");
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ConfigurationContext context, ComponentLog log, Map<String, String> variables) {
        try (Warehouse trial = newWarehouse(context)) {
            return Verification.of(KerberosProperties.verify(trial.site().identity(), trial::verify));
        } catch (IOException | IllegalArgumentException e) {
            return Verification.of(List.of(Check.failed("Read the settings", String.valueOf(e.getMessage()))));
        }
    }

    private Warehouse newWarehouse(ConfigurationContext context) {
        return Warehouse.of(
                SiteProperties.open(context, getLogger()),
                Descriptors.text(context, URI),
                Descriptors.bytes(context, SiteProperties.INDEX_SIZE));
    }
}
