package io.hivesync.it.records;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.Relay;
import io.hivesync.sandbox.hive.HiveServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.nifi.avro.AvroReader;
import org.apache.nifi.csv.CSVReader;
import org.apache.nifi.util.LogMessage;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;

/** Values from NiFi's own readers arrive exactly, or are refused. The readers run in a zone that is not UTC. */
@ExtendWith(LocalStack.class)
@Isolated
class RecordsIT {
    private static final String TIMES = """
            {"type": "record", "name": "r", "fields": [
              {"name": "d", "type": {"type": "int", "logicalType": "date"}},
              {"name": "ts", "type": {"type": "long", "logicalType": "timestamp-%s"}}]}""";

    private final TimeZone usualZone = TimeZone.getDefault();
    private final HiveServer hive;
    private final Appending put;

    RecordsIT(HiveServer hive) throws Exception {
        this.hive = hive;
        put = new Appending(hive);
        TimeZone.setDefault(TimeZone.getTimeZone("America/St_Johns"));
    }

    @AfterEach
    void close() {
        TimeZone.setDefault(usualZone);
        put.close();
    }

    @Test
    void jsonOfEveryTypeSharesOneTransaction() throws Exception {
        put.hive("""
                CREATE TABLE t (id INT, ok BOOLEAN, f FLOAT, price DECIMAL(20,2), c CHAR(3), b BINARY, d DATE, ts TIMESTAMP,
                  a ARRAY<ARRAY<DATE>>, m MAP<INT,STRING>, s STRUCT<x:INT,inner_list:ARRAY<STRUCT<y:TIMESTAMP>>>, u UNIONTYPE<INT,STRING>)""" + Appending.ACID);
        assertThat(put.put(
                        "T",
                        """
                {"ID": " 1 ", "Ok": "TRUE", "f": 0.1, "price": "123456789012345678.90", "c": "ab", "b": [104, 105], "d": "1000-01-01",
                 "ts": "2024-03-10T02:30:00.123456789+01:00", "a": [["2024-02-29", null], []], "m": {"1": "x", "2": null},
                 "s": {"X": 1, "inner_list": [{"y": "2024-03-10 02:30"}]}, "u": "5"}""",
                        "{\"id\": 9} {\"id\": 2147483648}",
                        "[{\"id\": 2, \"ok\": 0, \"price\": 19.99, \"d\": \"\", \"u\": 5, \"spare\": null}]"))
                .singleElement()
                .asString()
                .contains("Record 2, column id", "out of range")
                .doesNotContain("2147483648");
        assertThat(
                        put.hive(
                                "SELECT id, ok, f, price, c, CAST(b AS STRING), CAST(d AS STRING), CAST(ts AS STRING), a, m, s, u FROM t"))
                .containsExactly(
                        "1\ttrue\t0.1\t123456789012345678.90\tab \thi\t1000-01-01\t2024-03-10 01:30:00.123456789\t[[\"2024-02-29\",null],[]]"
                                + "\t{1:\"x\",2:null}\t{\"x\":1,\"inner_list\":[{\"y\":\"2024-03-10 02:30:00\"}]}\t{1:\"5\"}",
                        "2\tfalse\tNULL\t19.99" + "\tNULL".repeat(7) + "\t{0:5}");
        assertThat(put.files("t")).hasSize(1);
    }

    @Test
    void whatWouldChangeIsRefused() throws Exception {
        put.hive(
                "CREATE TABLE t (n TINYINT, price DECIMAL(20,2), v VARCHAR(2), d DATE, ts TIMESTAMP, s STRUCT<x:INT>, a ARRAY<INT>)"
                        + Appending.ACID);
        Map<String, String> causes = new LinkedHashMap<>();
        causes.put("{\"n\": 128}", "column n: the value for this tinyint is out of range");
        causes.put("{\"n\": 1.5}", "too many decimal places");
        causes.put("{\"price\":123456789012345678.91}", "has rounded");
        causes.put("{\"v\": \"abc\"}", "too long");
        causes.put("{\"v\": \"\\ud800\"}", "surrogate");
        causes.put("{\"d\": \"2023-02-29\"}", "does not exist");
        causes.put("{\"d\": \"01/02/2024\"}", "such as 2024-12-31");
        causes.put("{\"ts\": 1700000000}", "such as 2024-12-31");
        causes.put("{\"n\": 1, \"extra\": 1}", "column extra: the table has no such column");
        causes.put("{\"s\": {\"x\": 1, \"z\": 2}}", "column s.z");
        causes.put("{\"a\": 1}", "not an array");
        causes.put("{\"n\": 1, \"N\": 2}", "two fields");
        causes.put("{\"n\": 1} {\"n\": ", "cannot be read");
        List<String> errors = put.put("t", causes.keySet().toArray(String[]::new));
        assertThat(errors)
                .zipSatisfy(
                        List.copyOf(causes.values()),
                        (error, cause) -> assertThat(error).contains(cause));
        assertThat(put.files("t")).isEmpty();
    }

