package io.hivesync.hive.pool;

import com.google.common.base.Strings;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.kerberos.KerberosException;
import io.hivesync.util.AbandonableCalls;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.common.auth.HiveAuthUtils;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hive.jdbc.HiveConnection;
import org.apache.hive.jdbc.Utils;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;

/** Opens one connection with Hive's driver, and adds the TLS and Kerberos handling that the driver lacks. */
final class DriverConnections {
    private static final String CANONICAL_HOST = "kerberosEnableCanonicalHostnameCheck";
    private static final int HANDSHAKE_MILLIS = 30_000;
    private static final String TRUSTSTORE_TYPE = "JKS";

    private DriverConnections() {}

    /** Limits the wait for a driver call, since the driver ignores JDBC's timeouts. A late result goes to {@code discard}. */
    static <T> T within(Duration limit, AbandonableCalls.Call<T, ?> call, Consumer<T> discard) throws SQLException {
        try {
            return AbandonableCalls.within(limit, call, discard);
        } catch (TimeoutException e) {
            throw new SQLTimeoutException("no answer within " + limit.toMillis() + " ms", "08S01", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("interrupted while waiting for Hive", "08S01", e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SQLException cause ? cause : new SQLException(e.getCause());
        }
    }

    static <T> T within(Duration limit, AbandonableCalls.Call<T, ?> call) throws SQLException {
        return within(limit, call, late -> {});
    }

    static HiveConnection open(HiveUrl server, HiveLogin login) throws Exception {
        List<X509Certificate> authorities =
                login.authorities() == null ? List.of() : login.authorities().get();
        if (authorities.isEmpty()) {
            return openTrusting(server, login);
        }
        KeyStore store = KeyStore.getInstance(TRUSTSTORE_TYPE);
        store.load(null, null);
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry(String.valueOf(store.size()), authority);
        }
        // The driver takes certificates only as a file. The user's own truststore would need its password in the URL,
        // and a password there cannot hold a semicolon.
        Path file = Files.createTempFile("hivesync-trust", ".jks");
        try {
            try (OutputStream out = Files.newOutputStream(file)) {
                store.store(out, new char[0]);
            }
            HiveUrl typed = server.without("trustStorePassword").with("trustStoreType", TRUSTSTORE_TYPE);
            return openTrusting(typed.withDefault("sslTrustStore", file.toString()), login);
        } finally {
            Files.deleteIfExists(file);
        }
    }

    /** Returns the server's principal, with its host in place of _HOST. */
    static String principalOf(HiveUrl server) throws IOException {
        boolean canonical = Boolean.parseBoolean(server.parameters().getOrDefault(CANONICAL_HOST, "true"));
        return SecurityUtil.getServerPrincipal(
                server.value("principal"), canonical ? Utils.getCanonicalHostName(server.host()) : server.host());
    }

    private static HiveConnection openTrusting(HiveUrl server, HiveLogin login) throws Exception {
        if (server.usesTls()
                && !server.usesHttp()
                && InetAddress.getByName(server.host()).isLoopbackAddress()) {
            checkHost(server);
        }
        if (!login.usesKerberos()) {
            return new HiveConnection(server.forDriver(), login.credentials());
        }
        // The driver would also check the certificate against the name that DNS gives, and not the one in the URL.
        HiveUrl exact = server.with("principal", principalOf(server)).with(CANONICAL_HOST, "false");
        HiveConnection connection = login.identity().run(() -> new HiveConnection(exact.forDriver(), new Properties()));
        if (server.usesHttp()) {
            signEachRequest(connection, login.identity());
        }
        return connection;
    }

    // The driver skips this check on loopback, where a tunnel may lead anywhere.
    private static void checkHost(HiveUrl server) throws IOException, TTransportException {
        String store = server.value("sslTrustStore");
        String password = Strings.emptyToNull(server.value("trustStorePassword"));
        String type = server.value("trustStoreType");
        try (TTransport transport = store.isEmpty()
                ? HiveAuthUtils.getSSLSocket(server.host(), server.port(), HANDSHAKE_MILLIS)
                : HiveAuthUtils.getSSLSocket(
                        server.host(), server.port(), HANDSHAKE_MILLIS, store, password, type, "")) {
            SSLSocket socket = (SSLSocket) ((TSocket) transport).getSocket();
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setEndpointIdentificationAlgorithm("HTTPS");
            socket.setSSLParameters(parameters);
            socket.startHandshake();
        }
    }

    // Over HTTP the driver authenticates again whenever its cookie expires, as whichever user the calling thread has.
    private static void signEachRequest(HiveConnection connection, Identity identity)
            throws ReflectiveOperationException {
        intercept(connection, client -> (proxy, method, arguments) -> {
            try {
                return identity.run(() -> method.invoke(client, arguments));
            } catch (InvocationTargetException e) {
                throw e.getTargetException();
            } catch (KerberosException e) {
                throw new TTransportException(e.getMessage());
            }
        });
    }

    /** Routes each later Thrift call of the bundled driver through a handler, which is given the client that served them until now. */
    static void intercept(HiveConnection connection, Function<Object, InvocationHandler> handler)
            throws ReflectiveOperationException {
        InvocationHandler interceptor = handler.apply(FieldUtils.readField(connection, "client", true));
        Class<?>[] api = {TCLIService.Iface.class};
        Object proxy = Proxy.newProxyInstance(DriverConnections.class.getClassLoader(), api, interceptor);
        FieldUtils.writeField(connection, "client", proxy, true);
    }
}
