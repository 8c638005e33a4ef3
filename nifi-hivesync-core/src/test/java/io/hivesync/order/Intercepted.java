package io.hivesync.order;

import com.google.common.reflect.Reflection;
import io.hivesync.model.TableId;
import io.hivesync.store.Destination;
import io.hivesync.store.MirrorCatalog;
import io.hivesync.store.MirrorStore;
import io.hivesync.store.Progress;
import io.hivesync.testing.MemoryDestination;
import io.hivesync.testing.MemoryStore;
import java.lang.reflect.InvocationTargetException;
import java.util.Set;

/** Lets a test act before one step of one table, in a destination that is otherwise a {@link MemoryStore}. */
final class Intercepted {
    private Intercepted() {}

    /** Takes the name of a method of the store, of its catalog or of its held changes. */
    static Destination destination(MemoryStore store, String step, TableId table, MemoryStore.Interruption action) {
        return new Wrapper(step, table, action).wrap(Destination.class, new MemoryDestination(store));
    }

    private record Wrapper(String step, TableId table, MemoryStore.Interruption action) {
        <T> T wrap(Class<T> type, Object target) {
            return Reflection.newProxy(type, (proxy, method, arguments) -> {
                if (method.getName().equals(step)
                        && table.equals(arguments[0] instanceof Progress progress ? progress.table() : arguments[0])) {
                    action.strike();
                }
                try {
                    Object result = method.invoke(target, arguments);
                    Class<?> returned = method.getReturnType();
                    return Set.of(MirrorStore.class, MirrorCatalog.class, MirrorStore.Commits.class)
                                    .contains(returned)
                            ? wrap(returned, result)
                            : result;
                } catch (InvocationTargetException e) {
                    throw e.getCause();
                }
            });
        }
    }
}
