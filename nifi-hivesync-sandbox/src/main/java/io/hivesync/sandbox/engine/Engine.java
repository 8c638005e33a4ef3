package io.hivesync.sandbox.engine;

import com.google.common.collect.ImmutableList;
import io.hivesync.sandbox.download.Cache;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Jdk;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.StackException;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** An engine in a JVM of its own, on loopback. Its programs find the metastore's URI in the system property {@code metastore}. */
public enum Engine {
    /** Its default catalog has the metastore's Iceberg tables. */
    SPARK("SparkQueries", "spark", "metastore-client"),
    /** Its default catalog is the metastore, with Hudi's extension. */
    SPARK_HUDI("SparkQueries", "spark-hudi"),
    FLINK("FlinkQueries", "flink", "metastore-client"),
    /** The hive-site.xml for its Hive catalog is in the folder ".". */
    FLINK_HIVE("FlinkQueries", "flink", "flink-hive"),
    HCATALOG("HCatalogCommands", "hive-client"),
    HCATALOG_3_READER("HCatalogRows", "hive-client"),
    HCATALOG_4_READER("HCatalogRows", "hcatalog-4"),
    HUDI_CLIENT("", "hudi-client");

    private static final String ROW = "row\t";
    private static final List<String> OPENED = List.of(
            "java.lang",
            "java.lang.invoke",
            "java.net",
            "java.nio",
            "java.time",
            "java.util",
            "java.util.concurrent.atomic",
            "sun.nio.ch");

    private final String queries;
    private final ImmutableList<String> poms;

    Engine(String queries, String... poms) {
        this.queries = queries;
        this.poms = ImmutableList.copyOf(poms);
    }

    /** Runs statements in one session. It returns the rows, with tabs between values. */
    public List<String> query(HiveServer hive, String... statements) throws IOException {
        List<String> rows = new ArrayList<>();
        query(hive, List.of(statements), rows::add);
        return rows;
    }

    /** Hands over each row as it comes. */
    public void query(HiveServer hive, List<String> statements, Consumer<String> rows) throws IOException {
        run(hive, Engine.class, queries, statements, line -> {
            if (line.startsWith(ROW)) {
                rows.accept(line.substring(ROW.length()));
            }
        });
    }

    /** Runs a program whose source lies beside a class, with the heap and the collector of the stack's NiFi. */
    public void run(
            HiveServer hive, Class<?> neighbour, String program, List<String> arguments, Consumer<String> output)
            throws IOException {
        Jdk jdk = Jdk.find(17, 17)
                .orElseThrow(
                        () -> new StackException(
                                "Spark, Flink and HCatalog need a JDK 17. Install one, or name it in a variable that begins with JAVA_HOME."));
        StringJoiner joined = new StringJoiner(":");
        for (String pom : poms) {
            joined.add(jarsOf(pom) + "/*");
        }
        String jars = joined.toString();
        Path folder = Files.createTempDirectory("hivesync-" + this);
        try {
            Resources.copy(neighbour, program + ".java", folder);
            Resources.copy(Engine.class, "log4j2.properties", folder);
            Files.writeString(
                    folder.resolve("hive-site.xml"),
                    Resources.read(Engine.class, "hive-site.xml").replace("@metastore@", hive.metastoreUri()));
            // The engine's tasks cannot see the classes of a program that runs from its source.
            ProcessBuilder compiler = new ProcessBuilder(
                    jdk.home().resolve("bin/javac").toString(), "-proc:none", "-cp", jars, program + ".java");
            Programs.run(compiler.directory(folder.toFile()));
            ProcessBuilder engine = new ProcessBuilder(
                    jdk.java(),
                    "-Xms1g",
                    "-Xmx1g",
                    "-XX:+UseSerialGC",
                    "-Djava.io.tmpdir=" + folder,
                    "-Dfile.encoding=UTF-8",
                    "-Dsun.stdout.encoding=UTF-8",
                    "-Dmetastore=" + hive.metastoreUri(),
                    "-cp",
                    ".:" + jars);
            OPENED.forEach(name -> engine.command().add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
            if (this == SPARK_HUDI) {
                engine.command().add("-Dclient=" + jarsOf("hive-client"));
            }
            engine.command().add(program);
            engine.command().addAll(arguments);
            engine.environment().keySet().removeIf(name -> name.matches("(HADOOP|HIVE|SPARK|FLINK|AWS)_.*"));
            engine.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
            Programs.run(engine.directory(folder.toFile()), output);
        } finally {
            Folders.delete(folder);
        }
    }

    /** Returns the jars with which Hive reads a Hudi table. */
    public static List<Path> hudiJarsForHive() throws IOException {
        return Folders.list(jarsOf("hudi-hive"), "*.jar");
    }

    private static Path jarsOf(String name) throws IOException {
        String pom = Resources.read(Engine.class, name + ".pom.xml");
        return Cache.entry(name, pom, target -> {
            Terminal.say("Downloading " + name + " with Maven (up to 300 MB)");
            MavenArtifacts.copy(pom, target);
        });
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
