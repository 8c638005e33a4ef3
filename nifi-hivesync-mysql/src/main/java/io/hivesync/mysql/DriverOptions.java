package io.hivesync.mysql;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Translates the connection settings into the options of MariaDB's driver and of MySQL's. */
final class DriverOptions implements AutoCloseable {
    private final SourceSettings settings;
    private final Tls.Mode mode;
    private final List<Path> temporary = new ArrayList<>();

    /** The options hold until it is closed. */
    DriverOptions(SourceSettings settings, Tls.Mode mode) {
        this.settings = settings;
        this.mode = mode;
    }

    Properties mariaDb() throws SQLException {
        Properties options = common();
        Tls tls = settings.tls();
        options.put(
                "sslMode",
                switch (mode) {
                    case DISABLED -> "disable";
                    case PREFERRED, REQUIRED -> "trust";
                    case VERIFY_CA -> "verify-ca";
                    case VERIFY_IDENTITY -> "verify-full";
                });
        // None of these sends the password in the clear.
        options.put("restrictedAuth", "mysql_native_password,caching_sha2_password,client_ed25519,parsec");
        options.put("allowLocalInfile", "false");
        options.put("permitRedirect", "false");
        if (tls.trust() != null) {
            putStore(options, "trustStore", "", tls.trust());
        }
        if (tls.identity() != null) {
            options.put(
                    "keyPassword",
                    putStore(options, "keyStore", "", tls.identity()).keyPassword());
        }
        return options;
    }

    Properties mySql() throws SQLException {
        Properties options = common();
        Tls tls = settings.tls();
        options.put("sslMode", (mode == Tls.Mode.PREFERRED ? Tls.Mode.REQUIRED : mode).name());
        options.put("disabledAuthenticationPlugins", "mysql_clear_password");
        options.put("allowLoadLocalInfile", "false");
        options.put("characterEncoding", "UTF-8");
        // Without this, the driver would replace the session's net_write_timeout.
        options.put("netTimeoutForStreamingResults", "0");
        if (tls.trust() != null) {
            putStore(options, "trustCertificateKeyStore", "Url", tls.trust());
        }
        if (tls.identity() != null) {
            putStore(options, "clientCertificateKeyStore", "Url", tls.identity());
        }
        return options;
    }

    private Properties common() {
        Properties options = new Properties();
        options.put("user", settings.user());
        options.put("password", settings.password());
        options.put("allowPublicKeyRetrieval", "true");
        options.put("maxAllowedPacket", Long.toString(settings.largestRow()));
        options.put("connectTimeout", Long.toString(settings.timeout().toMillis()));
        options.put("socketTimeout", Long.toString(settings.timeout().toMillis()));
        return options;
    }

    private Tls.Store putStore(Properties options, String prefix, String urlSuffix, Tls.Keys keys) throws SQLException {
        try {
            Tls.Store store = keys.stored(temporary);
            options.put(prefix + urlSuffix, store.file().toUri().toString());
            options.put(prefix + "Type", store.type());
            options.put(prefix + "Password", store.password());
            return store;
        } catch (IOException | GeneralSecurityException e) {
            throw new SQLException("Cannot write the keys of the SSL Context Service to a temporary file: " + e, e);
        }
    }

    @Override
    public void close() {
        temporary.forEach(file -> file.toFile().delete());
    }
}
