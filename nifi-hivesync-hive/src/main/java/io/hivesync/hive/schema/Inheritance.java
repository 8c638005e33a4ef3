package io.hivesync.hive.schema;

import com.google.common.collect.Maps;
import io.hivesync.hadoop.metastore.DirectWriteFailure;
import io.hivesync.hadoop.metastore.TableGrants;
import io.hivesync.hive.acid.Warehouse;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableClosure;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Gives a table that takes another's name the properties and the SQL grants that people have put on that. */
public record Inheritance(HiveSession hive, SinkSettings settings, Consumer<String> warnings) {
    private static final Pattern OF_ONE_TABLE = Pattern.compile(
            "hivesync\\..*|repl\\..*|transactional.*|last_modified_.*|num[A-Z].*"
                    + "|bucketing_version|comment|COLUMN_STATS_ACCURATE|rawDataSize|transient_lastDdlTime|SOFT_DELETE|");

    void pass(HiveName from, HiveName to) throws StoreException {
        Map<String, String> properties = new TreeMap<>(Maps.filterKeys(
                hive.properties(from),
                key -> !OF_ONE_TABLE.matcher(key).matches()
                        && !TableClosure.properties().contains(key)));
        if (!properties.isEmpty()) {
            hive.ddl().setProperties(to, properties);
        }
        Warehouse warehouse = settings.directWarehouse(hive.dialect());
        if (warehouse != null) {
            try {
                TableGrants.copy(warehouse.metastore(), from, to);
            } catch (IOException e) {
                throw DirectWriteFailure.of(to, e);
            }
        } else if (Boolean.parseBoolean(hive.setting("hive.security.authorization.enabled"))
                && hive.setting("hive.security.authorization.manager").contains("SQLStdHive")) {
            warnings.accept("Another table takes the place of " + from + ". HiveServer2 shows its SQL grants only to an"
                    + " administrator, so give them again. With a Direct Write Service they are carried over.");
        }
    }
}
