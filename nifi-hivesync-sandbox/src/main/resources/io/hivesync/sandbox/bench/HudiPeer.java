import java.io.IOException;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.util.Utf8;
import org.apache.hadoop.conf.Configuration;
import org.apache.hudi.client.HoodieJavaWriteClient;
import org.apache.hudi.client.common.HoodieJavaEngineContext;
import org.apache.hudi.common.engine.EngineType;
import org.apache.hudi.common.model.HoodieAvroIndexedRecord;
import org.apache.hudi.common.model.HoodieKey;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.config.HoodieWriteConfig;
import org.apache.hudi.storage.hadoop.HadoopStorageConfiguration;

/**
 * Writes the benchmark's rows with Hudi's Java client alone, and prints how long its calls took. Making the rows is not timed. It takes
 * the table's folder, the number of rows of the copy, that of the warm-up, and either the word "copy" or a file of changes.
 */
public final class HudiPeer {
    private static final int ROWS_PER_COMMIT = 200_000;
    private static final long START_MICROS =
            Instant.parse("2024-01-01T00:00:00Z").toEpochMilli() * 1_000;
    private static final Schema ROW = new Schema.Parser().parse("""
            {"type": "record", "name": "item", "fields": [
              {"name": "id", "type": "int"},
              {"name": "name", "type": "string"},
              {"name": "n", "type": "int"},
              {"name": "price", "type": {"type": "fixed", "name": "price", "size": 5, "logicalType": "decimal", "precision": 10, "scale": 2}},
              {"name": "at", "type": {"type": "long", "logicalType": "local-timestamp-micros"}},
              {"name": "body", "type": "string"},
              {"name": "_hs_seq", "type": "string"},
              {"name": "_hoodie_is_deleted", "type": "boolean"}]}""");

    private final HadoopStorageConfiguration storage = new HadoopStorageConfiguration(new Configuration());
    private final Map<Integer, Integer> updates = new HashMap<>();
    private final String folder;
    private long sequence;

    private HudiPeer(String folder) {
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException, NoSuchAlgorithmException {
        System.setProperty("jol.skipDynamicAttach", "true");
        System.setProperty("jol.skipHotspotSAAttach", "true");
        System.setProperty("org.apache.avro.SERIALIZABLE_PACKAGES", "org.apache.hudi");
        int warmUp = Integer.parseInt(args[2]);
        HudiPeer warm = new HudiPeer(Path.of("warm").toUri().toString());
        warm.copy(warmUp);
        warm.write(IntStream.range(0, warmUp).mapToObj(key -> "UPDATE " + key), false);
        HudiPeer peer = new HudiPeer(args[0]);
        int rows = Integer.parseInt(args[1]);
        if (args[3].equals("copy")) {
            System.out.println("millis " + peer.copy(rows));
        } else {
            peer.sequence = rows;
            try (Stream<String> changes = Files.lines(Path.of(args[3]))) {
                System.out.println("millis " + peer.write(changes, false));
            }
        }
        System.exit(0);
    }

    private long copy(int rows) throws IOException, NoSuchAlgorithmException {
        HoodieTableMetaClient.newTableBuilder()
                .setTableType(HoodieTableType.COPY_ON_WRITE)
                .setTableName("item")
                .setRecordKeyFields("id")
                .setOrderingFields("_hs_seq")
                .initTable(storage, folder);
        return write(IntStream.range(0, rows).mapToObj(key -> "INSERT " + key), true);
    }

    /** A copy takes the bulk insert, which looks up no key. */
    private long write(Stream<String> changes, boolean isCopy) throws NoSuchAlgorithmException {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "hoodie.embed.timeline.server", "false",
                "hoodie.write.markers.type", "DIRECT",
                "hoodie.metadata.enable", "false",
                "hoodie.table.ordering.fields", "_hs_seq"));
        HoodieWriteConfig config = HoodieWriteConfig.newBuilder()
                .withEngineType(EngineType.JAVA)
                .withPath(folder)
                .forTable("item")
                .withSchema(ROW.toString())
                .withProperties(settings)
                .build();
        long nanos = 0;
        try (HoodieJavaWriteClient<Object> client =
                new HoodieJavaWriteClient<>(new HoodieJavaEngineContext(storage), config)) {
            for (Iterator<String> left = changes.iterator(); left.hasNext(); ) {
                List<HoodieRecord<Object>> records = new ArrayList<>();
                while (left.hasNext() && records.size() < ROWS_PER_COMMIT) {
                    records.add(recordOf(left.next().split(" ")));
                }
                long start = System.nanoTime();
                String instant = client.startCommit();
                client.commit(instant, isCopy ? client.bulkInsert(records, instant) : client.upsert(records, instant));
                nanos += System.nanoTime() - start;
            }
        }
        return nanos / 1_000_000;
    }

    /** Works out the row as the benchmark's statements do in the source. */
    @SuppressWarnings("unchecked")
    private HoodieRecord<Object> recordOf(String[] change) throws NoSuchAlgorithmException {
        int id = Integer.parseInt(change[1]);
        int times = change[0].equals("UPDATE") ? updates.merge(id, 1, Integer::sum) : 0;
        Schema price = ROW.getField("price").schema();
        Utf8 order = new Utf8(String.format(Locale.ROOT, "%042d", ++sequence));
        GenericRecord row = new GenericData.Record(ROW);
        row.put("id", id);
        row.put("name", "Customer " + id);
        row.put("n", id + times);
        row.put(
                "price",
                new Conversions.DecimalConversion()
                        .toFixed(BigDecimal.valueOf(id + times, 2), price, price.getLogicalType()));
        row.put("at", START_MICROS + id * 1_001L + times * 1_000_000L);
        row.put(
                "body",
                HexFormat.of()
                        .formatHex(
                                MessageDigest.getInstance("SHA-256").digest(change[1].getBytes(StandardCharsets.UTF_8)),
                                0,
                                30));
        row.put("_hs_seq", order);
        boolean isDelete = change[0].equals("DELETE");
        row.put("_hoodie_is_deleted", isDelete);
        HoodieRecord<?> record = new HoodieAvroIndexedRecord(new HoodieKey(change[1], ""), row, order, null, isDelete);
        return (HoodieRecord<Object>) record;
    }
}
