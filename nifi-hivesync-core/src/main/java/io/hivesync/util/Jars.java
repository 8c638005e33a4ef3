package io.hivesync.util;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the jars that a property names. */
public final class Jars {
    private Jars() {}

    /**
     * Lists the readable jars in a comma list of jars and folders, each given as a path or as a file: URL.
     *
     * @param whenEmpty is told of each location that exists but holds no jar, and may refuse it
     * @throws IllegalArgumentException if a location cannot be read
     */
    public static URL[] in(String commaList, Consumer<Path> whenEmpty) {
        List<URL> jars = new ArrayList<>();
        for (String location : Splitter.on(',').trimResults().omitEmptyStrings().split(commaList)) {
            Path path = location.startsWith("file:")
                    ? Path.of(URI.create(location.replace(" ", "%20")))
                    : Path.of(location).toAbsolutePath();
            int before = jars.size();
            try (Stream<Path> files = Files.walk(path, 1, FileVisitOption.FOLLOW_LINKS)) {
                for (Path file : files.sorted().toList()) {
                    if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar") && Files.isReadable(file)) {
                        jars.add(file.toUri().toURL());
                    }
                }
            } catch (IOException e) {
                throw refusal(path);
            }
            if (jars.size() == before) {
                whenEmpty.accept(path);
            }
        }
        return jars.toArray(URL[]::new);
    }

    /** Returns the exception that tells the user to correct this location. */
    public static IllegalArgumentException refusal(Path location) {
        return new IllegalArgumentException("Cannot read a jar at " + location
                + ". Give a jar, or a folder of jars, that NiFi may read on every node.");
    }
}
