package io.hivesync.hudi.catalog;

import com.google.common.collect.Lists;
import io.hivesync.columns.Comments;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.iceberg.types.Types;

/**
 * What the metastore should say of a table. Engines take its columns and partitions from there.
 *
 * @param columns those that queries may name
 * @param properties those of the table that are shown to people
 */
public record Registration(
        String location,
        boolean mergesOnRead,
        List<Types.NestedField> columns,
        List<String> partitionNames,
        Map<String, String> properties,
        Comments comments) {
    static final String COMMENT = "comment";
    private static final String ROLE = "hivesync.hudi";
    private static final String OF_BASE_FILES = "org.apache.hudi.hadoop.HoodieParquetInputFormat";
    private static final String OF_ALL_FILES = "org.apache.hudi.hadoop.realtime.HoodieParquetRealtimeInputFormat";
    private static final String PARQUET = "org.apache.hadoop.hive.ql.io.parquet.";

    /** The entries of a table. Only one that is merged on read has the last two. */
    enum Role {
        TABLE(""),
        READ_OPTIMIZED("_ro"),
        REAL_TIME("_rt");

        private final String suffix;

        Role(String suffix) {
            this.suffix = suffix;
        }

        HiveName nameFor(HiveName table) {
            return new HiveName(table.database(), table.table() + suffix);
        }

        boolean isOf(Table entry) {
            return name().equals(entry.getParameters().get(ROLE));
        }
    }

    public Registration showing(List<Types.NestedField> some) {
        return new Registration(location, mergesOnRead, some, partitionNames, properties, comments);
    }

    Table newEntry(ExternalTables entries, HiveName name, Role role) throws IOException {
        String input = mergesOnRead && role != Role.READ_OPTIMIZED ? OF_ALL_FILES : OF_BASE_FILES;
        Table entry = entries.newEntry(
                name, input, PARQUET + "MapredParquetOutputFormat", PARQUET + "serde.ParquetHiveSerDe");
        entry.putToParameters(ROLE, role.name());
        entry.putToParameters("spark.sql.sources.provider", "hudi");
        entry.setPartitionKeys(partitionNames.stream()
                .map(key -> new FieldSchema(key, "string", null))
                .toList());
        entry.getSd().setLocation(location);
        entry.getSd().getSerdeInfo().putToParameters("path", location);
        entry.getSd()
                .getSerdeInfo()
                .putToParameters("hoodie.query.as.ro.table", Boolean.toString(role == Role.READ_OPTIMIZED));
        return appliedTo(entry);
    }

    /** Returns a copy with these columns and properties. What others have added to the entry stays. */
    Table appliedTo(Table entry) {
        Table next = entry.deepCopy();
        next.getSd()
                .setCols(Stream.concat(
                                HoodieRecord.HOODIE_META_COLUMNS.stream()
                                        .map(name -> new FieldSchema(name, "string", null)),
                                columns.stream()
                                        .map(field -> new FieldSchema(
                                                field.name(),
                                                ExternalTables.typeOf(field.type()),
                                                field.doc() == null ? null : comments.ofColumn(field.doc()))))
                        .toList());
        properties.forEach(
                (key, value) -> next.putToParameters(key, key.equals(COMMENT) ? comments.ofTable(value) : value));
        return next;
    }

    /** Compares no comments, which a metastore may store otherwise than it got them. */
    boolean hasColumnsOf(Table entry) {
        Function<Table, List<String>> spelled =
                table -> Lists.transform(table.getSd().getCols(), column -> column.getName() + " " + column.getType());
        return spelled.apply(appliedTo(entry)).equals(spelled.apply(entry));
    }
}
