import java.util.Map;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.functions.ScalarFunction;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Runs jobs of Flink CDC into Iceberg, one after another. For each it prints the milliseconds from its first row to the
 * commit of its last.
 *
 * <p>Arguments: the checkpoint interval; then for each job its source table's DDL, its target, the target's DDL, whether
 * it upserts, and how many rows it must add.
 */
public final class FlinkPeer {
    private static final int ARGUMENTS_OF_JOB = 5;
    private static final long PATIENCE_MILLIS = 1_200_000;
    private static volatile long firstRow;

    private FlinkPeer() {}

    /** Notes when the first row passes, so that the job's start is not timed. */
    public static final class Stamp extends ScalarFunction {
        private static final long serialVersionUID = 1;

        public Integer eval(Integer value) {
            if (firstRow == 0) {
                firstRow = System.currentTimeMillis();
            }
            return value;
        }
    }

    public static void main(String[] args) {
        try {
            for (int at = 1; at < args.length; at += ARGUMENTS_OF_JOB) {
                TableEnvironment flink = connect(args[0]);
                flink.executeSql(args[at]);
                flink.executeSql(args[at + 2]);
                System.out.println("millis " + run(flink, args[at + 1], args[at + 3], Long.parseLong(args[at + 4])));
            }
            System.exit(0);
        } catch (Exception e) {
            e.printStackTrace();
            // Flink's threads would keep the JVM alive.
            System.exit(1);
        }
    }

    private static TableEnvironment connect(String checkpointInterval) {
        TableEnvironment flink = TableEnvironment.create(Configuration.fromMap(Map.of(
                "parallelism.default",
                String.valueOf(Runtime.getRuntime().availableProcessors()),
                "pipeline.object-reuse",
                "true",
                "execution.checkpointing.interval",
                checkpointInterval,
                "restart-strategy.type",
                "none",
                "table.exec.sink.upsert-materialize",
                "NONE",
                "jobmanager.bind-host",
                "127.0.0.1",
                "taskmanager.bind-host",
                "127.0.0.1",
                "rest.bind-address",
                "127.0.0.1")));
        flink.createTemporarySystemFunction("stamp", Stamp.class);
        flink.executeSql("CREATE CATALOG lake WITH ('type' = 'iceberg', 'catalog-type' = 'hive', 'uri' = '"
                + System.getProperty("metastore") + "')");
        return flink;
    }

    private static long run(TableEnvironment flink, String target, String upserts, long rows) throws Exception {
        Catalog catalog = CatalogUtil.buildIcebergCatalog(
                "lake", Map.of("uri", System.getProperty("metastore")), new org.apache.hadoop.conf.Configuration());
        Table table = catalog.loadTable(TableIdentifier.parse(target));
        long start = System.currentTimeMillis();
        firstRow = 0;
        JobClient job = flink.executeSql("INSERT INTO lake." + target + " /*+ OPTIONS('upsert-enabled' = '" + upserts
                        + "') */ SELECT id, name, stamp(n), price, `at`, body FROM source")
                .getJobClient()
                .orElseThrow();
        while (System.currentTimeMillis() < start + PATIENCE_MILLIS) {
            Thread.sleep(1_000);
            table.refresh();
            long added = 0;
            for (Snapshot snapshot : table.snapshots()) {
                if (snapshot.timestampMillis() > start) {
                    added += Long.parseLong(snapshot.summary().getOrDefault("added-records", "0"));
                }
                if (added >= rows) {
                    job.cancel().get();
                    return snapshot.timestampMillis() - firstRow;
                }
            }
            // This throws what has made the job fail.
            job.getJobExecutionResult().getNow(null);
        }
        throw new IllegalStateException("Flink has not written " + rows + " rows to " + target);
    }
}
