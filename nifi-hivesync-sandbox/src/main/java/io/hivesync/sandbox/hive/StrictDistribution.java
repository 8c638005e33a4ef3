package io.hivesync.sandbox.hive;

import io.hivesync.sandbox.download.Cache;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The notification listener, a JDBC driver and the metastore's schema for MySQL, in the cache. */
record StrictDistribution(HiveLine line, Path folder) {
    private static final String LISTENER = "org/apache/hive/hcatalog/listener/DbNotificationListener.java";

    // Maven Central has no listener of Hive 4.0.1, so that of 4.2.0 is compiled without the calls that 4.0.1 lacks.
    private static final String NEWER_LISTENER = "4.2.0";
    private static final List<String> NEWER_CALLS = List.of(
            "import .*\\.AlterPartitions(Event|Message);",
            "(?s)@Override\\s+public void onAlterPartitions\\(.*?\\n  }",
            ", commitTxnEvent.getDatabases\\(\\)",
            ", (commit|abort)TxnEvent.getWriteId\\(\\)",
            "reloadEvent.getPartitions\\(\\), ");

    static StrictDistribution obtain(HiveDistribution hive) throws IOException {
        HiveLine line = hive.line();
        boolean four = line == HiveLine.FOUR;
        String pom = Resources.read(StrictDistribution.class, "strict/strict.pom.xml")
                .replace("@hive@", line.version())
                .replace("@metastore@", four ? "hive-standalone-metastore-server" : "hive-standalone-metastore")
                .replace("@listener@", four ? NEWER_LISTENER : line.version());
        return new StrictDistribution(line, Cache.entry("strict-" + line, pom + NEWER_CALLS, folder -> {
            Terminal.say("Downloading the notification listener of Hive with Maven");
            MavenArtifacts.copy(pom, folder);
            Path archive = Folders.list(folder, "*.tar.gz").get(0);
            String tar = Programs.require("tar", "unpack the metastore's schema");
            Programs.run(
                    new ProcessBuilder(tar, "-xzf", archive.toString(), line.mysqlSchema()).directory(folder.toFile()));
            Files.delete(archive);
            compileListener(folder, hive, four ? NEWER_CALLS : List.of());
        }));
    }

    private static void compileListener(Path folder, HiveDistribution hive, List<String> leftOut) throws IOException {
        Path sources = Folders.list(folder, "*-sources.jar").get(0);
        String code;
        try (FileSystem jar = FileSystems.newFileSystem(sources)) {
            code = Files.readString(jar.getPath(LISTENER));
        }
        Files.delete(sources);
        for (String call : leftOut) {
            code = code.replaceAll(call, "");
        }
        Path source = Files.writeString(folder.resolve(Path.of(LISTENER).getFileName()), code);
        hive.compile(List.of(source), folder, folder + "/*");
    }

    Path schema() {
        return folder.resolve(line.mysqlSchema());
    }

    String classPath() {
        return folder + ":" + folder + "/*";
    }
}
