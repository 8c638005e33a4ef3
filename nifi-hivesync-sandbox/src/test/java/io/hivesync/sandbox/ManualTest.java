package io.hivesync.sandbox;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the manual from pointing at a page, a heading or a class that has been renamed or removed. */
class ManualTest {
    private static final Path CHECKOUT = Stack.checkout();
    private static final String LINK = "]\\(([^)\\s]+)\\)";
    private static final String REPOSITORY_PATH = "`((?:docs|templates|config|\\.ci|nifi-hivesync-\\w+)/[\\w./-]*)`";
    private static final String CLASS_OR_MEMBER = "`@?([A-Z]+[a-z]\\w*(?:\\.\\w+)?)(?:\\(\\))?`";

    private static Stream<Path> pages() throws IOException {
        return filesEndingIn(".md").stream();
    }

    @Test
    void everyRelativeLinkLeadsToAFileAndAHeading() throws IOException {
        assertThat(pages()).contains(CHECKOUT.resolve("README.md"), CHECKOUT.resolve("docs/errors.md"));
        assertThat(pages().flatMap(page -> brokenLinks(page).map(link -> CHECKOUT.relativize(page) + ": " + link)))
                .isEmpty();
    }

    // NiFi shows the usage pages outside the repository, so they name other pages by path and not by link.
    @Test
    void everyPathThatAPageNamesExists() throws IOException {
        assertThat(pages().flatMap(page -> matches(REPOSITORY_PATH, page)).filter(path -> !path.contains("/target/")))
                .isNotEmpty()
                .allSatisfy(path -> assertThat(CHECKOUT.resolve(path)).exists());
    }

    @ParameterizedTest
    @ValueSource(strings = {"ARCHITECTURE.md", "CONTRIBUTING.md"})
    void everyClassAndMemberThatAContributorsPageNamesExists(String page) throws IOException {
        assertThat(matches(CLASS_OR_MEMBER, CHECKOUT.resolve(page))).isNotEmpty();
        assertThat(unknownNames(CHECKOUT.resolve(page))).isEmpty();
    }

    @Test
    void findsWhatIsMissingAndNothingElse(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                # HiveSync's `own` columns, 4.0
                [a](#hivesyncs-own-columns-40) [b](page.md) [c](https://example.com/x.md)
                [d](gone.md) [e](page.md#gone) [f](#a-comment)
                ```sh
                # a comment
                ```
                `Stack` `Stack.checkout()` `NoSuchClass` `Stack.noSuchMember` `NULL`
                """);

        assertThat(brokenLinks(page)).containsExactly("gone.md", "page.md#gone", "#a-comment");
        assertThat(unknownNames(page)).containsExactly("NoSuchClass", "Stack.noSuchMember");
    }

    private static Stream<String> brokenLinks(Path page) {
        return matches(LINK, page).filter(link -> !link.contains("://") && !resolves(page, link));
    }

    private static boolean resolves(Path page, String link) {
        String[] parts = link.split("#", 2);
        Path target = parts[0].isEmpty() ? page : page.resolveSibling(parts[0]);
        return Files.exists(target) && (parts.length == 1 || anchors(target).anyMatch(parts[1]::equals));
    }

    /** GitHub makes a heading's anchor by dropping its punctuation and joining its words with hyphens. */
    private static Stream<String> anchors(Path page) {
        return matches("(?m)^#+ (.+)$", page)
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\p{L}\\p{N}_ -]", "")
                        .replace(' ', '-'));
    }

    private static Stream<String> unknownNames(Path page) throws IOException {
        Map<String, String> sources = filesEndingIn(".java").stream()
                .collect(toMap(
                        file -> file.getFileName().toString().replace(".java", ""), ManualTest::read, String::concat));
        return matches(CLASS_OR_MEMBER, page).filter(name -> {
            String[] parts = name.split("\\.");
            return !Pattern.compile("\\b" + parts[parts.length - 1] + "\\b")
                    .matcher(sources.getOrDefault(parts[0], ""))
                    .find();
        });
    }

    /** Returns the first group of each match outside the page's code blocks. */
    private static Stream<String> matches(String regex, Path page) {
        return Pattern.compile(regex)
                .matcher(read(page).replaceAll("(?s)```.*?```", ""))
                .results()
                .map(match -> match.group(1));
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Skips build output and hidden folders, where a running stack may be deleting files. */
    private static List<Path> filesEndingIn(String suffix) throws IOException {
        List<Path> files = new ArrayList<>();
        Files.walkFileTree(CHECKOUT, new SimpleFileVisitor<>() {
            @Override
            public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
                boolean skipped = !folder.equals(CHECKOUT)
                        && folder.getFileName().toString().matches("target|\\..*");
                return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
            }

            @Override
            public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                if (file.toString().endsWith(suffix)) {
                    files.add(file);
                }
                return FileVisitResult.CONTINUE;
            }
        });
        return files;
    }
}
