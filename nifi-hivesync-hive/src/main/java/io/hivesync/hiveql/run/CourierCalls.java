package io.hivesync.hiveql.run;

import static java.util.Objects.requireNonNull;

import io.hivesync.util.AbandonableCalls;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends the calls of a JDBC object through a courier. One that is left looks like a lost connection, which it may be. */
record CourierCalls(AbandonableCalls courier, Object real) implements InvocationHandler {
    private static final Set<Class<?>> REMOTE =
            Set.of(Statement.class, ResultSet.class, Connection.class, DatabaseMetaData.class);

    /** A view of the connection, whose close does nothing. */
    static Connection keptOpen(AbandonableCalls courier, Connection connection) {
        return (Connection) proxy(courier, Connection.class, connection);
    }

    static <T> T call(AbandonableCalls courier, Callable<T> work, Runnable cancel) throws SQLException {
        try {
            return courier.call(work, cancel);
        } catch (TimeoutException e) {
            throw new SQLException("The processor was stopped before an answer came.", "08S01");
        } catch (ExecutionException e) {
            Throwable cause = e.getCause() instanceof InvocationTargetException call ? call.getCause() : e.getCause();
            if (cause instanceof SQLException fault) {
                throw fault;
            }
            throw new IllegalStateException(cause);
        }
    }

    private static Object proxy(AbandonableCalls courier, Class<?> type, Object real) {
        return Proxy.newProxyInstance(
                CourierCalls.class.getClassLoader(), new Class<?>[] {type}, new CourierCalls(courier, real));
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
            throws ReflectiveOperationException, SQLException {
        if (method.getDeclaringClass() == Object.class) {
            return method.getName().equals("equals") ? proxy == requireNonNull(arguments)[0] : method.invoke(real);
        }
        if (method.getName().equals("close")) {
            if (!(real instanceof Connection)) {
                courier.tidy(this::closeQuietly);
            }
            return null;
        }
        Object result = call(courier, () -> method.invoke(real, arguments), this::cancel);
        return result != null && REMOTE.contains(method.getReturnType())
                ? proxy(courier, method.getReturnType(), result)
                : result;
    }

    private void cancel() {
        try {
            if (real instanceof Statement statement) {
                statement.cancel();
            }
        } catch (SQLException e) {
            // It has ended by itself, or its connection has.
        }
    }

    private void closeQuietly() {
        try {
            ((AutoCloseable) real).close();
        } catch (Exception e) {
            // The statement's outcome is known, and a lost connection shows in the next one.
        }
    }
}
