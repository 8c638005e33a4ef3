package io.hivesync.it.support;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.Statement;

/** Lets a test see, or interfere with, each statement that the product executes on a real connection. */
public final class WatchedConnections {
    private WatchedConnections() {}

    /** Is called before the real statement executes the SQL. What it throws takes the place of that call. */
    public interface Watcher {
        void before(Statement statement, String sql) throws Exception;
    }

    public static Connection watch(Connection real, Watcher watcher) {
        return watch(Connection.class, real, watcher);
    }

    private static <T> T watch(Class<T> type, T real, Watcher watcher) {
        // PutHiveQL looks for Hive's driver through the class loader of the connection that it is lent.
        ClassLoader loader = WatchedConnections.class.getClassLoader();
        return type.cast(Proxy.newProxyInstance(loader, new Class<?>[] {type}, (proxy, method, arguments) -> {
            if (method.getName().equals("execute") && arguments[0] instanceof String sql) {
                watcher.before((Statement) real, sql);
            }
            try {
                Object result = method.invoke(real, arguments);
                return result instanceof Statement statement ? watch(Statement.class, statement, watcher) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }
}
