package io.hivesync.it.records;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.hivesync.hive.acid.AcidTransaction;
import io.hivesync.hive.acid.Delta;
import io.hivesync.hive.acid.RowId;
import io.hivesync.hive.acid.TableAccess;
import io.hivesync.hive.acid.TableWriter;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.CompactionType;
import org.apache.hadoop.hive.metastore.api.ShowCompactRequest;
import org.apache.nifi.csv.CSVReader;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Buckets and partitions, against those that Hive itself gives the same rows. */
@ExtendWith(LocalStack.class)
class LayoutsIT {
    private static final String BUCKET = "CAST(shiftright(ROW__ID.bucketid, 16) & 4095 AS INT)";

    private final HiveLine line;
    private final Appending put;

    LayoutsIT(HiveServer hive) throws Exception {
        line = hive.line();
        put = new Appending(hive);
    }

    @AfterEach
    void close() {
        put.close();
    }

    private static final Map<String, List<String>> SAMPLES = new TreeMap<>(Map.ofEntries(
            Map.entry("BOOLEAN", List.of("true", "false")),
            Map.entry("TINYINT", List.of("-128", "0", "5", "127")),
            Map.entry("SMALLINT", List.of("-32768", "0", "5", "300")),
            Map.entry("INT", List.of("-2147483648", "0", "007", "70000")),
            Map.entry("BIGINT", List.of("-9223372036854775807", "0", "5", "5000000000")),
            Map.entry("FLOAT", List.of("-1.5", "0", "0.1", "3e20")),
            Map.entry("DOUBLE", List.of("-1.5", "0", "0.1", "3e200")),
            Map.entry("DECIMAL(9,2)", List.of("-1.5", "0", "100", "12.34", "7.10")),
            Map.entry("DECIMAL(38,10)", List.of("-1.5", "0", "100", "1234567890123456789012.0123456789")),
            Map.entry("STRING", List.of("longer than the others", "", "a", "中é", "b ")),
            Map.entry("VARCHAR(9)", List.of("longer", "", "a", "中é", "b ")),
            Map.entry("CHAR(9)", List.of("longer", "a", "中é", "b ")),
            Map.entry("BINARY", List.of("longer than the others", "", "a", "中é")),
            Map.entry("DATE", List.of("1969-12-31", "1970-01-01", "2024-02-29", "9999-12-31")),
            Map.entry(
                    "TIMESTAMP",
                    List.of("1960-01-01 00:00:00.25", "2024-03-10 02:30:00", "2100-01-01 01:02:03.123456789"))));

    static Stream<Arguments> bucketColumns() {
        return Stream.of(1, 2)
                .flatMap(version -> SAMPLES.keySet().stream()
                        .filter(type -> !type.equals(version == 1 ? "TIMESTAMP" : "BINARY"))
                        .map(type -> Arguments.of(type, version)));
    }

    /** Rows from Hive have n from 0, and ours have the same k with n from 100. The last k is NULL. */
    private void insertBothWays(String type, String insert) throws Exception {
        List<String> values = SAMPLES.get(type);
        put.hive(insert + " SELECT n, CAST(k AS " + type + ") FROM (SELECT posexplode(array("
                + values.stream().map(value -> "'" + value + "', ").collect(joining())
                + "CAST(NULL AS STRING))) AS (n, k)) s");
        String json = IntStream.range(0, values.size())
                .mapToObj(n -> "{\"n\": " + (100 + n) + ", \"k\": \"" + values.get(n) + "\"}")
                .collect(joining("\n"));
        assertThat(put.put("t", json + "{\"n\": " + (100 + values.size()) + "}"))
                .isEmpty();
    }

    private void assertPairsAgree(String query) throws Exception {
        Map<Integer, String> rows = new TreeMap<>();
        put.hive(query).stream()
                .map(row -> row.split("\t", 2))
                .forEach(row -> rows.put(Integer.valueOf(row[0]), row[1]));
        assertThat(rows.keySet().stream().filter(n -> n >= 100).map(rows::get).toList())
                .isNotEmpty()
                .isEqualTo(rows.keySet().stream()
                        .filter(n -> n < 100)
                        .map(rows::get)
                        .toList());
    }

    private void assumeHiveInsertsBy(int version) {
        assumeTrue(
                version == 2 || line == HiveLine.FOUR,
                "Hive 3.1 inserts these rows by version 2, whatever the table says.");
    }

