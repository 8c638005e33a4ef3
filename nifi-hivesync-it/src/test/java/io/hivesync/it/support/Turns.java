package io.hivesync.it.support;

import io.hivesync.sandbox.Stack;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.TestInstanceFactoryContext;
import org.junit.jupiter.api.extension.TestInstancePreConstructCallback;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Lets a few test classes at a time use the one stack, since each of them mostly waits for a server. JUnit starts every class at
 * once, and each waits here for its turn. JUnit's own resource locks would leave the cores idle behind a {@link Disruptive} class.
 */
public final class Turns implements BeforeAllCallback, TestInstancePreConstructCallback {
    static final int CLASSES_AT_ONCE = Integer.getInteger("hivesync.classesAtOnce", 1);

    /** What a class needs, in the order of precedence. The longest chain of turns begins first. */
    private enum Need {
        WHOLE_STACK,
        SHARED_STACK,
        NO_NIFI;

        boolean conflictsWith(Need other) {
            return this != NO_NIFI && other != NO_NIFI && (this == WHOLE_STACK || other == WHOLE_STACK);
        }
    }

    private static final List<Need> WAITING = new ArrayList<>();
    private static final List<Need> RUNNING = new ArrayList<>();

    @Override
    public void preConstructTestInstance(TestInstanceFactoryContext factory, ExtensionContext context)
            throws InterruptedException {
        beforeAll(context);
    }

    @Override
    public void beforeAll(ExtensionContext context) throws InterruptedException {
        ExtensionContext.Store store = storeOfClass(context);
        if (store.get(Turns.class) == null) {
            Need need = needOf(topClass(context).getRequiredTestClass());
            begin(need);
            store.put(Turns.class, (AutoCloseable) () -> end(need));
        }
    }

    /** Returns a store whose values are closed when the outermost test class ends. */
    static ExtensionContext.Store storeOfClass(ExtensionContext context) {
        return topClass(context).getStore(ExtensionContext.Namespace.create(Turns.class));
    }

    private static ExtensionContext topClass(ExtensionContext context) {
        return context.getParent()
                .filter(parent -> parent.getTestClass().isPresent())
                .map(Turns::topClass)
                .orElse(context);
    }

    private static Need needOf(Class<?> type) {
        boolean takesStack = Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()),
                        ReflectionSupport.streamMethods(type, any -> true, HierarchyTraversalMode.TOP_DOWN))
                .anyMatch(code -> List.of(code.getParameterTypes()).contains(Stack.class));
        return type.isAnnotationPresent(Disruptive.class)
                ? Need.WHOLE_STACK
                : takesStack ? Need.SHARED_STACK : Need.NO_NIFI;
    }

    private static synchronized void begin(Need need) throws InterruptedException {
        WAITING.add(need);
        while (!fits(need)
                || WAITING.stream()
                        .anyMatch(other -> other.compareTo(need) < 0 && (fits(other) || other.conflictsWith(need)))) {
            Turns.class.wait();
        }
        WAITING.remove(need);
        RUNNING.add(need);
        Turns.class.notifyAll();
    }

    private static boolean fits(Need need) {
        return RUNNING.size() < CLASSES_AT_ONCE && RUNNING.stream().noneMatch(need::conflictsWith);
    }

    private static synchronized void end(Need need) {
        RUNNING.remove(need);
        Turns.class.notifyAll();
    }
}
