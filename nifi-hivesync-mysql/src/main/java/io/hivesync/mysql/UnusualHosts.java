package io.hivesync.mysql;

import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Properties;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSession;
import org.mariadb.jdbc.plugin.tls.main.DefaultTlsSocketPlugin;

/**
 * Makes TLS work for a host such as {@code shop_db_1}. The built-in driver always sends the host as TLS's server name,
 * and Java refuses an underscore there. So the driver is given the IP address, and this plugin checks the certificate
 * against the name.
 */
public final class UnusualHosts extends DefaultTlsSocketPlugin {
    private static final String TYPE = "HIVESYNC";

    // The driver tells a plugin nothing of the connection that it verifies, but does so on the caller's thread.
    private static final ThreadLocal<String> HOST = new ThreadLocal<>();

    static boolean includes(Node node) {
        try {
            var unused = new SNIHostName(node.host().replaceFirst("\\.$", ""));
            return false;
        } catch (IllegalArgumentException e) {
            return !node.host().startsWith("[");
        }
    }

    static Connection connect(Driver driver, Node node, Properties options) throws SQLException {
        options.put("tlsSocketType", TYPE);
        HOST.set(node.host());
        try {
            InetAddress address = InetAddress.getByName(node.host());
            String host =
                    address instanceof Inet6Address ? "[" + address.getHostAddress() + "]" : address.getHostAddress();
            return driver.connect("jdbc:mariadb://" + new Node(host, node.port()) + "/", options);
        } catch (UnknownHostException e) {
            throw new SQLException("the host " + node.host() + " is unknown", "08001", e);
        } finally {
            HOST.remove();
        }
    }

    @Override
    public String type() {
        return TYPE;
    }

    @Override
    public void verify(String address, SSLSession session, long serverThreadId) throws SSLException {
        super.verify(HOST.get(), session, serverThreadId);
    }
}
