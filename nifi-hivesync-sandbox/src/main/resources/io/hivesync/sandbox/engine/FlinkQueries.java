import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.types.Row;

/** Runs each argument as a batch statement of Flink SQL, and prints its rows. */
public final class FlinkQueries {
    private FlinkQueries() {}

    public static void main(String[] statements) {
        try {
            TableEnvironment flink = TableEnvironment.create(Configuration.fromMap(Map.of(
                    "execution.runtime-mode", "batch",
                    "parallelism.default", "1",
                    "table.local-time-zone", "UTC",
                    "jobmanager.bind-host", "127.0.0.1",
                    "taskmanager.bind-host", "127.0.0.1",
                    "rest.bind-address", "127.0.0.1")));
            flink.executeSql("CREATE CATALOG lake WITH ('type' = 'iceberg', 'catalog-type' = 'hive', 'uri' = '"
                    + System.getProperty("metastore") + "')");
            flink.useCatalog("lake");
            for (String statement : statements) {
                flink.executeSql(statement).collect().forEachRemaining(FlinkQueries::print);
            }
            System.exit(0);
        } catch (RuntimeException e) {
            e.printStackTrace();
            // Flink's threads would keep the JVM alive.
            System.exit(1);
        }
    }

    private static void print(Row row) {
        System.out.println(IntStream.range(0, row.getArity())
                .mapToObj(place -> String.valueOf(row.getField(place)))
                .collect(Collectors.joining("\t", "row\t", "")));
    }
}
