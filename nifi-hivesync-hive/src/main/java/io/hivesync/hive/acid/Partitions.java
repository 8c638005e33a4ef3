package io.hivesync.hive.acid;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Names, finds and creates partitions. */
public final class Partitions {
    static final int PER_REQUEST = 100;
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";

    private Partitions() {}

    /** Returns the partition value that stands for NULL and for empty text. */
    public static String defaultValue(Metastore metastore) throws IOException {
        return metastore.ask(
                client -> client.get_config_value("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__"));
    }

    /** Returns the regular expression that partition values must match, which is empty if the site has set none. */
    public static String allowedValues(Metastore metastore) throws IOException {
        return metastore.ask(client -> client.get_config_value("hive.metastore.partition.name.whitelist.pattern", ""));
    }

    /** Returns a partition's name, such as {@code day=2024-12-31/path=a%2Fb}. */
    public static String name(Table table, List<String> values) {
        return IntStream.range(0, values.size())
                .mapToObj(i -> escape(table.getPartitionKeys().get(i).getName()) + "=" + escape(values.get(i)))
                .collect(joining("/"));
    }

    private static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter < ' ' || ESCAPED.indexOf(letter) >= 0) {
                escaped.append(String.format(Locale.ROOT, "%%%02X", (int) letter));
            } else {
                escaped.append(letter);
            }
        }
        return escaped.toString();
    }

    public static List<Partition> all(Metastore metastore, HiveName table) throws IOException {
        return metastore.ask(client -> client.get_partitions(table.database(), table.table(), (short) -1));
    }

    static List<Partition> named(Metastore metastore, HiveName table, List<String> names) throws IOException {
        return metastore.ask(client -> client.get_partitions_by_names(table.database(), table.table(), names));
    }

    /** Returns the partition with these values, and creates it if it is missing. */
    public static Partition obtain(Metastore metastore, Table table, List<String> values) throws IOException {
        HiveName owner = new HiveName(table.getDbName(), table.getTableName());
        List<String> name = List.of(name(table, values));
        List<Partition> found = named(metastore, owner, name);
        if (!found.isEmpty()) {
            return found.get(0);
        }
        MetastoreException fault =
                new MetastoreException("A new partition of " + owner + " was dropped at once.", null);
        try {
            create(metastore, table, List.of(values));
        } catch (MetastoreException e) {
            // The loser of a race gets whatever error the metastore's database has for a duplicate.
            fault = e;
        }
        found = named(metastore, owner, name);
        if (found.isEmpty()) {
            throw fault;
        }
        return found.get(0);
    }

    /** Creates many partitions in few requests. A failure is ignored, and left for {@link #obtain} to report. */
    public static void createSome(Metastore metastore, Table table, List<List<String>> partitions) throws IOException {
        for (List<List<String>> some : Lists.partition(partitions, PER_REQUEST)) {
            try {
                create(metastore, table, some);
            } catch (MetastoreException e) {
                // Each partition is then created alone when it is obtained, which shows the one at fault.
            }
        }
    }

    private static void create(Metastore metastore, Table table, List<List<String>> all) throws IOException {
        List<Partition> partitions = new ArrayList<>();
        for (List<String> values : all) {
            StorageDescriptor storage = table.getSd().deepCopy();
            storage.unsetLocation();
            Partition partition =
                    new Partition(values, table.getDbName(), table.getTableName(), 0, 0, storage, Map.of());
            partition.setCatName(table.getCatName());
            partitions.add(partition);
        }
        AddPartitionsRequest request =
                new AddPartitionsRequest(table.getDbName(), table.getTableName(), partitions, true);
        request.setCatName(table.getCatName());
        request.setNeedResult(false);
        metastore.ask(client -> client.add_partitions_req(request));
    }
}
