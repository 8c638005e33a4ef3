package io.hivesync.sandbox.oracle;

import static java.util.stream.Collectors.joining;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.model.HiveName;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.TableFormat;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.io.function.Uncheck;

/** Reads a lake's mirrors and their rows through Trino. */
record OracleTrino(Connection trino, TableFormat format, HiveServer hive) implements OracleReader {
    private static final Set<String> HUDIS_OWN = Set.of(
            "_hoodie_commit_time",
            "_hoodie_commit_seqno",
            "_hoodie_record_key",
            "_hoodie_partition_path",
            "_hoodie_file_name");

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private static String quoted(OracleHive.Mirror mirror) {
        return quote(mirror.database()) + "." + quote(mirror.name());
    }

    @Override
    public List<String> tables(String sourceDatabase) throws SQLException {
        String database = ExpectedNames.table(sourceDatabase);
        return Queries.firstColumn(trino, "SHOW SCHEMAS").contains(database)
                ? Queries.firstColumn(trino, "SHOW TABLES IN " + quote(database))
                : List.of();
    }

    @Override
    public List<OracleHive.Mirror> mirrors(String sourceDatabase) throws SQLException {
        String database = ExpectedNames.table(sourceDatabase);
        List<OracleHive.Mirror> mirrors = new ArrayList<>();
        for (String table : tables(sourceDatabase)) {
            OracleHive.mirrorOf(sourceDatabase, table, propertiesOf(database, table))
                    .ifPresent(mirrors::add);
        }
        return mirrors;
    }

    /** Trino shows no properties of a Hudi table. */
    private List<List<String>> propertiesOf(String database, String table) throws SQLException {
        return format == TableFormat.ICEBERG
                ? Queries.rows(trino, "SELECT * FROM " + quote(database) + "." + quote(table + "$properties"))
                : Uncheck.get(() -> hive.askMetastore(Metastore.tableQuery(new HiveName(database, table))))
                        .getParameters()
                        .entrySet()
                        .stream()
                        .map(property -> List.of(property.getKey(), property.getValue()))
                        .toList();
    }

    @Override
    public Map<String, String> columns(OracleHive.Mirror mirror) throws SQLException {
        Map<String, String> columns = new LinkedHashMap<>();
        Queries.rows(trino, "DESCRIBE " + quoted(mirror)).forEach(column -> columns.put(column.get(0), column.get(1)));
        if (format == TableFormat.HUDI) {
            columns.keySet().removeAll(HUDIS_OWN);
        }
        return columns;
    }

    @Override
    public String nameOf(ExpectedType type) {
        return switch (type.name()) {
            case "tinyint", "smallint", "int" -> "integer";
            case "float" -> "real";
            case "string" -> "varchar";
            case "binary" -> "varbinary";
            // Trino gives each time of a Hudi table this type, with no zone.
            case "timestamp" ->
                format == TableFormat.HUDI
                        ? "timestamp(9)"
                        : type.isInstant() ? "timestamp(6) with time zone" : "timestamp(6)";
            case "map<string,string>" -> "map(varchar, varchar)";
            default -> type.name();
        };
    }

    @Override
    public void readRows(OracleHive.Mirror mirror, ComparedTable table, Consumer<List<String>> listener)
            throws SQLException {
        String values = table.columns().stream()
                .map(column -> column.type().rendering().trinoSql(quote(column.hiveName())))
                .collect(joining(", "));
        String rescued =
                "COALESCE(cardinality(%1$s), -1), array_join(map_keys(%1$s), ','), array_join(map_values(%1$s), ',')"
                        .formatted(ExpectedNames.RESCUED);
        Queries.forEachRow(
                trino,
                "SELECT " + values + ", " + rescued + " FROM " + quoted(mirror),
                printed -> listener.accept(OracleHive.rowOf(printed, table)));
    }
}
