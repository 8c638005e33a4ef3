package io.hivesync.hive.types;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.SessionSettings;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import io.hivesync.store.StoreException;
import io.hivesync.util.Redaction;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A table that a user made.
 *
 * @param columns the columns in Hive's order, which has the partition columns last
 * @param buckets the names of the columns that it is clustered by
 * @param zeroBuckets whether its number of buckets is 0, as HCatClient leaves it, where Hive's own DDL has -1 for none
 * @param created the time of its creation, which tells it from an earlier table of the same name
 */
public record UserTable(
        HiveName name,
        List<TableColumn> columns,
        Set<String> buckets,
        boolean zeroBuckets,
        boolean fullAcid,
        boolean hasDefaults,
        String created,
        String location,
        FileFormat files) {

    private static final String PARTITION_MODE = "hive.exec.dynamic.partition.mode";
    private static final String MOST_PARTITIONS = "100000";

    public static UserTable describe(HiveSession hive, HiveName name) throws StoreException {
        return DescribeParser.read(name.table(), hive.query("DESCRIBE FORMATTED " + name.quoted()));
    }

    /** Describes a table that Table Rules mark with {@code existing: true}, and refuses one that is not there. */
    public static UserTable describeExisting(HiveSession hive, HiveName name) throws StoreException {
        if (!hive.ddl().exists(name)) {
            throw StoreException.permanent(
                    "Hive has no table " + name + ". Create it, or take existing: true out of Table Rules.");
        }
        return describe(hive, name);
    }

    /** Returns the ALTER TABLE that adds these column declarations to the table and to all of its partitions. */
    public String addColumns(String declarations) {
        return "ALTER TABLE " + name.quoted() + " ADD COLUMNS (" + declarations + ")"
                + (isPartitioned() ? " CASCADE" : "");
    }

    public Map<String, String> properties() {
        return files.settings();
    }

    /** Returns the id under which its tombstones are stored. */
    public TableId id() {
        return new TableId("hive " + created, new TableName(name.database(), name.table()), Sequence.NONE);
    }

    public TableColumn column(String column) throws StoreException {
        return find(column)
                .orElseThrow(() -> StoreException.permanent(name + " has no column " + column + ". Its columns are "
                        + HiveQl.list(columns, TableColumn::name) + "."));
    }

    public boolean has(String column) {
        return find(column).isPresent();
    }

    public Optional<TableColumn> find(String column) {
        return columns.stream().filter(any -> any.name().equals(column)).findFirst();
    }

    /** Returns the user's columns that a statement with these columns leaves out. */
    public List<TableColumn> columnsBesides(List<TableColumn> named) {
        return columns.stream()
                .filter(column -> !named.contains(column) && !column.isSequence())
                .toList();
    }

    public boolean isPartitioned() {
        return columns.stream().anyMatch(TableColumn::partitions);
    }

    /** Whether the column decides which file a row is in. Hive cannot update such a column. */
    public boolean places(TableColumn column) {
        return column.partitions() || buckets.contains(column.name());
    }

    /** Returns the session settings that a write to this table needs. */
    public Map<String, String> writeSettings() {
        if (!isPartitioned()) {
            return Map.of();
        }
        Map<String, String> settings = new HashMap<>(SessionSettings.UNVECTORIZED);
        settings.put(PARTITION_MODE, "nonstrict");
        return settings;
    }

    /** Extends a write's settings for a statement that may touch every partition. Hive's own limit is a hundred for each task. */
    public static Map<String, String> forAllPartitions(Map<String, String> settings) {
        Map<String, String> all = new HashMap<>(settings);
        all.putAll(SessionSettings.IMPATIENT);
        if (settings.containsKey(PARTITION_MODE)) {
            all.put("hive.exec.max.dynamic.partitions", MOST_PARTITIONS);
            all.put("hive.exec.max.dynamic.partitions.pernode", MOST_PARTITIONS);
        }
        return all;
    }

    /** Returns the value as the column will hold it, and refuses one that the column or the files would change. */
    public Value fit(TableColumn column, Value value) throws StoreException {
        String subject = "The value for column " + column.name() + " (" + column.type() + ") of " + name + " ";
        Value fitted;
        try {
            fitted = column.type().fit(value);
        } catch (IllegalArgumentException e) {
            throw StoreException.permanent(
                    subject + Redaction.describe(e) + ". Correct the value, or change the column's type.");
        }
        if (column.partitions()) {
            if (column.type().kind() == Value.Kind.TEXT && fitted.text().isEmpty()) {
                throw StoreException.permanent(subject + "is NULL or empty, and Hive would read that partition's value"
                        + " back as other text. Give it a value.");
            }
            return fitted;
        }
        Optional<String> danger = files.danger(fitted);
        if (danger.isPresent()) {
            throw StoreException.permanent(subject + danger.get() + ". Store the table as ORC, which holds it.");
        }
        return fitted;
    }

    /** Refuses a table from which Hive would not read back what is written. */
    public void requireReadable() throws StoreException {
        if (files.skipsLines()) {
            throw StoreException.permanent(name + " skips header or footer lines, and so would skip inserted rows."
                    + " Insert into a table without skip.header.line.count and skip.footer.line.count.");
        }
        if (fullAcid && location.matches(".*/_[^/]*")) {
            throw StoreException.permanent("The folder of " + name + " starts with _, so Hive takes it for hidden and"
                    + " reads no rows from it. Give the table another name or LOCATION.");
        }
    }

    public void requireAcid(HiveSession hive, Set<String> key) throws StoreException {
        if (!fullAcid) {
            throw StoreException.permanent(
                    "\"Key Columns\" is set, and " + name + " is not a full ACID table, so Hive cannot"
                            + " update or delete its rows. Nothing was written. Clear \"Key Columns\" to append, or convert the table"
                            + " with these statements, which keep the old one and copy every row, also those that share a key:\n"
                            + conversion(hive, key));
        }
        Optional<String> fault = bucketFault();
        if (fault.isPresent()) {
            throw StoreException.permanent("Nothing was written to " + name + ". " + fault.get());
        }
    }

    /** Returns why Hive cannot change the rows of this ACID table, which is that it plans one reducer for each bucket. */
    public Optional<String> bucketFault() {
        return zeroBuckets
                ? Optional.of("Its number of buckets is 0, so Hive cannot update or delete its rows. Run: ALTER TABLE "
                        + name.quoted() + " NOT CLUSTERED;")
                : Optional.empty();
    }

    /** Returns the statements that replace it with a full ACID table. */
    public String conversion(HiveSession hive, Set<String> key) throws StoreException {
        String copy = new HiveName(name.database(), name.table() + "_acid").quoted();
        String old = new HiveName(name.database(), name.table() + "_before_acid").quoted();
        return "CREATE TABLE " + copy + " (" + definitions(false) + ")"
                + (isPartitioned() ? " PARTITIONED BY (" + definitions(true) + ")" : "")
                + hive.dialect().storage(bucketColumn(key), "", Map.of()) + ";\n"
                + (isPartitioned() ? "SET hive.exec.dynamic.partition.mode=nonstrict;\n" : "")
                + "INSERT INTO " + copy + " SELECT * FROM " + name.quoted() + ";\n"
                + "ALTER TABLE " + name.quoted() + " RENAME TO " + old + ";\n"
                + "ALTER TABLE " + copy + " RENAME TO " + name.quoted() + ";";
    }

    // An upsert never changes a key column in place.
    private String bucketColumn(Set<String> key) {
        return columns.stream()
                .filter(column -> !column.partitions() && key.contains(column.name()))
                .findFirst()
                .orElse(columns.get(0))
                .name();
    }

    /** Returns the names and types of its partition columns, or of the others, as DDL lists them. */
    public String definitions(boolean ofPartitions) {
        return columns.stream()
                .filter(column -> column.partitions() == ofPartitions)
                .map(column -> column.quoted() + " " + column.type())
                .collect(joining(", "));
    }
}
