package io.hivesync.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.it.support.Loopback;
import io.hivesync.it.support.Mirror;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Component;
import io.hivesync.sandbox.flow.WritePath;
import io.hivesync.sandbox.hdfs.HdfsServer;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.mysql.Numbers;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/** Mirrors through NiFi into tables on a real HDFS. */
@ExtendWith(LocalStack.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@LongTest
@Disruptive
class HdfsIT {
    private static final String CHANGES = "UPDATE keyed SET v = CONCAT(v, '+') WHERE id % 3 = 0;"
            + " DELETE FROM keyed ORDER BY id LIMIT 6000; INSERT INTO bag VALUES (1), (1); DELETE FROM bag LIMIT 1;";

    private final Stack stack;
    private final HdfsServer hdfs;
    private final HadoopSite site;
    private final FileSystem files;

    HdfsIT(Stack stack) throws IOException {
        this.stack = stack;
        this.hdfs = stack.hdfs();
        hdfs.start();
        this.site = HadoopSite.open(hdfs.siteFile().toString(), "", Identity.LOCAL);
        this.files = site.fileSystem(new Path(hdfs.address()));
    }

    // The server stays up with the stack, since Hive's compactor keeps visiting the tables on it.
    @AfterAll
    void disconnect() throws IOException {
        site.close();
    }

    @Test
    void theNameNodeListensOnLoopbackOnly() throws IOException {
        Loopback.assertListensOnlyThere(URI.create(hdfs.address()).getPort());
    }

    @Test
    void directly() throws Exception {
        try (Mirror mirror = new Mirror(
                stack,
                WritePath.DIRECT,
                "hdfs",
                Map.of("Hive Configuration Resources", hdfs.siteFile().toString()))) {
            startAndChange(mirror);
            assertThat(stack.hive().lastLines(100_000))
                    .noneMatch(line -> line.contains("MERGE INTO `" + mirror.database + "`"));
        }
    }

    @Test
    void throughStagedFilesWhichAKillDoesNotLeaveBehind() throws Exception {
        try (Mirror mirror = new Mirror(stack, WritePath.SQL, "staged", Map.of())) {
            Path staging = new Path("/staging/" + mirror.database);
            mirror.sink()
                    .setProperties(Map.of(
                            "Staging Directory", staging.toString(),
                            "Staging Configuration Resources", hdfs.siteFile().toString()));
            startAndChange(mirror);
            assertThat(files.listStatus(staging)).isEmpty();

            // A merge may end between the look and the kill, so this goes on until a kill has caught one.
            Poll.until("a kill that leaves a staged file", Mirror.PATIENCE.multipliedBy(2), () -> {
                stack.nifi().start();
                mirror.run("UPDATE keyed SET v = CONCAT(v, '.')");
                Poll.until("a staged file", Mirror.PATIENCE, () -> files.listStatus(staging).length > 0);
                stack.nifi().kill();
                return files.listStatus(staging).length > 0;
            });
            assertThat(files.listStatus(staging))
                    .isNotEmpty()
                    .allSatisfy(folder -> assertThat(folder.getPermission()).hasToString("rwxr-x---"));
            stack.nifi().start();
            mirror.assertEqual();
            assertThat(files.listStatus(staging)).isEmpty();
            assertThat(stack.hive().run("SHOW TABLES IN " + mirror.housekeeping()))
                    .noneMatch(name -> name.startsWith("staged"));

            mirror.sink().stop();
            List<Component.Check> checks = mirror.sink().verify();
            assertThat(checks).anyMatch(check -> check.step().equals("Staging"));
            assertThat(checks).allMatch(check -> check.outcome().equals("SUCCESSFUL"));
        }
    }

    private void startAndChange(Mirror mirror) throws Exception {
        stack.hive().run(hdfs.createDatabase(mirror.database) + hdfs.createDatabase(mirror.housekeeping()));
        mirror.run("CREATE TABLE keyed (id INT PRIMARY KEY, v TEXT); CREATE TABLE bag (n INT);"
                + " INSERT INTO keyed SELECT n, CONCAT('row ', n) FROM " + Numbers.below(20_000));
        mirror.start();
        mirror.run(CHANGES);
        assertThat(mirror.assertEqual().rows()).isEqualTo(14_001);
        assertThat(mirror.hive("SELECT INPUT__FILE__NAME FROM keyed LIMIT 1"))
                .singleElement()
                .asString()
                .startsWith(hdfs.address());
        assertThat(mirror.group.bulletins()).isEmpty();
    }
}