    @Test
    void csvIsRefusedOnlyWhereItsReaderChangedIt() throws Exception {
        put.hive("CREATE TABLE t (zip STRING, price DECIMAL(12,2))" + Appending.ACID);
        String zeros = "zip,price\n01234,1\n";
        String digits = "zip,price\nx,1234567.89\n";
        put.read(new CSVReader(), Map.of());
        assertThat(put.put("t", "\uFEFFZip, Price\r\n12345, 19.90\r\n,\r\n", zeros, digits))
                .satisfiesExactly(
                        error -> assertThat(error).contains("column zip", "spelling", "Use String Fields From Header"),
                        error -> assertThat(error).contains("column price", "rounded"));
        put.read(new CSVReader(), Map.of("schema-access-strategy", "csv-header-derived"));
        assertThat(put.put("t", zeros, digits)).isEmpty();
        assertThat(put.hive("SELECT * FROM t"))
                .containsExactlyInAnyOrder("12345\t19.90", "01234\t1.00", "x\t1234567.89");
    }

    @Test
    void timesNeverDependOnTheZone() throws Exception {
        put.hive("CREATE TABLE t (d DATE, ts TIMESTAMP)" + Appending.ACID);
        put.read(new CSVReader(), Map.of("Date Format", "dd.MM.yyyy", "Timestamp Format", "dd.MM.yyyy HH:mm:ss"));
        assertThat(put.put("t", "d,ts\n02.01.2024,02.01.2024 23:04:05")).isEmpty();
        put.read(new CSVReader(), Map.of("Timestamp Format", "yyyy-MM-dd'T'HH:mm:ssXXX"));
        assertThat(put.put("t", "ts\n2024-01-02T23:04:05+02:00"))
                .singleElement()
                .asString()
                .contains("zone");
        put.read(new AvroReader(), Map.of());
        put.runner.enqueue(avro("millis", 86_400_001L), Map.of("table", "t"));
        put.runner.enqueue(avro("micros", 86_400_000_001L), Map.of("table", "t"));
        assertThat(put.run()).isEmpty();
        put.runner.removeProperty("Record Reader");
        put.runner.enqueue(avro("millis", 2), Map.of("table", "t"));
        assertThat(put.put("t", "{}")).singleElement().asString().contains("Set a Record Reader");
        assertThat(put.hive("SELECT CAST(d AS STRING), CAST(ts AS STRING) FROM t"))
                .containsExactlyInAnyOrder(
                        "2024-01-02\t2024-01-02 23:04:05",
                        "1970-01-02\t1970-01-02 00:00:00.001",
                        "1970-01-02\t1970-01-02 00:00:00.000001",
                        "1970-01-02\t1970-01-01 00:00:00.002");
    }

    static byte[] avro(String unit, long time) throws IOException {
        Schema schema = new Schema.Parser().parse(TIMES.formatted(unit));
        GenericRecord record = new GenericData.Record(schema);
        record.put("d", 1);
        record.put("ts", time);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileWriter<GenericRecord> file = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
            file.create(schema, bytes).append(record);
        }
        return bytes.toByteArray();
    }

    @Test
    void constraintsHold() throws Exception {
        put.hive(
                "CREATE TABLE t (id INT NOT NULL, word STRING DEFAULT 'none', n BIGINT DEFAULT 7L, d DATE DEFAULT DATE '2024-01-02',"
                        + " ts TIMESTAMP DEFAULT CURRENT_TIMESTAMP(), who STRING DEFAULT CURRENT_USER())"
                        + Appending.ACID);
        assertThat(put.put(
                        "t",
                        "{\"id\":1,\"who\":\"a\"} {\"id\":2,\"word\":null,\"who\":null}",
                        "{\"who\":\"a\"}",
                        "{\"id\":3}"))
                .satisfiesExactly(
                        error -> assertThat(error).contains("column id", "NOT NULL"),
                        error -> assertThat(error).contains("column who", "DEFAULT"));
        assertThat(put.hive("SELECT id, word, n, CAST(d AS STRING), ts IS NULL FROM t"))
                .containsExactly("1\tnone\t7\t2024-01-02\tfalse", "2\tNULL\t7\t2024-01-02\tfalse");
    }

    @Test
    void unfitTablesAreRefusedWithARemedy() throws Exception {
        put.hive("CREATE EXTERNAL TABLE plain (n INT) STORED AS ORC;"
                + "CREATE TABLE only_inserts (n INT) STORED AS ORC TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only');"
                + "CREATE TABLE checked (n INT CHECK (n > 0))" + Appending.ACID);
        Map.of(
                        "plain",
                        "PutHiveQL",
                        "only_inserts",
                        "full ACID",
                        "checked",
                        "CHECK",
                        "absent",
                        "Create it",
                        "",
                        "no table's name")
                .forEach((table, remedy) -> assertThat(put.put(table, "{\"n\":1}"))
                        .singleElement()
                        .asString()
                        .contains(remedy));
    }

    @Test
    void thePoolAndTheCoordinatorAreRequiredOnlyForMirrors() {
        put.runner.assertValid();
        put.runner.removeProperty("Database Name");
        put.runner.removeProperty("Table Name");
        put.runner.assertNotValid();
    }

    @Test
    void anOutageLeavesFlowFilesQueuedAndPauses() throws Exception {
        try (Relay relay = new Relay(hive.metastorePort());
                Appending cutOff = new Appending(hive, "127.0.0.1:" + relay.port())) {
            cutOff.hive("CREATE TABLE t (n INT)" + Appending.ACID);
            relay.dieAfter(1);
            cutOff.runner.enqueue("{\"n\":1}", Map.of("table", "t"));
            cutOff.runner.run();
            assertThat(cutOff.runner.getQueueSize().getObjectCount()).isEqualTo(1);
            assertThat(cutOff.runner.getLogger().getWarnMessages())
                    .singleElement()
                    .extracting(LogMessage::getMsg)
                    .asString()
                    .contains("next try is in 1 s");
        }
    }
}
