package io.hivesync;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.nifi.components.RequiredPermission;
import org.apache.nifi.components.state.StateMap;
import org.apache.nifi.expression.ExpressionLanguageScope;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.tree.ClassNode;

/** One NAR serves NiFi 1 and 2, so it may use only what both have. */
class NiFiLinkageTest {
    @ParameterizedTest
    @ValueSource(strings = {"1.18.0", "2.3.0", "2.8.0"})
    void everyReferenceResolves(String version) throws IOException {
        List<ClassNode> product = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("target", "classes"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                product.add(NiFiLine.read(Files.readAllBytes(file)));
            }
        }
        assertThat(product).extracting(type -> type.name).contains("io/hivesync/nifi/HiveConnectionPool");
        assertThat(missing(version, product)).isEmpty();
    }

    @Test
    void findsWhatOneLineLacks() throws IOException {
        List<ClassNode> unportable = List.of(NiFiLine.read(
                Files.readAllBytes(Path.of("target/test-classes/io/hivesync/NiFiLinkageTest$Unportable.class"))));

        assertThat(missing("1.18.0", unportable))
                .hasSize(2)
                .anyMatch(name -> name.contains("getStateVersion"))
                .anyMatch(name -> name.contains("REFERENCE_REMOTE_RESOURCES"));
        assertThat(missing("2.3.0", unportable))
                .hasSize(2)
                .anyMatch(name -> name.contains("getVersion"))
                .anyMatch(name -> name.contains("VARIABLE_REGISTRY"));
    }

    private static List<String> missing(String version, List<ClassNode> types) throws IOException {
        NiFiLine line = new NiFiLine(version, types);
        return types.stream()
                .flatMap(type -> Linker.missing(type, line).stream().map(name -> type.name + " needs " + name))
                .toList();
    }

    @SuppressWarnings("deprecation")
    static final class Unportable {
        List<Object> use(StateMap state) {
            return List.of(
                    state.getVersion(),
                    state.getStateVersion(),
                    ExpressionLanguageScope.VARIABLE_REGISTRY,
                    RequiredPermission.REFERENCE_REMOTE_RESOURCES);
        }
    }
}
