package io.hivesync.mysql;

import io.hivesync.util.Jars;
import java.net.URLClassLoader;
import java.sql.Driver;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;

/** Loads a JDBC driver from the user's jars. */
public final class OwnDriver {
    // Drivers start threads and register themselves, so each is loaded once.
    private static final Map<List<String>, Driver> LOADED = new ConcurrentHashMap<>();

    private OwnDriver() {}

    /**
     * Loads the named class, or else the first driver that the jars declare.
     *
     * @param locations a comma list of jars and of folders that hold them, as paths or file: URLs
     */
    public static Driver load(String className, String locations) {
        return LOADED.computeIfAbsent(List.of(className.strip(), locations.strip()), key -> {
            ClassLoader jars =
                    new URLClassLoader(Jars.in(locations, empty -> {}), ClassLoader.getPlatformClassLoader());
            try {
                return className.isBlank()
                        ? ServiceLoader.load(Driver.class, jars).findFirst().orElseThrow(ClassNotFoundException::new)
                        : jars.loadClass(className.strip())
                                .asSubclass(Driver.class)
                                .getConstructor()
                                .newInstance();
            } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
                String remedy = ". Correct them, or clear them to use the built-in driver.";
                throw new IllegalArgumentException("they hold no JDBC driver " + className.strip() + remedy, e);
            }
        });
    }
}
