package io.hivesync.hadoop.metastore;

import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;

/**
 * What a metastore expects of a writer. It is probed, because distributions number their versions differently.
 *
 * @param hive4 whether it has Hive 4's locks and statistics
 * @param listeners whether it has listeners for its events
 * @param cleansByWriteId whether its cleaner spares only the files of readers that have registered their write ids
 */
public record MetastoreFeatures(boolean hive4, boolean listeners, boolean cleansByWriteId) {
    static MetastoreFeatures of(ThriftHiveMetastore.Iface client) throws TException {
        boolean hive4 = has(client, same -> same.get_latest_txnid_in_conflict(0));
        String listeners = client.get_config_value("hive.metastore.transactional.event.listeners", "")
                + client.get_config_value("hive.metastore.event.listeners", "");
        return new MetastoreFeatures(
                hive4,
                !listeners.isBlank(),
                hive4 && Boolean.parseBoolean(client.get_config_value("metastore.txn.use.minhistorywriteid", "")));
    }

    /** Makes a call, and returns false if this metastore has no such method. */
    public static boolean has(ThriftHiveMetastore.Iface client, Metastore.Command call) throws TException {
        try {
            call.on(client);
            return true;
        } catch (TApplicationException e) {
            if (e.getType() != TApplicationException.UNKNOWN_METHOD) {
                throw e;
            }
            return false;
        }
    }
}
