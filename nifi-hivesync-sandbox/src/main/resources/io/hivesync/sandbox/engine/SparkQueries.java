import java.util.Map;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs each argument as a statement of Spark SQL, and prints its rows. */
public final class SparkQueries {
    private SparkQueries() {}

    public static void main(String[] statements) {
        try (SparkSession spark = SparkSession.builder()
                .master("local[2]")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.ui.enabled", "false")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.datetime.java8API.enabled", "true")
                .config("spark.sql.shuffle.partitions", "2")
                .config(System.getProperty("client") != null ? withHudi() : withIceberg())
                .getOrCreate()) {
            for (String statement : statements) {
                for (Row row : spark.sql(statement).collectAsList()) {
                    System.out.println("row\t" + row.mkString("\t"));
                }
            }
        }
    }

    private static Map<String, Object> withIceberg() {
        return Map.of(
                "spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog",
                "spark.sql.catalog.lake.type", "hive",
                "spark.sql.catalog.lake.uri", System.getProperty("metastore"),
                "spark.sql.defaultCatalog", "lake");
    }

    /** The system property {@code client} names the folder of a metastore client that works with Hive 4. */
    private static Map<String, Object> withHudi() {
        return Map.of(
                "spark.serializer", "org.apache.spark.serializer.KryoSerializer",
                "spark.sql.extensions", "org.apache.spark.sql.hudi.HoodieSparkSessionExtension",
                "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.hudi.catalog.HoodieCatalog",
                "spark.sql.catalogImplementation", "hive",
                "spark.sql.hive.metastore.version", "3.1.3",
                "spark.sql.hive.metastore.jars", "path",
                "spark.sql.hive.metastore.jars.path", "file://" + System.getProperty("client") + "/*.jar",
                "spark.sql.parquet.datetimeRebaseModeInRead", "CORRECTED");
    }
}
