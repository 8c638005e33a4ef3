package io.hivesync.hadoop.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hadoop.kerberos.Identity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StagingDirectoryTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "' HDFS://nn:8020/Staging//x/ ', hdfs://nn:8020/Staging/x",
        "hdfs:///staging, hdfs:/staging",
        "s3a://bucket, s3a://bucket/",
        "abfs://box@account.example/a.b, abfs://box@account.example/a.b",
        "/staging/, /staging"
    })
    void takesLocationsAsTyped(String typed, String meant) {
        assertThat(StagingDirectory.parse(typed)).hasToString(meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {" ", "staging", "/a b", "/a/.b", "/_a/b", "/a/../b", "/a,b", "/a*", "/a%20b", "hdfs:a"})
    void refusesWhereHiveMayFindNoFiles(String typed) {
        assertThatThrownBy(() -> StagingDirectory.parse(typed)).hasMessageContaining("absolute path or a URI");
    }

    @ParameterizedTest
    @CsvSource({"rwxrwxrwx, rwxrwx---", "rwxr-xr-x, rwxr-x---", "rwx------, rwx------"})
    void aFolderIsClosedToOtherUsersAndGoesWhenClosed(String ofDirectory, String ofFolder) throws IOException {
        Files.setPosixFilePermissions(root, PosixFilePermissions.fromString(ofDirectory));
        try (StagingDirectory directory = open(UUID.randomUUID());
                StagingDirectory.Folder folder = directory.newFolder(NOW)) {
            assertThat(Files.getPosixFilePermissions(local(folder)))
                    .isEqualTo(PosixFilePermissions.fromString(ofFolder));
            Files.writeString(local(folder).resolve("rows.orc"), "rows");
        }
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void leftoversGoAtOnceIfOursAndElseWhenTheirTimeIsOver() throws IOException {
        UUID us = UUID.randomUUID();
        Path foreign = Files.createDirectory(root.resolve("hivesync_notes"));
        try (StagingDirectory killed = open(us);
                StagingDirectory restarted = open(us);
                StagingDirectory otherNode = open(UUID.randomUUID())) {
            Path left = local(killed.newFolder(NOW));
            Path live = local(restarted.newFolder(NOW));
            Path theirs = local(otherNode.newFolder(NOW));

            restarted.removeLeftovers(NOW.plus(Duration.ofMinutes(119)));
            assertThat(left).doesNotExist();
            assertThat(theirs).exists();

            restarted.removeLeftovers(NOW.plus(Duration.ofMinutes(121)));
            assertThat(theirs).doesNotExist();
            assertThat(live).exists();
            assertThat(foreign).exists();
        }
    }

    private StagingDirectory open(UUID writer) {
        return new StagingDirectory(
                HadoopSite.open("", "", Identity.LOCAL),
                new org.apache.hadoop.fs.Path(root.toUri()),
                writer,
                Duration.ofHours(1));
    }

    private static Path local(StagingDirectory.Folder folder) {
        return Path.of(folder.path().toUri());
    }
}
