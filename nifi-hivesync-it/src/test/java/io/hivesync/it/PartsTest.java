package io.hivesync.it;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LongTest;
import io.hivesync.sandbox.Stack;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds .ci/parts to the test classes that exist, so that .ci/long really runs everything. */
class PartsTest {
    private static final Path SOURCES = Stack.checkout().resolve("nifi-hivesync-it/src/test/java");

    private record Part(String name, List<String> patterns, List<String> options) {
        static Part parse(String line) {
            List<String> words = List.of(line.split(" +"));
            return new Part(words.get(0), List.of(words.get(1).split(",")), words.subList(2, words.size()));
        }

        boolean runs(Path test) {
            return patterns.stream().anyMatch(pattern -> !pattern.startsWith("!") && matches(pattern, test))
                    && patterns.stream().noneMatch(pattern -> pattern.startsWith("!") && matches(pattern, test));
        }
    }

    @Test
    void everyClassHasItsLongTestsRunOnTheDefaultServersExactlyOnce() throws IOException {
        List<Part> plain = parts().stream()
                .filter(part -> part.options().equals(List.of("-D" + LongTest.FLAG)))
                .toList();

        assertThat(testClasses())
                .isNotEmpty()
                .allSatisfy(test -> assertThat(plain)
                        .filteredOn(part -> part.runs(test))
                        .as("the parts of .ci/parts that run %s", test)
                        .hasSize(1));
    }

    @Test
    void everyPatternStillMatchesAClass() throws IOException {
        List<Path> tests = testClasses();

        assertThat(parts().stream().flatMap(part -> part.patterns().stream()))
                .allMatch(pattern -> pattern.equals("unit") || tests.stream().anyMatch(test -> matches(pattern, test)));
    }

    @Test
    void noTwoPartsShareAName() throws IOException {
        assertThat(parts()).extracting(Part::name).doesNotHaveDuplicates();
    }

    private static boolean matches(String pattern, Path test) {
        return FileSystems.getDefault()
                .getPathMatcher("glob:**/" + pattern.replaceAll("^!|#.*", "") + ".java")
                .matches(test);
    }

    private static List<Part> parts() throws IOException {
        return Files.readAllLines(Stack.checkout().resolve(".ci/parts")).stream()
                .filter(line -> line.matches("[a-z].*"))
                .map(Part::parse)
                .toList();
    }

    private static List<Path> testClasses() throws IOException {
        try (Stream<Path> files = Files.walk(SOURCES)) {
            return files.filter(file -> file.toString().endsWith("IT.java"))
                    .map(SOURCES::relativize)
                    .toList();
        }
    }
}
