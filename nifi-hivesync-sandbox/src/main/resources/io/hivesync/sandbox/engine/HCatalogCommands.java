import java.util.ArrayList;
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
import org.apache.hive.hcatalog.data.schema.HCatFieldSchema;

/**
 * Runs each argument as a command of HCatClient, and prints what it finds.
 *
 * <ul>
 *   <li>{@code list DATABASE} prints the database, and its tables with their columns and partitions.
 *   <li>{@code create DATABASE TABLE ACID NAME:TYPE...} makes an ORC table, where ACID is true or false.
 * </ul>
 */
public final class HCatalogCommands {
    private HCatalogCommands() {}

    public static void main(String[] commands) throws Exception {
        Configuration configuration = new Configuration();
        configuration.set("hive.metastore.uris", System.getProperty("metastore"));
        HCatClient client = HCatClient.create(configuration);
        for (String command : commands) {
            List<String> words = List.of(command.split(" "));
            switch (words.get(0)) {
                case "list" -> list(client, words.get(1));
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
