import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hive.hcatalog.api.HCatClient;
import org.apache.hive.hcatalog.api.HCatCreateDBDesc;
import org.apache.hive.hcatalog.api.HCatCreateTableDesc;
import org.apache.hive.hcatalog.api.HCatTable;
import org.apache.hive.hcatalog.common.HCatException;
import org.apache.hive.hcatalog.data.HCatRecord;
import org.apache.hive.hcatalog.data.schema.HCatFieldSchema;
import org.apache.hive.hcatalog.data.transfer.DataTransferFactory;
import org.apache.hive.hcatalog.data.transfer.ReadEntity;
import org.apache.hive.hcatalog.data.transfer.ReaderContext;

/**
 * Runs each argument as a command of HCatalog's clients, and prints what it finds.
 *
 * <ul>
 *   <li>{@code list DATABASE} prints the database, and its tables with their columns and partitions.
 *   <li>{@code read DATABASE TABLE N} prints the first N values of each row, or the reader's failure.
 *   <li>{@code create DATABASE TABLE ACID NAME:TYPE...} makes an ORC table, where ACID is true or false.
 * </ul>
 */
public final class HCatalogCommands {
    private static final Map<String, String> SETTINGS = Map.of("hive.metastore.uris", System.getProperty("metastore"));

    private HCatalogCommands() {}

    public static void main(String[] commands) throws Exception {
        Configuration configuration = new Configuration();
        SETTINGS.forEach(configuration::set);
        HCatClient client = HCatClient.create(configuration);
        for (String command : commands) {
            List<String> words = List.of(command.split(" "));
            switch (words.get(0)) {
                case "list" -> list(client, words.get(1));
                case "read" -> read(words.get(1), words.get(2), Integer.parseInt(words.get(3)));
                default -> create(client, words.get(1), words.get(2), words.get(3), words.subList(4, words.size()));
            }
        }
        // The cache of clients has a thread that would keep the JVM alive.
        System.exit(0);
    }

    private static void list(HCatClient client, String database) throws HCatException {
        client.listDatabaseNamesByPattern(database).forEach(name -> print(List.of("database", name)));
        for (String name : client.listTableNamesByPattern(database, "*")) {
            HCatTable table = client.getTable(database, name);
            print(List.of("table", name, String.valueOf(table.getTblProps().get("comment"))));
            for (HCatFieldSchema column : table.getCols()) {
                print(List.of(
                        "column", name, column.getName(), column.getTypeString(), String.valueOf(column.getComment())));
            }
            if (!table.getPartCols().isEmpty()) {
                client.getPartitions(database, name)
                        .forEach(partition ->
                                print(List.of("partition", name, String.join("/", partition.getValues()))));
            }
        }
    }

    private static void read(String database, String table, int columns) {
        try {
            ReadEntity entity = new ReadEntity.Builder()
                    .withDatabase(database)
                    .withTable(table)
                    .build();
            ReaderContext splits =
                    DataTransferFactory.getHCatReader(entity, SETTINGS).prepareRead();
            for (int split = 0; split < splits.numSplits(); split++) {
                for (Iterator<HCatRecord> rows =
                                DataTransferFactory.getHCatReader(splits, split).read();
                        rows.hasNext(); ) {
                    print(rows.next().getAll().subList(0, columns));
                }
            }
        } catch (HCatException | RuntimeException e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            print(List.of("failure", String.valueOf(cause.getMessage())));
        }
    }

    private static void create(HCatClient client, String database, String name, String acid, List<String> columns)
            throws HCatException {
        List<HCatFieldSchema> fields = new ArrayList<>();
        for (String column : columns) {
            String[] parts = column.split(":");
            fields.add(new HCatFieldSchema(parts[0], TypeInfoFactory.getPrimitiveTypeInfo(parts[1]), ""));
        }
        client.createDatabase(
                HCatCreateDBDesc.create(database).ifNotExists(true).build());
        HCatTable table = new HCatTable(database, name)
                .cols(fields)
                .fileFormat("orcfile")
                .tblProps(Map.of("transactional", acid));
        client.createTable(HCatCreateTableDesc.create(table).build());
    }

    private static void print(List<?> values) {
        System.out.println(values.stream().map(String::valueOf).collect(Collectors.joining("\t", "row\t", "")));
    }
}
