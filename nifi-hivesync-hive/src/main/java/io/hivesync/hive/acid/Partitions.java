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
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;

/** Names, finds and creates partitions. */
public final class Partitions {
    static final int PER_REQUEST = 100;
    private static final String ESCAPED = "\"#%'*/:=?\\{[]^\u007f";

    private Partitions() {}

    /** Returns a partition's name, such as {@code day=2024-12-31/path=a%2Fb}. */
    static String name(AcidTable table, List<String> values) {
        List<FieldSchema> keys = table.description().getPartitionKeys();
        return IntStream.range(0, values.size())
                .mapToObj(i -> escape(keys.get(i).getName()) + "=" + escape(values.get(i)))
                .collect(joining("/"));
    }

    /** Returns a name or a value as it is in the name of a partition. */
    public static String escape(String text) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            boolean plain = letter >= ' ' && ESCAPED.indexOf(letter) < 0;
            escaped.append(plain ? String.valueOf(letter) : String.format(Locale.ROOT, "%%%02X", (int) letter));
        }
        return escaped.toString();
    }

    static List<Partition> named(Metastore metastore, HiveName table, List<String> names) throws IOException {
        return metastore.ask(client -> client.get_partitions_by_names(table.database(), table.table(), names));
    }

    /** Returns the partition with these values, and creates it if it is missing. */
    public static Partition obtain(AcidTable table, List<String> values) throws IOException {
        HiveName owner = table.name();
        List<String> name = List.of(name(table, values));
        List<Partition> found = named(table.metastore(), owner, name);
        if (!found.isEmpty()) {
            return found.get(0);
        }
        MetastoreException fault =
                new MetastoreException("A new partition of " + owner + " was dropped at once.", null);
        try {
            create(table, List.of(values));
        } catch (MetastoreException e) {
            // The loser of a race gets whatever error the metastore's database has for a duplicate.
            fault = e;
        }
        found = named(table.metastore(), owner, name);
        if (found.isEmpty()) {
            throw fault;
        }
        return found.get(0);
    }

    /** Creates many partitions in few requests. A failure is ignored, and left for {@link #obtain} to report. */
    static void createSome(AcidTable table, List<List<String>> partitions) throws IOException {
        for (List<List<String>> some : Lists.partition(partitions, PER_REQUEST)) {
            try {
                create(table, some);
            } catch (MetastoreException e) {
                // Each partition is then created alone when it is obtained, which shows the one at fault.
            }
        }
    }

    private static void create(AcidTable acid, List<List<String>> all) throws IOException {
        Table table = acid.description();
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
        acid.metastore().ask(client -> client.add_partitions_req(request));
    }
}
