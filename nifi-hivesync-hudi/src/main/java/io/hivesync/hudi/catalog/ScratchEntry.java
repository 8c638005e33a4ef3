package io.hivesync.hudi.catalog;

import io.hivesync.columns.Comments;
import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.types.Types;
import org.apache.thrift.transport.TTransportException;

/** Tries a text in an entry that it makes in this database, and drops again. */
public record ScratchEntry(HudiSite site, String database) implements MetastoreCharset.Scratch {
    @Override
    public boolean holds(MetastoreCharset.Text text, String sample) throws StoreException {
        return inEntry(
                folder -> registrationOf(folder, text, "plain"),
                (folder, name) -> readsBack(registrationOf(folder, text, sample), name));
    }

    /** Returns whether both the metastore and the file system hold a partition with this value. */
    public boolean holdsPartition(String sample) throws StoreException {
        Function<String, Registration> partitioned =
                folder -> new Registration(folder, false, List.of(), List.of("p"), Map.of(), Comments.EXACT);
        return inEntry(partitioned, (folder, name) -> {
            String path = "p=" + sample;
            new HudiEntries(site.entries(), name, false)
                    .addPartitions(partitioned.apply(folder), site.metastore().table(name), Set.of(path));
            List<Partition> stored =
                    site.metastore().ask(client -> client.get_partitions(name.database(), name.table(), (short) 1));
            return stored.stream()
                            .anyMatch(one -> one.getValues().equals(List.of(sample))
                                    && one.getSd().getLocation().endsWith(path))
                    && site.holdsFolder(folder, path);
        });
    }

    private interface Trial {
        boolean run(String folder, HiveName entry) throws IOException;
    }

    private boolean inEntry(Function<String, Registration> plain, Trial trial) throws StoreException {
        return HudiSite.CALLS.call("try which characters the metastore holds", () -> {
            ExternalTables tables = site.entries();
            tables.createDatabaseIfAbsent(database);
            HiveName name = new HiveName(database, "charset").unique();
            String folder = site.newFolder(name);
            try {
                // A failure is put down to the sample only once the same entry has been stored without it.
                tables.create(plain.apply(folder).newEntry(tables, name, Registration.Role.READ_OPTIMIZED));
                try {
                    return trial.run(folder, name);
                } catch (MetastoreException e) {
                    if (e.getCause() instanceof TTransportException) {
                        throw e;
                    }
                    return false;
                } finally {
                    tables.drop(name);
                }
            } finally {
                site.delete(folder);
            }
        });
    }

    private boolean readsBack(Registration wanted, HiveName name) throws IOException {
        site.entries().replace(name, wanted.appliedTo(site.metastore().table(name)));
        Table stored = site.metastore().table(name);
        return wanted.appliedTo(stored).equals(stored);
    }

    private static Registration registrationOf(String folder, MetastoreCharset.Text text, String sample) {
        Types.NestedField column = Types.NestedField.optional(
                1,
                text == MetastoreCharset.Text.COLUMN_NAMES ? sample : "c",
                Types.IntegerType.get(),
                text == MetastoreCharset.Text.COLUMN_COMMENTS ? sample : null);
        Map<String, String> properties =
                text == MetastoreCharset.Text.TABLE_COMMENTS ? Map.of(Registration.COMMENT, sample) : Map.of();
        return new Registration(folder, false, List.of(column), List.of(), properties, Comments.EXACT);
    }
}
