package io.hivesync.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarsTest {
    @Test
    void listsJarsInFoldersAndByPathOrUrl(@TempDir Path folder) throws IOException {
        Path first = Files.createFile(folder.resolve("a b.jar"));
        Path second = Files.createFile(folder.resolve("c.JAR"));
        Path other = Files.createFile(folder.resolve("notes.txt"));
        List<Path> empty = new ArrayList<>();

        URL[] jars = Jars.in(folder + ", file:" + first + " ,," + other, empty::add);

        assertThat(jars)
                .containsExactly(
                        first.toUri().toURL(),
                        second.toUri().toURL(),
                        first.toUri().toURL());
        assertThat(empty).containsExactly(other);
    }

    @Test
    void namesALocationThatIsNotThere(@TempDir Path folder) {
        Path absent = folder.resolve("absent");
        assertThatThrownBy(() -> Jars.in(absent.toString(), empty -> {}))
                .hasMessageContaining("Cannot read a jar at " + absent);
    }
}
