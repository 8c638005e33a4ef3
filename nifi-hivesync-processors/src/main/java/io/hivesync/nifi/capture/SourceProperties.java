package io.hivesync.nifi.capture;

import io.hivesync.mysql.Node;
import io.hivesync.mysql.OwnDriver;
import io.hivesync.mysql.SourceSettings;
import io.hivesync.mysql.Tls;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.SslServices;
import java.nio.file.Path;
import java.security.KeyStore;
import java.sql.Driver;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.util.StandardValidators;
import org.apache.nifi.ssl.SSLContextService;
import org.jspecify.annotations.Nullable;

/** The properties that say how to reach the source. */
public final class SourceProperties {
    private static final long LARGEST_SERVER_ID = 0xffff_ffffL;

    static final PropertyDescriptor NODES = Descriptors.property("MySQL Nodes")
            .description(
                    "The MySQL or MariaDB server, as host or host:port. With GTIDs on, list the primary and its replicas, with commas: capture follows the one that is promoted.")
            .required(true)
            .addValidator(Descriptors.parsedBy(Node::parseList))
            .build();
    static final PropertyDescriptor USERNAME = Descriptors.property("Username")
            .description("An account with SELECT, LOCK TABLES, REPLICATION SLAVE and REPLICATION CLIENT.")
            .required(true)
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();
    static final PropertyDescriptor PASSWORD = Descriptors.anyText("Password")
            .description("The account's password.")
            .sensitive(true)
            .build();
    static final PropertyDescriptor SSL_MODE = Descriptors.choice("SSL Mode", Tls.Mode.PREFERRED)
            .description(
                    "PREFERRED encrypts where the server offers it, and REQUIRED always. With a truststore in the SSL"
                            + " Context Service, both act as VERIFY_IDENTITY, which checks the certificate and its host name."
                            + " VERIFY_CA leaves out the host name.")
            .build();
    static final PropertyDescriptor SSL_CONTEXT = SslServices.property()
            .description(
                    "The truststore for the server's certificate, and a keystore if the account needs one of its own.")
            .build();
    static final PropertyDescriptor SERVER_ID = Descriptors.property("Server ID")
            .description("The replica id to read the binlog with. Empty picks a random one, which suits most sites.")
            .addValidator(StandardValidators.createLongValidator(1, LARGEST_SERVER_ID, true))
            .build();
    static final PropertyDescriptor MAX_WAIT = Descriptors.period(
                    "Max Wait Time", "30 seconds", Duration.ofSeconds(1), Duration.ofDays(1))
            .description(
                    "How long to wait for a connection, or for a sign of life from the binlog, before connecting again.")
            .build();
    static final PropertyDescriptor ROW_SIZE = Descriptors.withDefault(
                    "Max Row Size", (SourceSettings.USUAL_LARGEST_ROW >> 20) + " MB")
            .description(
                    "The largest row that is read. A table with a larger one stops with an error, and goes on once this is raised. NiFi needs twelve times this much heap.")
            .addValidator(StandardValidators.createDataSizeBoundsValidator(1L << 20, 1L << 30))
            .build();
    public static final PropertyDescriptor DRIVER_LOCATIONS = Descriptors.anyText("MySQL Driver Locations")
            .description("Not needed: a driver is built in. A comma list of jars or folders with MySQL's or MariaDB's"
                    + " Connector/J has queries go through that one.")
            .build();
    static final PropertyDescriptor DRIVER_CLASS = Descriptors.anyText("MySQL Driver Class Name")
            .description("The driver's class in MySQL Driver Locations. Empty takes the one that the jar declares.")
            .build();

    static final List<PropertyDescriptor> ACCOUNT = List.of(NODES, USERNAME, PASSWORD);
    static final List<PropertyDescriptor> CONNECTION =
            List.of(SSL_MODE, SSL_CONTEXT, SERVER_ID, MAX_WAIT, ROW_SIZE, DRIVER_LOCATIONS, DRIVER_CLASS);

    private SourceProperties() {}

    static SourceSettings read(PropertyContext context) {
        return new SourceSettings(
                Node.parseList(Descriptors.text(context, NODES)),
                Descriptors.text(context, USERNAME).strip(),
                Descriptors.text(context, PASSWORD),
                Descriptors.duration(context, MAX_WAIT),
                Descriptors.number(context, SERVER_ID),
                tls(context),
                driver(context),
                Descriptors.bytes(context, ROW_SIZE));
    }

    public static Optional<Driver> driver(PropertyContext context) {
        String locations = Descriptors.text(context, DRIVER_LOCATIONS);
        return locations.isBlank()
                ? Optional.empty()
                : Optional.of(OwnDriver.load(Descriptors.text(context, DRIVER_CLASS), locations));
    }

    private static Tls tls(PropertyContext context) {
        Tls.Mode mode = Tls.Mode.valueOf(Descriptors.text(context, SSL_MODE));
        ControllerService service = context.getProperty(SSL_CONTEXT).asControllerService();
        if (service == null) {
            return new Tls(mode, null, null);
        }
        if (!(service instanceof SSLContextService ssl)) {
            return new Tls(
                    mode,
                    new Tls.Entries(SslServices.authorities(service).stream()
                            .map(KeyStore.TrustedCertificateEntry::new)
                            .toList()),
                    SslServices.identity(service)
                            .map(key -> new Tls.Entries(List.of(key)))
                            .orElse(null));
        }
        Tls.Store trust = ssl.isTrustStoreConfigured()
                ? store(ssl.getTrustStoreFile(), ssl.getTrustStoreType(), ssl.getTrustStorePassword(), null)
                : null;
        Tls.Store identity = ssl.isKeyStoreConfigured()
                ? store(ssl.getKeyStoreFile(), ssl.getKeyStoreType(), ssl.getKeyStorePassword(), ssl.getKeyPassword())
                : null;
        return new Tls(mode, trust, identity);
    }

    private static Tls.Store store(String file, String type, @Nullable String password, @Nullable String keyPassword) {
        String storePassword = Objects.toString(password, "");
        return new Tls.Store(Path.of(file), type, storePassword, Objects.toString(keyPassword, storePassword));
    }
}
