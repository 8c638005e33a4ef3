package io.hivesync.sandbox.download;

import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Locks;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fetches artifacts with the user's own Maven, so that its mirrors and proxies apply. */
public final class MavenArtifacts {
    private static final String GOAL = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies";
    private static final Pattern DOWNLOADED = Pattern.compile("Downloaded from .*\\(([\\d.]+) (k|M)B");
    private static final int REPORT_EVERY_MEGABYTES = 25;

    private double megabytes;
    private double reported;

    private MavenArtifacts() {}

    /** Copies a pom's dependencies into a folder, as GROUP.ARTIFACT-VERSION.TYPE. */
    public static void copy(String pom, Path target) throws IOException {
        Path project = Files.createTempDirectory("hivesync-download");
        try {
            Files.writeString(project.resolve("pom.xml"), pom);
            ProcessBuilder maven = new ProcessBuilder(
                    Programs.require("mvn", "download the servers"),
                    "--batch-mode",
                    GOAL,
                    "-DincludeScope=runtime",
                    "-Dmdep.prependGroupId",
                    "-DoutputDirectory=" + target);
            // Two Mavens that download the same file at once can damage the local repository.
            Locks.holding(
                    Cache.root().resolve("maven.lock"),
                    () -> Programs.run(maven.directory(project.toFile()), new MavenArtifacts()::count));
        } finally {
            Folders.delete(project);
        }
    }

    private void count(String line) {
        Matcher download = DOWNLOADED.matcher(line);
        if (download.find()) {
            megabytes +=
                    Double.parseDouble(download.group(1)) / (download.group(2).equals("k") ? 1000 : 1);
            if (megabytes - reported >= REPORT_EVERY_MEGABYTES) {
                reported = megabytes;
                Terminal.say("  " + Math.round(megabytes) + " MB downloaded");
            }
        }
    }
}
