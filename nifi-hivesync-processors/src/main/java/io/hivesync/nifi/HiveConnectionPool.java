package io.hivesync.nifi;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hive.jdbc.HiveChecks;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.pool.HiveConnector;
import io.hivesync.hive.pool.HiveLogin;
import io.hivesync.hive.pool.HivePool;
import io.hivesync.hive.pool.HiveUrl;
import io.hivesync.hive.pool.SiteFiles;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.KerberosProperties;
import io.hivesync.nifi.common.SslServices;
import io.hivesync.nifi.common.Verification;
import io.hivesync.util.AbandonableCalls;
import io.hivesync.util.Check;
import java.net.URL;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnDisabled;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.components.ValidationContext;
import org.apache.nifi.components.ValidationResult;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.dbcp.DBCPService;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.processor.util.StandardValidators;
import org.jspecify.annotations.Nullable;

@Tags({"hive", "hivesync", "jdbc", "dbcp", "database", "connection", "pool"})
@CapabilityDescription("Pools connections to HiveServer2. The Hive JDBC driver is built in.")
public class HiveConnectionPool extends AbstractControllerService implements DBCPService, VerifiableControllerService {
    static final PropertyDescriptor URL = Descriptors.anyText("Database Connection URL")
            .description(
                    "HiveServer2's JDBC URL, such as jdbc:hive2://hive.example.com:10000/default. ZooKeeper"
                            + " discovery, HTTP transport and session settings (?tez.queue.name=etl) are written as for Beeline.")
            .required(true)
            .build();
    static final PropertyDescriptor RESOURCES = Descriptors.anyText("Hive Configuration Resources")
            .description("A comma list of files such as hive-site.xml. They supply the port, transport, ZooKeeper"
                    + " namespace, YARN queue and some other session settings, where the URL gives none.")
            .build();
    static final PropertyDescriptor USER = Descriptors.anyText("Database User")
            .description("The user to connect as.")
            .build();
    static final PropertyDescriptor PASSWORD = Descriptors.anyText("Password")
            .description("The user's password. It is sent only over TLS, unless the URL has ssl=false.")
            .sensitive(true)
            .build();
    static final PropertyDescriptor SSL_CONTEXT = SslServices.property()
            .description("Turns TLS on. Its truststore must hold the authority of HiveServer2's certificate.")
            .build();

    static final PropertyDescriptor MAX_WAIT = Descriptors.withDefault("Max Wait Time", "1 min")
            .description("How long to wait for a connection when all are in use.")
            .addValidator(StandardValidators.TIME_PERIOD_VALIDATOR)
            .build();
    static final PropertyDescriptor MAX_CONNECTIONS = Descriptors.withDefault("Max Total Connections", "8")
            .description("The most connections open at once, on each NiFi node.")
            .addValidator(StandardValidators.POSITIVE_INTEGER_VALIDATOR)
            .build();
    static final PropertyDescriptor VALIDATION_QUERY = Descriptors.anyText("Validation query")
            .description("A query that must return a row before a connection is lent. Without one, the pool checks"
                    + " the session with a call that compiles no query, which is faster.")
            .build();

    private volatile @Nullable HivePool pool;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(
                URL,
                RESOURCES,
                USER,
                PASSWORD,
                KerberosProperties.SERVICE,
                SSL_CONTEXT,
                MAX_WAIT,
                MAX_CONNECTIONS,
                VALIDATION_QUERY);
    }

    // This is not a validator on the URL, because NiFi would then quote the value and any password in it.
    @Override
    protected Collection<ValidationResult> customValidate(ValidationContext context) {
        List<ValidationResult> ofFiles =
                Descriptors.validate(RESOURCES, () -> SiteFiles.read(Descriptors.text(context, RESOURCES)));
        return ofFiles.isEmpty() ? Descriptors.validate(URL, () -> connector(context, identity(context))) : ofFiles;
    }

    @OnEnabled
    public void open(ConfigurationContext context) {
        pool = newPool(context, identity(context));
    }

    @OnDisabled
    public void close() {
        AbandonableCalls.closeAll(getLogger()::warn, pool);
        pool = null;
    }

    @Override
    public Connection getConnection() {
        HivePool current = pool;
        if (current == null) {
            throw new ProcessException("The HiveConnectionPool is disabled. Enable it.");
        }
        try {
            return current.borrow();
        } catch (SQLException e) {
            throw new ProcessException(e.getMessage(), e);
        }
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ConfigurationContext context, ComponentLog logger, Map<String, String> variables) {
        Identity identity = identity(context);
        return Verification.of(KerberosProperties.verify(identity, () -> tryConnecting(context, identity)));
    }

    private static List<Check> tryConnecting(PropertyContext context, Identity identity) {
        List<Check> checks = new ArrayList<>();
        try (HivePool trial = newPool(context, identity)) {
            checks.add(Check.passed("Connect to Hive", "Connected to " + version(trial) + "."));
            checks.addAll(HiveChecks.verify(new HiveSession(trial::borrow, Descriptors.duration(context, MAX_WAIT))));
        } catch (SQLException | IllegalArgumentException e) {
            checks.add(Check.failed("Connect to Hive", String.valueOf(e.getMessage())));
        }
        return checks;
    }

    private static String version(HivePool pool) throws SQLException {
        try (Connection connection = pool.borrow()) {
            DatabaseMetaData server = connection.getMetaData();
            return server.getDatabaseProductName() + " " + server.getDatabaseProductVersion();
        }
    }

    private Identity identity(PropertyContext context) {
        return KerberosProperties.identity(context, KerberosProperties.SERVICE, getLogger()::warn);
    }

    private static HivePool newPool(PropertyContext context, Identity identity) {
        return new HivePool(
                connector(context, identity),
                context.getProperty(MAX_CONNECTIONS).asInteger(),
                Descriptors.duration(context, MAX_WAIT),
                Descriptors.text(context, VALIDATION_QUERY));
    }

    private static HiveConnector connector(PropertyContext context, Identity identity) {
        SiteFiles files = SiteFiles.read(Descriptors.text(context, RESOURCES));
        PropertyValue ssl = context.getProperty(SSL_CONTEXT);
        return new HiveConnector(
                files.complete(HiveUrl.parse(Descriptors.text(context, URL))),
                new HiveLogin(
                        Descriptors.text(context, USER),
                        Descriptors.text(context, PASSWORD),
                        identity,
                        ssl.isSet() ? () -> SslServices.authorities(ssl.asControllerService()) : null));
    }
}
