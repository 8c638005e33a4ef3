package io.hivesync.hadoop.files;

import java.io.IOException;
import java.net.URL;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Reads a comma list of jars and folders of jars. */
final class ExtraJars {
    private ExtraJars() {}

    static URL[] of(String commaList) {
        List<URL> jars = new ArrayList<>();
        for (String typed : commaList.split(",", -1)) {
            if (!typed.isBlank()) {
                jars.addAll(at(Path.of(typed.strip()).toAbsolutePath()));
            }
        }
        return jars.toArray(URL[]::new);
    }

    private static List<URL> at(Path path) {
        String refusal =
                "Cannot read a jar at " + path + ". Give a jar, or a folder of jars, that NiFi may read on every node.";
        List<URL> jars = new ArrayList<>();
        try (Stream<Path> files = Files.walk(path, 1, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : files.sorted().toList()) {
                if (file.toString().toLowerCase(Locale.ROOT).endsWith(".jar") && Files.isReadable(file)) {
                    jars.add(file.toUri().toURL());
                }
            }
        } catch (IOException e) {
            throw new IllegalArgumentException(refusal, e);
        }
        if (jars.isEmpty()) {
            throw new IllegalArgumentException(refusal);
        }
        return jars;
    }
}
