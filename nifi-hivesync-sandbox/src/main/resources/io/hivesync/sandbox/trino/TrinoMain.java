import io.trino.plugin.hive.HivePlugin;
import io.trino.plugin.hudi.HudiPlugin;
import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.server.testing.TestingTrinoServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Runs one Trino node on loopback. It takes its port, the metastore's URI, and a file to create once it answers. */
public final class TrinoMain {
    private TrinoMain() {}

    public static void main(String[] args) throws Exception {
        TestingTrinoServer server = TestingTrinoServer.builder()
                .setProperties(Map.of("http-server.http.port", args[0]))
                .build();
        server.installPlugin(new HivePlugin());
        server.installPlugin(new IcebergPlugin());
        server.installPlugin(new HudiPlugin());
        Map<String, String> lake = Map.of("hive.metastore.uri", args[1], "fs.hadoop.enabled", "true");
        Map<String, String> hive = new HashMap<>(lake);
        hive.put("hive.timestamp-precision", "MICROSECONDS");
        server.createCatalog("iceberg", "iceberg", lake);
        server.createCatalog("hudi", "hudi", lake);
        server.createCatalog("hive", "hive", hive);
        Files.createFile(Path.of(args[2]));
        Thread.currentThread().join();
    }
}
