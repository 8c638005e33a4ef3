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
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.type", "hive")
                .config("spark.sql.catalog.lake.uri", System.getProperty("metastore"))
                .config("spark.sql.defaultCatalog", "lake")
                .getOrCreate()) {
            for (String statement : statements) {
                for (Row row : spark.sql(statement).collectAsList()) {
                    System.out.println("row\t" + row.mkString("\t"));
                }
            }
        }
    }
}
