package io.hivesync.hive.pool;

import io.hivesync.hadoop.kerberos.KerberosException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URL;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.Locale;
import java.util.regex.Pattern;
import javax.net.ssl.SSLException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.ietf.jgss.GSSException;

/** Turns a failed attempt to connect into a cause and a remedy. */
final class ConnectFailure {
    // HiveUrl encodes spaces, so a URL ends at the first one.
    private static final Pattern URL = Pattern.compile("(jdbc:)?hive2://\\S*");

    private ConnectFailure() {}

    static String ofServer(HiveUrl server, HiveLogin login, SQLException failure) {
        return "Cannot connect to HiveServer2 at " + server + ": " + cause(failure) + ". "
                + remedy(server, login, failure);
    }

    static String ofDiscovery(HiveUrl url, SQLException failure) {
        return "Cannot find a HiveServer2 through ZooKeeper at " + url + ": " + cause(failure)
                + ". Check that ZooKeeper and HiveServer2 are running, and that zooKeeperNamespace in the URL equals"
                + " hive.server2.zookeeper.namespace on the server.";
    }

    private static String cause(SQLException failure) {
        Throwable root = failure instanceof SQLTimeoutException ? failure : ExceptionUtils.getRootCause(failure);
        String text = root instanceof SQLException ? root.getMessage() : ExceptionUtils.getMessage(root);
        return URL.matcher(String.valueOf(text)).replaceAll("(the URL)").strip();
    }

    private static String remedy(HiveUrl server, HiveLogin login, SQLException failure) {
        String cause = cause(failure).toLowerCase(Locale.ROOT);
        boolean refused = cause.contains("gss initiate")
                || causedBy(failure, KerberosException.class)
                || cause.contains("code: 401")
                || causedBy(failure, GSSException.class);
        if (login.usesKerberos() && refused) {
            return refusal(server, login);
        }
        if (causedBy(failure, UnknownHostException.class)) {
            return "Correct the host name in the URL.";
        }
        if (causedBy(failure, ConnectException.class)) {
            return "Start HiveServer2, or correct the host and port in the URL.";
        }
        if (cause.matches("(?s).*(subject alternative|no name matching).*")) {
            return "The server's certificate is for another host. Name the server in the URL as its certificate does.";
        }
        if (causedBy(failure, CertificateException.class)) {
            return "The server's certificate is not trusted, or is out of date. Add its authority to the truststore of"
                    + " \"SSL Context Service\".";
        }
        if (causedBy(failure, FileNotFoundException.class)
                || cause.matches("(?s).*(keystore|truststore|could not load file|password verification|decrypt).*")) {
            return "Correct the truststore's path, type and password.";
        }
        if (causedBy(failure, SSLException.class)) {
            return "Check that the server uses TLS on this port.";
        }
        if (cause.contains("unsupported mechanism type gssapi")) {
            return "This server has no Kerberos. Clear \"Kerberos User Service\", and remove principal from the URL.";
        }
        if (cause.contains("unsupported mechanism type plain")) {
            return "The server asks for Kerberos. Set \"Kerberos User Service\", and add its principal to the URL.";
        }
        if (cause.contains("validating the login")
                || cause.contains("plain auth failed")
                || cause.contains("code: 401")) {
            return "Correct \"Database User\" and \"Password\", or log in with Kerberos if the server asks for that.";
        }
        if (cause.contains("code: 404")) {
            return "Set httpPath in the URL to the server's hive.server2.thrift.http.path.";
        }
        if (cause.contains("cannot modify")) {
            return "Remove that setting from the URL and the configuration files, or have Hive's administrator allow it.";
        }
        if (cause.contains("database") && cause.contains("does not exist")) {
            return "Name an existing database in the URL, such as default.";
        }
        return "Check that HiveServer2 is healthy, and that the port, transportMode, ssl and auth in the URL match it.";
    }

    private static String refusal(HiveUrl server, HiveLogin login) {
        try {
            return login.identity().explainRefusalBy(DriverConnections.principalOf(server));
        } catch (IOException e) {
            return "Correct principal in the URL.";
        }
    }

    private static boolean causedBy(SQLException failure, Class<? extends Throwable> type) {
        return ExceptionUtils.indexOfType(failure, type) >= 0;
    }
}
