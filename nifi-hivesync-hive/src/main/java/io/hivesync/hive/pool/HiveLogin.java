package io.hivesync.hive.pool;

import io.hivesync.hadoop.kerberos.Identity;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Properties;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Says how a pool authenticates to HiveServer2, and which certificates it trusts. An empty user or password means none.
 *
 * @param authorities the trusted certificates, or null to leave TLS to the URL. An empty list means Java's own authorities.
 */
public record HiveLogin(
        String user,
        String password,
        Identity identity,
        @Nullable Supplier<List<X509Certificate>> authorities) {

    boolean usesKerberos() {
        return identity != Identity.LOCAL;
    }

    Properties credentials() {
        Properties credentials = new Properties();
        if (!user.isBlank()) {
            credentials.setProperty("user", user.strip());
        }
        if (!password.isEmpty()) {
            credentials.setProperty("password", password);
        }
        return credentials;
    }

    /** Turns TLS on where anything asks for it, so that nothing which a server publishes can turn it off. */
    HiveUrl withTls(HiveUrl url) {
        String ssl = url.parameters().getOrDefault("ssl", "true");
        if (!ssl.matches("(?i)true|false")) {
            throw new IllegalArgumentException("ssl in the URL is neither true nor false. Write ssl=true for TLS.");
        }
        boolean namesTruststore = url.parameters().containsKey("sslTrustStore");
        if (authorities != null && (namesTruststore || ssl.equalsIgnoreCase("false"))) {
            throw new IllegalArgumentException("The URL has ssl=false or sslTrustStore, and \"SSL Context Service\" is"
                    + " set as well. Remove one of the two.");
        }
        return authorities != null || namesTruststore ? url.withDefault("ssl", "true") : url;
    }

    /**
     * Fits one server's URL to this login, or throws an {@link IllegalArgumentException} that gives the remedy.
     *
     * @param typed the URL before discovery has added to it
     */
    HiveUrl fit(HiveUrl server, HiveUrl typed) {
        String principal = server.parameters().get("principal");
        if (usesKerberos()) {
            if (principal == null || !server.value("auth").matches("(?i)|kerberos")) {
                throw new IllegalArgumentException(
                        "\"Kerberos User Service\" is set, and the URL does not ask for"
                                + " Kerberos. Add HiveServer2's principal, as in ;principal=hive/_HOST@EXAMPLE.COM, and remove any auth.");
            }
            if (!principal.matches("[^/@]+/[^/@]+@[^/@]+")) {
                throw new IllegalArgumentException("principal in the URL is not of the form service/host@REALM. It is"
                        + " HiveServer2's principal, such as hive/_HOST@EXAMPLE.COM, and not NiFi's.");
            }
            // With fromSubject, the driver calls a method that fails since Java 23.
            return server.without("kerberosAuthType");
        }
        boolean hasPassword = !password.isEmpty() || !server.value("password").isEmpty();
        if (principal != null && !hasPassword) {
            throw new IllegalArgumentException("HiveServer2 has a Kerberos principal, and the pool has no login. Set"
                    + " \"Kerberos User Service\", or \"Database User\" and \"Password\".");
        }
        if (hasPassword && !server.usesTls() && !typed.parameters().containsKey("ssl")) {
            throw new IllegalArgumentException(
                    "The password would travel to HiveServer2 as clear text. Add ;ssl=true to"
                            + " the URL, or clear the password if Hive checks none, or add ;ssl=false to send it all the same.");
        }
        return server.without("principal");
    }

    @Override
    public String toString() {
        return user;
    }
}
