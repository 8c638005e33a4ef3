package io.hivesync.mysql;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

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
            ClassLoader jars = new URLClassLoader(jarsIn(locations), ClassLoader.getPlatformClassLoader());
            try {
                return className.isBlank()
                        ? ServiceLoader.load(Driver.class, jars).findFirst().orElseThrow(ClassNotFoundException::new)
                        : jars.loadClass(className.strip())
                                .asSubclass(Driver.class)
                                .getConstructor()
                                .newInstance();
            } catch (ReflectiveOperationException | ClassCastException | LinkageError e) {
                throw new IllegalArgumentException(
                        "they hold no JDBC driver " + className.strip()
                                + ". Correct them, or clear them to use the built-in driver.",
                        e);
            }
        });
    }

    private static URL[] jarsIn(String locations) {
        List<URL> jars = new ArrayList<>();
        for (String location : Stream.of(locations.split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList()) {
            Path path = location.startsWith("file:")
                    ? Path.of(URI.create(location.replace(" ", "%20")))
                    : Path.of(location);
            try (Stream<Path> files = Files.walk(path, 1, FileVisitOption.FOLLOW_LINKS)) {
                for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                        .sorted()
                        .toList()) {
                    jars.add(jar.toUri().toURL());
                }
            } catch (IOException e) {
                throw new IllegalArgumentException(
                        location + " cannot be read. Name a jar, or a folder of jars, on this machine.", e);
            }
        }
        return jars.toArray(URL[]::new);
    }
}
