package io.hivesync.hive.schema;

import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreLock;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.TableMeans;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.Table;

/** Renames a table in the metastore itself, which takes a fraction of HiveServer2's time. Each first copy ends with a rename. */
record DirectMeans(Warehouse warehouse) implements TableMeans {
    @Override
    public Folder folderOf(HiveName table) throws StoreException {
        try {
            String location = warehouse.metastore().table(table).getSd().getLocation();
            return new Folder(location, warehouse.has(location));
        } catch (IOException e) {
            throw DirectWriteFailure.of(table, e);
        }
    }

    /** HiveServer2 decides whether the user may put a table into another database. It also waits for locks, and explains a refusal. */
    @Override
    public boolean tryRename(HiveName from, HiveName to) throws StoreException {
        if (!from.database().equals(to.database())) {
            return false;
        }
        Metastore metastore = warehouse.metastore();
        try (MetastoreLock lock =
                MetastoreLock.ifFree(Set.of(from, to), metastore).orElse(null)) {
            if (lock == null) {
                return false;
            }
            Table entry = metastore.table(from);
            entry.setTableName(to.table());
            metastore.askOnce(Metastore.alteration(from, entry));
            return true;
        } catch (IOException e) {
            if (e.getCause() instanceof InvalidOperationException) {
                return false;
            }
            throw DirectWriteFailure.of(from, e);
        }
    }
}
