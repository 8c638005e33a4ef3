package io.hivesync.hive.acid;

import io.hivesync.hadoop.files.FileFailure;
import io.hivesync.hadoop.kerberos.KerberosException;
import io.hivesync.hadoop.kerberos.KerberosFailure;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreException;
import io.hivesync.util.Check;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;

/** Tries each thing that a direct write does, without touching a table. */
public final class WarehouseChecks {
    private WarehouseChecks() {}

    public static List<Check> run(Warehouse warehouse) {
        Metastore metastore = warehouse.metastore();
        List<Check> checks = new ArrayList<>();
        String step = "Reach the metastore";
        try {
            long open = metastore.ask(ThriftHiveMetastore.Iface::get_open_txns).getOpen_txnsSize();
            checks.add(Check.passed(
                    step,
                    metastore.address() + " has the locks of Hive " + (metastore.isHive4() ? 4 : 3) + ", and " + open
                            + " unfinished transactions."));
            step = "Write to the warehouse";
            Path folder = new Path(metastore.setting("hive.metastore.warehouse.dir", ""));
            Path home = new Path(
                    metastore.ask(client -> client.get_database("default")).getLocationUri());
            FileSystem files = warehouse.site().fileSystem(folder.toUri().getScheme() == null ? home : folder);
            Path probe = files.makeQualified(new Path(folder, "_hivesync_" + UUID.randomUUID()));
            files.getFileStatus(probe.getParent());
            // An empty file would reach no DataNode.
            try (OutputStream content = files.create(probe, false)) {
                content.write(0);
            }
            files.delete(probe, false);
            checks.add(Check.passed(step, "Made and deleted a file in " + probe.getParent() + "."));
        } catch (MetastoreException e) {
            checks.add(Check.failed(step, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            String text = FileFailure.of(e, "NiFi's user must be able to write the folders of the flow's databases.");
            boolean ofLogin = e instanceof KerberosException
                    || KerberosFailure.remedyForFiles(e).isPresent();
            checks.add(ofLogin ? Check.failed(step, text) : Check.warning(step, text));
        }
        return checks;
    }
}
