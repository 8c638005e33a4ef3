package io.hivesync.nifi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.hivesync.nifi.common.SiteProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.apache.nifi.util.NoOpProcessor;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveDirectWriteServiceTest {
    private final TestRunner runner = TestRunners.newTestRunner(NoOpProcessor.class);
    private final HiveDirectWriteService service = new HiveDirectWriteService();

    @TempDir
    Path folder;

    @BeforeEach
    void addService() throws Exception {
        runner.addControllerService("direct", service);
    }

    private String address() {
        runner.enableControllerService(service);
        String address = service.warehouse().metastore().address();
        runner.disableControllerService(service);
        return address;
    }

    private String refusal() {
        return assertThrows(AssertionError.class, () -> runner.assertValid(service))
                .getMessage();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            thrift://a.invalid:9083              | thrift://a.invalid:9083
            ' THRIFT://a.invalid/ '              | thrift://a.invalid:9083
            a.invalid:1, thrift://b.invalid:2    | thrift://a.invalid:1,thrift://b.invalid:2
            """)
    void takesAddressesAsPeopleTypeThem(String typed, String expected) {
        runner.setProperty(service, HiveDirectWriteService.URI, typed);
        assertThat(address()).isEqualTo(expected);
    }

    @Test
    void takesTheAddressFromASiteFileUnlessOneIsTyped() throws IOException {
        Path site = Files.writeString(
                folder.resolve("hive-site.xml"),
                "\uFEFF<configuration><property><name>hive.metastore.uris</name>"
                        + "<value>\r\n thrift://site.invalid:9083\r\n</value></property></configuration>");
        runner.setProperty(service, SiteProperties.RESOURCES, site.toString());
        assertThat(address()).isEqualTo("thrift://site.invalid:9083");
        runner.setProperty(service, HiveDirectWriteService.URI, "typed.invalid");
        assertThat(address()).isEqualTo("thrift://typed.invalid:9083");
    }

    @Test
    void namesWhatIsWrong() {
        assertThat(refusal()).contains("Set Metastore URI");
        runner.setProperty(service, HiveDirectWriteService.URI, "jdbc:hive2://a.invalid:10000/default");
        assertThat(refusal()).contains("not HiveServer2's JDBC URL");
        runner.setProperty(service, SiteProperties.JARS, folder.toString());
        assertThat(refusal()).contains("Cannot read a jar at " + folder);
    }

    @Test
    void loadsAFileSystemFromAnExtraJar() throws Exception {
        Path source = Files.writeString(
                folder.resolve("Store.java"), "public class Store extends org.apache.hadoop.fs.RawLocalFileSystem {}");
        assertThat(run("javac", "-proc:none", "-cp", System.getProperty("java.class.path"), source.toString()))
                .isZero();
        assertThat(run("jar", "cf", folder.resolve("store.jar").toString(), "-C", folder.toString(), "Store.class"))
                .isZero();
        Path site = Files.writeString(
                folder.resolve("core-site.xml"),
                "<configuration><property><name>fs.store.impl</name><value>Store</value></property></configuration>");
        runner.setProperty(service, HiveDirectWriteService.URI, "a.invalid");
        runner.setProperty(service, SiteProperties.RESOURCES, site.toString());
        org.apache.hadoop.fs.Path table = new org.apache.hadoop.fs.Path("store://bucket/table");
        runner.enableControllerService(service);
        assertThatThrownBy(() -> service.warehouse().site().fileSystem(table)).hasMessageContaining("its jars");

        runner.disableControllerService(service);
        runner.setProperty(service, SiteProperties.JARS, folder + " ,");
        runner.enableControllerService(service);
        assertThat(service.warehouse().site().fileSystem(table).getClass().getName())
                .isEqualTo("Store");
    }

    private static int run(String tool, String... arguments) {
        return ToolProvider.findFirst(tool).orElseThrow().run(System.out, System.err, arguments);
    }
}
