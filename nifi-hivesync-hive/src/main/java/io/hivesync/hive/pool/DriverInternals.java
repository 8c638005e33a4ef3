package io.hivesync.hive.pool;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.function.Function;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hive.jdbc.HiveConnection;
import org.apache.hive.service.rpc.thrift.TCLIService;
import org.apache.thrift.transport.TTransport;

/** Reaches the two fields of the bundled driver through which all of a connection's calls go. */
final class DriverInternals {
    private DriverInternals() {}

    /** Routes each later Thrift call through a handler, which is given the client that served them until now. */
    static void intercept(HiveConnection connection, Function<Object, InvocationHandler> handler)
            throws ReflectiveOperationException {
        FieldUtils.writeField(
                connection,
                "client",
                Proxy.newProxyInstance(
                        DriverInternals.class.getClassLoader(),
                        new Class<?>[] {TCLIService.Iface.class},
                        handler.apply(FieldUtils.readField(connection, "client", true))),
                true);
    }

    static TTransport transport(HiveConnection connection) throws ReflectiveOperationException {
        return (TTransport) FieldUtils.readField(connection, "transport", true);
    }
}
