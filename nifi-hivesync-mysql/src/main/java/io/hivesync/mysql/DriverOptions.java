package io.hivesync.mysql;

import java.util.Properties;

/** Translates the connection settings into the options of MariaDB's driver and of MySQL's. */
final class DriverOptions {

    private DriverOptions() {}

    static Properties mariaDb(SourceSettings settings, Tls.Mode mode) {
        Properties options = common(settings);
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
            putStore(options, "keyStore", "", tls.identity());
            options.put("keyPassword", tls.identity().keyPassword());
        }
        return options;
    }

    static Properties mySql(SourceSettings settings, Tls.Mode mode) {
        Properties options = common(settings);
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

    private static Properties common(SourceSettings settings) {
        Properties options = new Properties();
        options.put("user", settings.user());
        options.put("password", settings.password());
        options.put("allowPublicKeyRetrieval", "true");
        options.put("maxAllowedPacket", Long.toString(settings.largestRow()));
        options.put("connectTimeout", Long.toString(settings.timeout().toMillis()));
        options.put("socketTimeout", Long.toString(settings.timeout().toMillis()));
        return options;
    }

    private static void putStore(Properties options, String prefix, String urlSuffix, Tls.Store store) {
        options.put(prefix + urlSuffix, store.file().toUri().toString());
        options.put(prefix + "Type", store.type());
        options.put(prefix + "Password", store.password());
    }
}
