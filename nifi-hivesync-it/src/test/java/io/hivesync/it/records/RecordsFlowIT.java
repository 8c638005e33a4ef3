package io.hivesync.it.records;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.support.LocalStack;
import io.hivesync.it.support.LongTest;
import io.hivesync.nifi.HiveDirectWriteService;
import io.hivesync.nifi.PutHiveChanges;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.FlowQueue;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Plain records through the real NiFi, with its own readers and class loaders. */
@ExtendWith(LocalStack.class)
@LongTest
class RecordsFlowIT {
    private static final String STANDARD = "org.apache.nifi.processors.standard.";

    @Test
    void jsonCsvAndAvroArriveExactly(Stack stack, @TempDir Path folder) throws Exception {
        String table = "flow_" + System.nanoTime();
        stack.hive()
                .run("CREATE TABLE " + table + " (n DECIMAL(12,2), d DATE, ts TIMESTAMP, a ARRAY<STRING>)"
                        + " PARTITIONED BY (format STRING) CLUSTERED BY (d) INTO 2 BUCKETS" + Appending.ACID);
        Files.writeString(
                folder.resolve("1.json"),
                "{\"N\": 19.99, \"d\": \"2024-02-29\", \"ts\": \"2024-03-10T02:30:00.000001Z\", \"a\": [\"中\"]}");
        Files.writeString(folder.resolve("1.csv"), "n,d,ts\r\n19.99,2024-02-29,2024-01-10 02:30:00\r\n");
        Files.writeString(folder.resolve("2.csv"), "n\n1234567.89\n");
        Files.writeString(folder.resolve("3.csv"), "d\n2023-02-30\n");
        // More numbers than are checked at once, so the content is read while the reader has it open.
        Files.writeString(
                folder.resolve("4.csv"),
                IntStream.range(0, 110_000).mapToObj(n -> n + ".5").collect(joining("\n", "n\n", "")));
        Files.write(folder.resolve("1.avro"), RecordsIT.avro("millis", 1));
        Files.write(folder.resolve("2.avro"), RecordsIT.avro("micros", 1));
        Group group = stack.nifi().canvas().createGroup(table);
        try {
            Service direct = group.createService(
                    HiveDirectWriteService.class.getName(),
                    Map.of("Metastore URI", stack.hive().metastoreUri()));
            Map<String, Service> readers = Map.of(
                    "json", group.createService("org.apache.nifi.json.JsonTreeReader", Map.of()),
                    "csv",
                            group.createService(
                                    "org.apache.nifi.csv.CSVReader",
                                    Map.of("Date Format", "yyyy-MM-dd", "Timestamp Format", "yyyy-MM-dd HH:mm:ss")),
                    "avro", group.createService("org.apache.nifi.avro.AvroReader", Map.of()));
            List<FlowQueue> successes = new ArrayList<>();
            List<FlowQueue> failures = new ArrayList<>();
            for (Map.Entry<String, Service> reader : readers.entrySet()) {
                Processor get = group.createProcessor(
                        STANDARD + "GetFile",
                        Map.of("Input Directory", folder.toString(), "File Filter", ".*" + reader.getKey()));
                Processor put = group.createProcessor(
                        PutHiveChanges.class.getName(),
                        Map.of(
                                "Direct Write Service",
                                direct.id(),
                                "Record Reader",
                                reader.getValue().id(),
                                "Table Name",
                                table,
                                "Static Partition Values",
                                "${filename:substringAfter('.')}"));
                group.connect(get, "success", put);
                successes.add(group.collect(put, "success"));
                failures.add(group.collect(put, "failure"));
            }
            group.start();
            Poll.until(
                    "all files to be routed",
                    Duration.ofMinutes(1),
                    () -> attributes(successes).size() + attributes(failures).size() == 7);

            assertThat(attributes(failures))
                    .extracting(flowFile -> flowFile.get("filename"))
                    .containsExactlyInAnyOrder("2.csv", "3.csv");
            assertThat(attributes(successes))
                    .extracting(flowFile -> flowFile.get("record.count"))
                    .contains("110000");
            assertThat(stack.hive()
                            .run("SELECT format, n, CAST(d AS STRING), CAST(ts AS STRING), a FROM " + table
                                    + " WHERE d IS NOT NULL"))
                    .containsExactlyInAnyOrder(
                            "json\t19.99\t2024-02-29\t2024-03-10 02:30:00.000001\t[\"中\"]",
                            "csv\t19.99\t2024-02-29\t2024-01-10 02:30:00\tNULL",
                            "avro\tNULL\t1970-01-02\t1970-01-01 00:00:00.001\tNULL",
                            "avro\tNULL\t1970-01-02\t1970-01-01 00:00:00.000001\tNULL");
        } finally {
            group.remove();
        }
    }

    private static List<Map<String, String>> attributes(List<FlowQueue> queues) throws IOException {
        List<Map<String, String>> all = new ArrayList<>();
        for (FlowQueue queue : queues) {
            all.addAll(queue.flowFiles());
        }
        return all;
    }
}
