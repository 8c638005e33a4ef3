package io.hivesync.hive.pool;

import static java.util.Objects.requireNonNull;

import io.hivesync.util.Daemons;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.time.Duration;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hive.jdbc.HiveConnection;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection at the first call that gets no answer in time. The driver's socket timeout does not cover the sending of a
 * large statement. After such a timeout, each further call waits as long again or takes a late answer for its own.
 */
final class SilenceLimit implements InvocationHandler {
    private final Object client;
    private final TTransport transport;
    private final Duration limit;
    private volatile boolean ended;

    private SilenceLimit(Object client, TTransport transport, Duration limit) {
        this.client = client;
        this.transport = transport;
        this.limit = limit;
    }

    /** Applies the limit to a connection, unless it is zero. */
    static HiveConnection on(HiveConnection connection, Duration limit) throws ReflectiveOperationException {
        if (!limit.isZero()) {
            TTransport transport = (TTransport) FieldUtils.readField(connection, "transport", true);
            DriverConnections.intercept(connection, client -> new SilenceLimit(client, transport, limit));
        }
        return connection;
    }

    @Override
    public Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (!ended) {
            try {
                return DriverConnections.within(limit, () -> method.invoke(client, arguments));
            } catch (SQLException e) {
                if (e.getCause() instanceof InvocationTargetException call
                        && ExceptionUtils.indexOfType(call, SocketTimeoutException.class) < 0) {
                    throw requireNonNull(call.getCause());
                }
                ended = true;
                // With TLS, closing can block behind the write that hangs.
                Daemons.start("closing", transport::close);
            }
        }
        throw new TTransportException("The connection was given up, since HiveServer2 was silent for "
                + limit.toSeconds()
                + " s. If a statement takes that long to compile, raise socketTimeout in the URL.");
    }
}
