package io.hivesync.sandbox.template;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.flow.Flow;
import io.hivesync.sandbox.flow.MirrorFlow;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.TableFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.nifi.registry.flow.RegisteredFlowSnapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class TemplatesTest {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Path FOLDER = Stack.checkout().resolve("templates");
    private static final String VERSION = System.getProperty("hivesync.version");

    static Stream<String> templates() {
        return Stream.concat(
                        Stream.of(Flow.values()).map(Flow::template),
                        Stream.of(
                                WritePath.DIRECT.template(),
                                MirrorFlow.lakeTemplate(TableFormat.ICEBERG),
                                MirrorFlow.lakeTemplate(TableFormat.HUDI)))
                .map(file -> file.getFileName().toString().replace(".json", ""));
    }

    @Test
    void everyFileBelongsToAFlowThatIsTested() throws IOException {
        assertThat(Folders.list(FOLDER, "*"))
                .map(file -> file.getFileName().toString())
                .containsExactlyInAnyOrderElementsOf(templates()
                        .flatMap(flow -> Stream.of(flow + ".json", flow + ".xml"))
                        .toList());
    }

    @ParameterizedTest
    @MethodSource("templates")
    void theXmlIsWhatTheJsonGives(String flow) throws Exception {
        Path folder = Files.createDirectories(Stack.checkout().resolve("nifi-hivesync-sandbox/target/templates"));
        Path generated = Files.writeString(folder.resolve(flow + ".xml"), XmlTemplate.of(read(flow)));

        assertThat(FOLDER.resolve(flow + ".xml"))
                .as("To update it, run: cp nifi-hivesync-sandbox/target/templates/*.xml templates/")
                .hasSameTextualContentAs(generated);
        assertThat(generated).content().doesNotContain("#{", "Parameters");
    }

    @ParameterizedTest
    @MethodSource("templates")
    void isAFlowSnapshotWithNoUnknownField(String flow) throws IOException {
        RegisteredFlowSnapshot snapshot = JSON.treeToValue(read(flow), RegisteredFlowSnapshot.class);

        assertThat(snapshot.getFlowContents().getName()).isEqualTo("MySQL to Hive " + flow);
        assertThat(snapshot.getExternalControllerServices()).isEmpty();
        assertThat(snapshot.getParameterContexts())
                .containsOnlyKeys(snapshot.getFlowContents().getParameterContextName());
    }

    /** NiFi matches components by id when it changes version. A capture with a new id would start with no position. */
    @ParameterizedTest
    @CsvSource({
        "mirror, 2d293d75-e023-52fe-9d53-0021928b7184",
        "mirror-direct, 2d293d75-e023-52fe-9d53-0021928b7184",
        "mirror-iceberg, 2d293d75-e023-52fe-9d53-0021928b7184",
        "mirror-hudi, 2d293d75-e023-52fe-9d53-0021928b7184",
        "change-log, f9e85c6e-ea2c-565a-bb01-21a3a54fcd30",
        "classic, b63f7847-9f5f-5cc4-b351-928782bbab1a"
    })
    void captureKeepsItsId(String flow, String id) throws IOException {
        JsonNode definition = read(flow);

        assertThat(definition.findValuesAsText("identifier")).doesNotHaveDuplicates();
        assertThat(definition.at("/flowContents/processors"))
                .filteredOn(processor -> processor.path("type").asText().endsWith(".CaptureMySQLChanges"))
                .map(processor -> processor.path("identifier").asText())
                .containsExactly(id);
    }

    @ParameterizedTest
    @MethodSource("templates")
    void holdsNoSecret(String flow) throws IOException {
        JsonNode definition = read(flow);
        List<String> secrets = new ArrayList<>();
        for (JsonNode parameter : definition.findValue("parameters")) {
            if (parameter.path("sensitive").asBoolean()) {
                assertThat(parameter.has("value")).as(parameter.toString()).isFalse();
                secrets.add("#{" + parameter.path("name").asText() + "}");
            }
        }
        List<String> passwords = new ArrayList<>();
        for (JsonNode properties : definition.findValues("properties")) {
            for (Map.Entry<String, JsonNode> property : properties.properties()) {
                if (property.getKey().contains("Password")) {
                    passwords.add(property.getValue().asText());
                }
            }
        }
        assertThat(passwords).isNotEmpty().containsExactlyInAnyOrderElementsOf(secrets);
    }

    @ParameterizedTest
    @MethodSource("templates")
    void namesThisVersionOfTheNar(String flow) throws IOException {
        assertThat(read(flow).findValues("bundle"))
                .filteredOn(bundle -> bundle.path("group").asText().equals("io.hivesync"))
                .map(bundle -> bundle.path("version").asText())
                .containsOnly(VERSION);
    }

    @Test
    void theDirectMirrorIsTheMirrorWithOneMoreService() throws IOException {
        JsonNode sql = read("mirror");
        JsonNode direct = read("mirror-direct");
        List<String> ids = new ArrayList<>(direct.findValuesAsText("identifier"));
        String service = direct.findValue("Direct Write Service").asText();

        assertThat(ids.remove(service)).isTrue();
        assertThat(ids).isEqualTo(sql.findValuesAsText("identifier"));
        assertThat(direct.findValues("properties"))
                .<JsonNode>map(properties -> ((ObjectNode) properties).without("Direct Write Service"))
                .containsAll(sql.findValues("properties"));
    }

    @Test
    void composeMountsThisVersionOfTheNar() {
        assertThat(Stack.checkout().resolve("docker-compose.yml"))
                .content()
                .contains("/nifi-hivesync-nar-" + VERSION + ".nar");
    }

    private static JsonNode read(String flow) throws IOException {
        return JSON.readTree(FOLDER.resolve(flow + ".json").toFile());
    }
}
