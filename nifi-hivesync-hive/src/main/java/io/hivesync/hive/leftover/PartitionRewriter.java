package io.hivesync.hive.leftover;

import static java.util.stream.Collectors.joining;

import io.hivesync.hive.acid.Partitions;
import io.hivesync.hive.acid.TablePartition;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.RowSource;
import io.hivesync.hive.jdbc.WriteTurns;
import io.hivesync.hive.log.ParquetFiles;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.store.StoreException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Finds the partitions of a table that have certain rows, and replaces the rows of one where Hive cannot update them. */
record PartitionRewriter(HiveSession hive, UserTable table, WriteTurns turns) {
    private List<TableColumn> partitionColumns() {
        return table.columns().stream().filter(TableColumn::partitions).toList();
    }

    /** Returns each partition's values. A table without partitions counts as one that has no values. */
    List<List<String>> partitionsWhere(String condition) throws StoreException {
        String from = " FROM " + table.name().quoted() + " t WHERE " + condition;
        if (!table.isPartitioned()) {
            return hive.query("SELECT 1" + from + " LIMIT 1").isEmpty() ? List.of() : List.of(List.of());
        }
        return hive.query("SELECT DISTINCT " + HiveQl.list(partitionColumns(), TableColumn::quoted) + from);
    }

    /** Returns the condition that a row is in one of these. */
    String isIn(List<List<String>> partitions) {
        List<TableColumn> columns = partitionColumns();
        return partitions.stream()
                .map(values -> IntStream.range(0, values.size())
                        .mapToObj(i -> " AND " + columns.get(i).quoted() + " = " + HiveQl.literal(values.get(i)))
                        .collect(joining("", "(TRUE", ")")))
                .collect(joining(" OR ", "(", ")"));
    }

    Map<String, String> settings() throws StoreException {
        Map<String, String> settings = new HashMap<>(UserTable.forAllPartitions(table.writeSettings()));
        if (table.files().serde().endsWith("ParquetHiveSerDe")) {
            settings.putAll(ParquetFiles.settings(hive));
        }
        return settings;
    }

    /**
     * Hive locks no external table, so without the turn this would lose the rows that are appended while it runs.
     *
     * @param valueOf gives each column's new value from the row {@code t}
     * @param join what follows the table in FROM, and reads the source
     */
    void overwrite(List<String> partition, Function<TableColumn, String> valueOf, RowSource source, String join)
            throws StoreException {
        List<TableColumn> columns = partitionColumns();
        TablePartition place = new TablePartition(
                table.name(),
                IntStream.range(0, partition.size())
                        .mapToObj(i -> columns.get(i).name() + "=" + Partitions.escape(partition.get(i)))
                        .collect(joining("/")));
        String values = table.columns().stream()
                .filter(column -> !column.partitions())
                .map(valueOf)
                .collect(joining(", "));
        String sql = "INSERT OVERWRITE TABLE " + place.quoted() + " SELECT " + values + " FROM "
                + table.name().quoted() + " t" + join + " WHERE " + isIn(List.of(partition));
        turns.run(table.name(), () -> hive.write(source, sql, settings()));
    }
}