    private static String clustered(String columns, int buckets, int version) {
        return " CLUSTERED BY (" + columns + ") INTO " + buckets + " BUCKETS STORED AS ORC"
                + " TBLPROPERTIES ('transactional'='true', 'bucketing_version'='" + version + "');";
    }

    @ParameterizedTest
    @MethodSource("bucketColumns")
    @LongTest
    void eachTypeHasHivesBucket(String type, int version) throws Exception {
        assumeHiveInsertsBy(version);
        put.hive("CREATE TABLE t (n INT, k " + type + ")" + clustered("k", 7, version));
        insertBothWays(type, "INSERT INTO t");
        assertPairsAgree("SELECT n, " + BUCKET + " FROM t");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    @LongTest
    void nestedAndSeveralColumnsHaveHivesBucket(int version) throws Exception {
        assumeHiveInsertsBy(version);
        put.hive(
                "CREATE TABLE t (n INT, a ARRAY<INT>, s STRUCT<x:STRING,y:BIGINT>, k INT, m MAP<INT,STRING>)"
                        + clustered("k, a, s, m", 7, version)
                        + "INSERT INTO t SELECT n, array(n, 5), named_struct('x', 'a', 'y', n * 3L), n, map(n, 'v') FROM (SELECT explode(array(0, 1, 2, 3, 4)) n) s");
        assertThat(put.put(
                        "t",
                        IntStream.range(0, 5)
                                .mapToObj(n ->
                                        "{\"n\":%d,\"a\":[%d,5],\"s\":{\"x\":\"a\",\"y\":%d},\"k\":%d,\"m\":{\"%d\":\"v\"}}"
                                                .formatted(100 + n, n, n * 3, n, n))
                                .collect(joining())))
                .isEmpty();
        assertPairsAgree("SELECT n, " + BUCKET + " FROM t");
    }

    static Stream<String> partitionColumns() {
        return SAMPLES.keySet().stream().filter(type -> !type.equals("BINARY"));
    }

    @ParameterizedTest
    @MethodSource("partitionColumns")
    @LongTest
    void eachTypeHasHivesPartition(String type) throws Exception {
        put.hive("CREATE TABLE t (n INT) PARTITIONED BY (k " + type + ")" + Appending.ACID);
        insertBothWays(type, "SET hive.exec.dynamic.partition.mode=nonstrict; INSERT INTO t PARTITION (k)");
        Function<String, List<String>> partitionsOf = delta -> files().stream()
                .filter(file -> file.contains(delta))
                .map(file -> file.substring(0, file.indexOf('/')))
                .sorted()
                .toList();
        assertThat(partitionsOf.apply("delta_0000002")).isNotEmpty().isEqualTo(partitionsOf.apply("delta_0000001"));
    }

    private List<String> files() {
        try {
            return put.files("t");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void hivePrunesUpdatesAndCompactsWhatWasWritten() throws Exception {
        put.hive("CREATE TABLE t (n INT, k INT) PARTITIONED BY (p STRING)" + clustered("k", 3, 2)
                + "INSERT INTO t PARTITION (p='a/b=%') SELECT n, n FROM (SELECT explode(array(0, 1, 2, 3, 4, 5)) n) s");
        assertThat(put.put(
                        "t",
                        IntStream.range(0, 6)
                                .mapToObj(n -> "{\"n\":%d,\"k\":%d,\"p\":\"a/b=%%\"}".formatted(100 + n, n))
                                .collect(joining())))
                .isEmpty();
        assertPairsAgree("SELECT n, " + BUCKET + " FROM t");
        assertThat(put.hive("SELECT COUNT(*) FROM t")).containsExactly("12");
        String pruned =
                "SET hive.tez.bucket.pruning=true; SET hive.optimize.index.filter=true; SET hive.fetch.task.conversion=none;";
        assertThat(put.hive(pruned + "EXPLAIN EXTENDED SELECT n FROM t WHERE k = 4"))
                .anyMatch(step -> step.contains("buckets included"));
        assertThat(put.hive(pruned + "SELECT n FROM t WHERE k = 4")).containsExactlyInAnyOrder("4", "104");
        put.hive("UPDATE t SET n = n + 10 WHERE k > 2; ALTER TABLE t PARTITION (p='a/b=%') COMPACT 'major' AND WAIT");
        assertThat(files()).anyMatch(file -> file.startsWith("p=a%2Fb%3D%25/base_"));
        assertThat(put.hive("SELECT n FROM t WHERE k IN (0, 4)")).containsExactlyInAnyOrder("0", "100", "14", "114");
        assertPairsAgree("SELECT n, " + BUCKET + " FROM t");
    }

    @Test
    void partitionsMayBeStaticOddEmptyOrElsewhere() throws Exception {
        put.hive("CREATE TABLE t (n INT) PARTITIONED BY (y INT, p STRING)" + Appending.ACID);
        String elsewhere = put.service.warehouse().table(put.name("t")).folder() + "/elsewhere";
        put.hive("ALTER TABLE t ADD PARTITION (y=7, p='own'); ALTER TABLE t PARTITION (y=7, p='own') SET LOCATION '"
                + elsewhere + "'; ALTER TABLE t ADD COLUMNS (late INT)");
        put.runner.setProperty("Static Partition Values", " 007 ");
        assertThat(put.put(
                        "t",
                        "{\"n\":1,\"p\":\"own\",\"late\":5} {\"n\":2,\"p\":\"\"} {\"n\":3} {\"n\":4,\"y\":7,\"p\":\"../ 中'#*:?\\\\{[^\\n+\"}",
                        "{\"n\":5,\"p\":\"never\"} {\"n\":6,\"y\":8}",
                        "{\"n\":7,\"p\":\"" + "/".repeat(90) + "\"}"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("Record 2, column y", "Static Partition Values"),
                        error -> assertThat(error).contains("Record 1, column p", "too long"));
        assertThat(put.hive("SELECT n, y, p, late FROM t"))
                .containsExactlyInAnyOrder(
                        "1\t7\town\t5",
                        "2\t7\t__HIVE_DEFAULT_PARTITION__\tNULL",
                        "3\t7\t__HIVE_DEFAULT_PARTITION__\tNULL",
                        "4\t7\t../ 中'#*:?\\{[^\n+\tNULL");
        assertThat(put.hive("SHOW PARTITIONS t")).hasSize(3);
        assertThat(files()).anyMatch(file -> file.startsWith("elsewhere/delta_"));
    }

    @Test
    void racingWritersShareNewPartitions() throws Exception {
        put.hive("CREATE TABLE t (n BIGINT) PARTITIONED BY (p INT)" + Appending.ACID);
        Callable<Boolean> write = () -> {
            try (AcidTransaction transaction = begin()) {
                write(transaction, 5, 1);
                transaction.commit();
            }
            return true;
        };
        ExecutorService threads = Executors.newFixedThreadPool(3);
        try {
            for (Future<Boolean> done : threads.invokeAll(List.of(write, write, write))) {
                done.get();
            }
        } finally {
            threads.shutdown();
        }
        assertThat(put.hive("SELECT p FROM t")).hasSize(15);
    }

    private AcidTransaction begin() throws IOException {
        return AcidTransaction.begin(
                put.service.warehouse().metastore(), Map.of(put.name("t"), TableAccess.APPEND), () -> false);
    }

    private TableWriter writer(AcidTransaction transaction) throws IOException {
        Warehouse warehouse = put.service.warehouse();
        return new TableWriter(transaction, warehouse.table(put.name("t")));
    }

    private void write(AcidTransaction transaction, int partitions, long n) throws IOException {
        try (TableWriter writer = writer(transaction)) {
            for (int p = 0; p < partitions; p++) {
                writer.insert(List.of(String.valueOf(p)), List.of(n));
            }
            writer.finish();
        }
    }

    @Test
    @LongTest
    void statisticsAreWithdrawnRowsMoveAndAbortedWritesAreCleaned() throws Exception {
        put.hive("CREATE TABLE t (n BIGINT) PARTITIONED BY (p INT)" + Appending.ACID);
        assertThat(put.put("t", "{\"n\":1,\"p\":0}")).isEmpty();
        String analyze =
                "ANALYZE TABLE t PARTITION (p) COMPUTE STATISTICS; ANALYZE TABLE t PARTITION (p) COMPUTE STATISTICS FOR COLUMNS";
        put.hive(analyze);
        try (AcidTransaction transaction = begin()) {
            write(transaction, 1, 2);
            put.hive(analyze);
            transaction.commit();
        }
        assertThat(put.hive("SELECT COUNT(*), MAX(n) FROM t")).containsExactly("2\t2");
        try (AcidTransaction transaction = begin();
                TableWriter writer = writer(transaction)) {
            Warehouse warehouse = put.service.warehouse();
            Delta.of(transaction, warehouse.table(put.name("t")), List.of("0"))
                    .delete(List.of(new RowId(1, 1 << 29, 0)));
            writer.insert(List.of("1"), List.of(1L));
            writer.finish();
            transaction.commit();
        }
        List<String> committed = files();
        try (AcidTransaction transaction = begin()) {
            write(transaction, 1, 3);
        }
        List<String> aborted =
                files().stream().filter(file -> !committed.contains(file)).toList();
        assertThat(aborted).hasSize(1);
        put.hive("ALTER TABLE t PARTITION (p=0) COMPACT 'major'");
        Poll.until(
                "the aborted write to be cleaned",
                Duration.ofMinutes(3),
                () -> !folderOf(aborted.get(0)).toFile().exists());
        assertThat(put.hive("SELECT n, p FROM t")).containsExactlyInAnyOrder("2\t0", "1\t1");
    }

    private Path folderOf(String file) throws IOException {
        return Path.of(put.service.warehouse().table(put.name("t")).folder().toUri())
                .resolve(file)
                .getParent();
    }

    @Test
    @LongTest
    void moreRowsThanTheBufferHoldsGoToFurtherStatements() throws Exception {
        put.hive("CREATE TABLE t (n INT, body STRING) PARTITIONED BY (p INT)" + clustered("n", 3, 2));
        put.read(new CSVReader(), Map.of());
        assertThat(put.put(
                        "t",
                        IntStream.range(0, 100_000)
                                .mapToObj(n -> n + "," + "x".repeat(400) + "," + n % 2)
                                .collect(joining("\n", "n,body,p\n", ""))))
                .isEmpty();
        assertThat(files()).anyMatch(file -> file.contains("_0001/"));
        String sums = "SELECT COUNT(*), SUM(n) FROM t";
        put.hive("DELETE FROM t WHERE n % 10 = 0");
        assertThat(put.hive(sums)).containsExactly("90000\t4500000000");
        put.hive(
                "ALTER TABLE t PARTITION (p=0) COMPACT 'major' AND WAIT; ALTER TABLE t PARTITION (p=1) COMPACT 'minor' AND WAIT");
        assertThat(put.hive(sums)).containsExactly("90000\t4500000000");
    }

    @Test
    @LongTest
    void aPartitionWithManyDeltasIsCompacted() throws Exception {
        put.hive("CREATE TABLE t (n INT) PARTITIONED BY (p STRING)" + Appending.ACID);
        put.runner.setProperty("Max Round Size", "1 B");
        for (int i = 0; i < 20; i++) {
            put.runner.enqueue("{\"n\":1,\"p\":\"a/b\"}", Map.of("table", "t"));
        }
        put.runner.run(20, false);
        // Hive's initiator would ask for a major one, as there is no base.
        Poll.until(
                "a minor compaction",
                Duration.ofMinutes(1),
                () -> put
                        .service
                        .warehouse()
                        .metastore()
                        .ask(client -> client.show_compact(new ShowCompactRequest()))
                        .getCompacts()
                        .stream()
                        .anyMatch(one -> one.getDbname().equals(put.database)
                                && "p=a%2Fb".equals(one.getPartitionname())
                                && one.getType() == CompactionType.MINOR));
        put.runner.stop();
    }

    @Test
    void aHashThatIsNotTheValuesAloneIsRefused() throws Exception {
        put.hive("CREATE TABLE b (k BINARY)" + clustered("k", 2, 2) + "CREATE TABLE t (k TIMESTAMP)"
                + clustered("k", 2, 1));
        assertThat(put.put("b", "{}")).singleElement().asString().contains("BINARY", "PutHiveQL");
        assertThat(put.put("t", "{}")).singleElement().asString().contains("TIMESTAMP", "PutHiveQL");
    }

    @Test
    void tooManyPartitionsAreRefusedBeforeAnyIsMade() throws Exception {
        put.hive("CREATE TABLE t (n INT) PARTITIONED BY (p INT)" + Appending.ACID);
        assertThat(put.put(
                        "t",
                        IntStream.rangeClosed(0, 1000)
                                .mapToObj("{\"n\":1,\"p\":%d}"::formatted)
                                .collect(joining())))
                .singleElement()
                .asString()
                .contains("record 1001", "more than 1000 partitions", "Split");
        assertThat(put.hive("SHOW PARTITIONS t")).isEmpty();
    }
}
