package io.hivesync.hive.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SiteFilesTest {
    @TempDir
    Path folder;

    @Test
    void fillsInOnlyWhatTheUrlLeavesOpen() throws IOException {
        String site = file(
                "hive.server2.transport.mode=HTTP",
                "hive.server2.thrift.http.port=8443",
                "hive.server2.use.SSL=true",
                "tez.queue.name= etl ",
                "javax.jdo.option.ConnectionPassword=s3cret",
                "hive.security.authorization.enabled=true");

        assertThat(complete(site, "jdbc:hive2://h/db"))
                .isEqualTo("jdbc:hive2://h:8443/db;transportMode=http;ssl=true;httpPath=cliservice?tez.queue.name=etl");
        assertThat(complete(site, "jdbc:hive2://h:1/db;transportMode=binary;ssl=false?tez.queue.name=mine"))
                .isEqualTo("jdbc:hive2://h:1/db;transportMode=binary;ssl=false?tez.queue.name=mine");
    }

    @Test
    void discoversWhenTheUrlNamesTheQuorum() throws IOException {
        String site = file(
                "hive.server2.support.dynamic.service.discovery=true",
                "hive.zookeeper.quorum=a, b",
                "hive.server2.zookeeper.namespace=hs2");

        assertThat(complete(site, "jdbc:hive2://a,b"))
                .isEqualTo("jdbc:hive2://a:2181,b:2181/;serviceDiscoveryMode=zooKeeper;zooKeeperNamespace=hs2");
        assertThat(complete(site, "jdbc:hive2://a")).isEqualTo("jdbc:hive2://a:10000/");
    }

    @Test
    void refusesTheDiscoveryThatTheDriverLacks() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> complete("", "jdbc:hive2://a,b/;serviceDiscoveryMode=zookeeperha"))
                .withMessageContaining("Name the active HiveServer2");
    }

    @Test
    void laterFilesWinAndValuesStayText() throws IOException {
        String files = file("tez.queue.name=first") + " ,\n" + file("tez.queue.name=a#b?%20") + ",";

        assertThat(complete(files, "jdbc:hive2://h")).endsWith("?tez.queue.name=a%23b%3F%2520");
    }

    @Test
    void namesTheFileThatIsMissingOrBroken() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.xml"), "<configuration><property>");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> SiteFiles.read(broken.toString()))
                .withMessageContaining("broken.xml is not a Hadoop XML configuration");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> SiteFiles.read(folder.resolve("absent.xml").toString()))
                .withMessageContainingAll("Cannot read", "absent.xml");
    }

    @Test
    void refusesSeveralHostsWithoutDiscovery() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> complete("", "jdbc:hive2://a:2181,b:2181"))
                .withMessageContaining("serviceDiscoveryMode=zooKeeper");
    }

    private static String complete(String files, String url) {
        return SiteFiles.read(files).complete(HiveUrl.parse(url)).forDriver();
    }

    private String file(String... settings) throws IOException {
        StringBuilder xml = new StringBuilder("\uFEFF<?xml version=\"1.0\"?>\r\n<configuration>");
        for (String setting : settings) {
            xml.append("<property><name>" + setting.replace("=", "</name><value>") + "</value></property>\r\n");
        }
        return Files.writeString(Files.createTempFile(folder, "hive site", ".xml"), xml + "</configuration>")
                .toString();
    }
}
