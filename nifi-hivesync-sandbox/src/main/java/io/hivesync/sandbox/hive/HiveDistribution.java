package io.hivesync.sandbox.hive;

import io.hivesync.sandbox.download.Cache;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;

/** Hive's jars and its metastore's schema, in the cache. */
record HiveDistribution(HiveLine line, Path folder) {
    /** Older copies of classes that other jars bring, and a second logging back end. */
    private static final String CLASHING = "*{HikariCP-java7,slf4j-reload4j,slf4j-log4j12,hadoop-client-api}*";

    private static final String JAR_MARKER = "org/apache/hadoop/hive/ql/exec/tez/DagUtils.class";
    private static final String TASK_JAR = "task.jar";

    static HiveDistribution obtain(HiveLine line) throws IOException {
        Path cache = Files.createDirectories(Cache.root()).toRealPath();
        if (!cache.toString().matches("[\\w/.@+~-]+")) {
            throw new StackException("Hive cannot run from " + cache
                    + ", whose path has a space or special character. Set XDG_CACHE_HOME to a folder that has none.");
        }
        String pom = Resources.read(HiveDistribution.class, "hive-" + line + ".pom.xml");
        return new HiveDistribution(line, Cache.entry("hive-" + line, pom + JAR_MARKER, folder -> {
            Terminal.say("Downloading Hive " + line.version() + " with Maven (up to 370 MB)");
            MavenArtifacts.copy(pom, folder);
            for (Path jar : Folders.list(folder, CLASHING)) {
                Files.delete(jar);
            }
            Path archive = Folders.list(folder, "*.tar.gz").get(0);
            String tar = Programs.require("tar", "unpack the metastore's schema");
            ProcessBuilder unpack = new ProcessBuilder(tar, "-xzf", archive.toString());
            unpack.command().addAll(line.schemaScripts());
            Programs.run(unpack.directory(folder.toFile()));
            Files.delete(archive);
            if (line == HiveLine.FOUR) {
                writeTaskJar(folder);
            }
        }));
    }

    /** Tez copies the jar that holds one class of hive-exec for every task, although local tasks never read the copy. This gives it a small one. */
    private static void writeTaskJar(Path folder) throws IOException {
        try (JarFile exec =
                        new JarFile(Folders.list(folder, "*hive-exec*").get(0).toFile());
                JarOutputStream small = new JarOutputStream(Files.newOutputStream(folder.resolve(TASK_JAR)))) {
            small.putNextEntry(new JarEntry(JAR_MARKER));
            exec.getInputStream(exec.getEntry(JAR_MARKER)).transferTo(small);
        }
    }

    /** Compiles classes against these jars, and against those of a further class path. */
    void compile(List<Path> sources, Path target, String further) throws IOException {
        String javac = Path.of(System.getProperty("java.home"), "bin/javac").toString();
        ProcessBuilder compiler =
                new ProcessBuilder(javac, "-J-XX:TieredStopAtLevel=1", "--release", "17", "-proc:none", "-d", ".");
        sources.forEach(source -> compiler.command().add(source.toString()));
        compiler.environment().put("CLASSPATH", classPath() + ":" + further);
        Programs.run(compiler.directory(target.toFile()));
    }

    List<String> schemaScripts() {
        return line.schemaScripts().stream()
                .map(name -> folder.resolve(name).toString())
                .toList();
    }

    /** hive-exec must win over the jars that it repeats, and Log4j 1 must lose to Log4j 2's bridge. */
    String classPath() throws IOException {
        return Folders.list(folder, "*.jar").stream()
                .sorted(Comparator.comparingInt(HiveDistribution::rank))
                .map(Path::toString)
                .collect(Collectors.joining(":"));
    }

    private static int rank(Path jar) {
        String name = jar.getFileName().toString();
        if (name.equals(TASK_JAR)) {
            return -1;
        }
        if (name.contains("hive-exec")) {
            return 0;
        }
        return name.contains("reload4j") || name.startsWith("log4j.") ? 2 : 1;
    }
}
