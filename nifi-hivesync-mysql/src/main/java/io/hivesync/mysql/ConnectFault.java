package io.hivesync.mysql;

import com.google.common.base.Throwables;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;

/** Explains a driver's failure to connect, with the remedy. */
final class ConnectFault {
    private static final Pattern NO_TLS = Pattern.compile("ssl not enabled in the server|not provided by server");
    private static final Pattern WRONG_HOST =
            Pattern.compile("hostname verification failed|Server identity verification failed");
    private static final Pattern UNKNOWN_ISSUER =
            Pattern.compile("Self signed certificates|certificates are not explicitly passed");
    private static final Pattern CLEAR_TEXT = Pattern.compile("mysql_clear_password|'dialog'");

    private ConnectFault() {}

    static boolean isWithoutTls(SQLException fault) {
        return says(fault, NO_TLS);
    }

    /** A failure that a retry cannot mend gets the SQL state of a refused login. */
    static SQLException explain(SQLException fault, Node node, SourceSettings settings) {
        String opening = "Cannot connect to " + node + " as " + settings.user() + ": ";
        return refusal(fault, node)
                .map(refusal -> new SQLException(opening + refusal, Sql.LOGIN_REFUSED))
                .orElseGet(() -> new SQLException(
                        opening + Sql.message(fault) + ". Check MySQL Nodes, Username, Password and SSL Mode.",
                        fault.getSQLState()));
    }

    static Optional<String> refusal(SQLException fault, Node node) {
        if (isWithoutTls(fault)) {
            return Optional.of("it offers no TLS, which SSL Mode or a truststore demands. Give the server ssl_cert"
                    + " and ssl_key, or set SSL Mode to DISABLED.");
        }
        if (says(fault, WRONG_HOST)) {
            return Optional.of("its certificate is not for the host " + node.host() + ". Write the certificate's"
                    + " name in MySQL Nodes, or set SSL Mode to VERIFY_CA to check only its issuer.");
        }
        if (says(fault, UNKNOWN_ISSUER)
                || Throwables.getCausalChain(fault).stream().anyMatch(CertificateException.class::isInstance)) {
            return Optional.of(
                    "its certificate is not trusted. Put its issuer in the truststore of an SSL Context Service, or renew it if it has expired.");
        }
        if (says(fault, CLEAR_TEXT)) {
            return Optional.of("it asks for the password in clear text, which is never sent. Use an account with"
                    + " caching_sha2_password, mysql_native_password or ed25519.");
        }
        return Optional.empty();
    }

    private static boolean says(SQLException fault, Pattern words) {
        return Throwables.getCausalChain(fault).stream()
                .anyMatch(cause ->
                        words.matcher(String.valueOf(cause.getMessage())).find());
    }
}
