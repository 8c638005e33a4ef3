package io.hivesync.nifi.sink;

import static java.util.Objects.requireNonNull;

import io.hivesync.util.AbandonableCalls;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.exception.ProcessException;
import org.jspecify.annotations.Nullable;

/**
 * A round of work that a stopped processor can walk away from. Its FlowFiles then go back to their queue, and the round loses the use
 * of the session. To Hive that is a crash of NiFi, so only a round that allows for one may run here.
 */
public final class AbandonableRound implements InvocationHandler {
    private final ProcessSession session;
    private boolean abandoned;

    private AbandonableRound(ProcessSession session) {
        this.session = session;
    }

    /** Takes a test that turns false when the processor is stopped. */
    public static void run(ProcessSession session, BooleanSupplier running, Consumer<ProcessSession> work) {
        AbandonableRound round = new AbandonableRound(session);
        ProcessSession lent = (ProcessSession) Proxy.newProxyInstance(
                ProcessSession.class.getClassLoader(), new Class<?>[] {ProcessSession.class}, round);
        try (AbandonableCalls courier = new AbandonableCalls(running)) {
            courier.call(Executors.callable(() -> work.accept(lent)), () -> {});
        } catch (TimeoutException e) {
            round.abandon();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException fault ? fault : new ProcessException(e);
        }
    }

    private synchronized void abandon() {
        abandoned = true;
        session.rollback();
    }

    @Override
    public synchronized @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
            throws Throwable {
        if (abandoned) {
            throw new ProcessException("The processor was stopped.");
        }
        try {
            return method.invoke(session, arguments);
        } catch (InvocationTargetException e) {
            throw requireNonNull(e.getCause());
        }
    }
}
