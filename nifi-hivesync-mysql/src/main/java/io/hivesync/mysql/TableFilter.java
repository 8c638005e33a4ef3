package io.hivesync.mysql;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import io.hivesync.model.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Decides which tables are captured. It recognizes a Hive metastore's database by the table names that it is shown. */
public final class TableFilter {
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "information_schema", "performance_schema", "sys");

    private static final Set<String> METASTORE_TABLES =
            Set.of(("BUCKETING_COLS CDS COLUMNS_V2 COMPLETED_TXN_COMPONENTS DATABASE_PARAMS DBS HIVE_LOCKS "
                            + "NEXT_WRITE_ID SDS SD_PARAMS SERDES SERDE_PARAMS TBLS TXN_COMPONENTS TXN_TO_WRITE_ID")
                    .split(" "));
    private static final int SIGNS_OF_A_METASTORE = 3;

    private final Pattern databases;
    private final Pattern tables;
    private final SetMultimap<String, String> metastoreSigns = HashMultimap.create();

    public TableFilter(Pattern databases, Pattern tables) {
        this.databases = databases;
        this.tables = tables;
    }

    /** Notes that a table exists, and returns whether that showed its database to be a metastore. */
    public boolean observe(TableName name) {
        String table = name.table().toUpperCase(Locale.ROOT);
        if (!METASTORE_TABLES.contains(table) || isMetastore(name.database())) {
            return false;
        }
        metastoreSigns.put(name.database(), table);
        return isMetastore(name.database());
    }

    private boolean isMetastore(String database) {
        return metastoreSigns.get(database).size() >= SIGNS_OF_A_METASTORE;
    }

    public boolean includesDatabase(String database) {
        return !SYSTEM_DATABASES.contains(database)
                && !isMetastore(database)
                && databases.matcher(database).matches();
    }

    public boolean includes(TableName name) {
        return includesDatabase(name.database()) && tables.matcher(name.table()).matches();
    }

    /** Observes all of a server's tables, and returns those that are captured. */
    public List<TableName> select(List<TableName> all) {
        all.forEach(this::observe);
        return all.stream().filter(this::includes).toList();
    }
}
