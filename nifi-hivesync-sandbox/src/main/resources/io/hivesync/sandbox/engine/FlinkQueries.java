import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.types.Row;

/**
 * Runs each argument as a statement of Flink's SQL client, and prints its rows. SET comes before all others. The setting
 * {@code rows} is this program's own, and ends a query that would otherwise go on for ever.
 */
public final class FlinkQueries {
    private static final Pattern SET = Pattern.compile("SET '(.*)' = '(.*)'");

    private static final int MOST_MINUTES = 4;

    private FlinkQueries() {}

    public static void main(String[] statements) {
        // A query that waits for rows which never come must not keep its test waiting for ever.
        CompletableFuture.delayedExecutor(MOST_MINUTES, TimeUnit.MINUTES).execute(() -> System.exit(1));
        try {
            run(statements);
            System.exit(0);
        } catch (RuntimeException | LinkageError e) {
            e.printStackTrace();
            // Flink's threads would keep the JVM alive.
            System.exit(1);
        }
    }

    private static void run(String[] statements) {
        Configuration settings = Configuration.fromMap(Map.of(
                "parallelism.default", "1",
                "table.local-time-zone", "UTC",
                "jobmanager.bind-host", "127.0.0.1",
                "taskmanager.bind-host", "127.0.0.1",
                "rest.bind-address", "127.0.0.1"));
        TableEnvironment flink = null;
        for (String statement : statements) {
            Matcher setting = SET.matcher(statement);
            if (setting.matches()) {
                settings.setString(setting.group(1), setting.group(2));
                continue;
            }
            flink = flink == null ? TableEnvironment.create(settings) : flink;
            TableResult result = flink.executeSql(statement);
            if (result.getResultKind() == ResultKind.SUCCESS_WITH_CONTENT) {
                Iterator<Row> rows = result.collect();
                for (long left = Long.parseLong(settings.getString("rows", "-1"));
                        left != 0 && rows.hasNext();
                        left--) {
                    print(rows.next());
                }
            }
        }
    }

    private static void print(Row row) {
        System.out.println(IntStream.range(0, row.getArity())
                .mapToObj(place -> String.valueOf(row.getField(place)))
                .collect(Collectors.joining("\t", "row\t", "")));
    }
}
