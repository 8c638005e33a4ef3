package io.hivesync.nifi.common;

import com.google.common.collect.MapMaker;
import java.util.Collections;
import java.util.Set;
import org.apache.nifi.components.ConfigurableComponent;

/**
 * The capture processors that this NiFi has, running or not. NiFi tells a controller service nothing of the processors that use it,
 * and a processor that is being deleted cannot reach a disabled service. So what a deleted capture has left in the coordinator's
 * state is known only by its absence from here.
 */
public final class CanvasCaptures {
    // It holds instances and not ids, since a change of version makes the new instance before it removes the old one.
    private static final Set<ConfigurableComponent> ALL =
            Collections.newSetFromMap(new MapMaker().weakKeys().makeMap());

    private CanvasCaptures() {}

    public static void add(ConfigurableComponent capture) {
        ALL.add(capture);
    }

    public static void remove(ConfigurableComponent capture) {
        ALL.remove(capture);
    }

    public static boolean has(String id) {
        return ALL.stream().anyMatch(capture -> id.equals(capture.getIdentifier()));
    }
}
