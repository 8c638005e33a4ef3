package io.hivesync.hive.acid;

import io.hivesync.hadoop.metastore.Metastore;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.SQLCheckConstraint;
import org.apache.hadoop.hive.metastore.api.SQLDefaultConstraint;
import org.apache.hadoop.hive.metastore.api.SQLNotNullConstraint;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * The constraints that Hive's own INSERT would enforce.
 *
 * @param defaults the HiveQL expression of each column that has a DEFAULT
 * @param checks the names of CHECK constraints
 */
public record Constraints(Set<String> notNull, Map<String, String> defaults, List<String> checks) {
    public static Constraints of(Metastore metastore, Table table) throws IOException {
        String catalog = Objects.requireNonNullElse(table.getCatName(), "hive");
        String database = table.getDbName();
        String name = table.getTableName();
        return metastore.ask(client -> new Constraints(
                client
                        .get_not_null_constraints(new NotNullConstraintsRequest(catalog, database, name))
                        .getNotNullConstraints()
                        .stream()
                        .filter(SQLNotNullConstraint::isEnable_cstr)
                        .map(SQLNotNullConstraint::getColumn_name)
                        .collect(Collectors.toSet()),
                client
                        .get_default_constraints(new DefaultConstraintsRequest(catalog, database, name))
                        .getDefaultConstraints()
                        .stream()
                        .filter(SQLDefaultConstraint::isEnable_cstr)
                        .collect(Collectors.toMap(
                                SQLDefaultConstraint::getColumn_name,
                                SQLDefaultConstraint::getDefault_value,
                                (first, second) -> first)),
                client
                        .get_check_constraints(new CheckConstraintsRequest(catalog, database, name))
                        .getCheckConstraints()
                        .stream()
                        .filter(SQLCheckConstraint::isEnable_cstr)
                        .map(SQLCheckConstraint::getDc_name)
                        .toList()));
    }
}
