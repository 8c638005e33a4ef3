package io.hivesync.hive.acid;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.hive.metastore.api.CheckConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.DefaultConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.NotNullConstraintsRequest;
import org.apache.hadoop.hive.metastore.api.Table;

/**
 * The constraints that Hive's own INSERT would enforce.
 *
 * @param defaults the HiveQL expression of each column that has a DEFAULT
 * @param checks the names of CHECK constraints
 */
public record Constraints(Set<String> notNull, Map<String, String> defaults, List<String> checks) {
    public static Constraints of(AcidTable acid) throws IOException {
        Table table = acid.description();
        String catalog = Objects.requireNonNullElse(table.getCatName(), "hive");
        String database = table.getDbName();
        String name = table.getTableName();
        return acid.metastore().ask(client -> {
            var notNull = client.get_not_null_constraints(new NotNullConstraintsRequest(catalog, database, name));
            var defaults = client.get_default_constraints(new DefaultConstraintsRequest(catalog, database, name));
            var checks = client.get_check_constraints(new CheckConstraintsRequest(catalog, database, name));
            return new Constraints(
                    notNull.getNotNullConstraints().stream()
                            .filter(one -> one.isEnable_cstr())
                            .map(one -> one.getColumn_name())
                            .collect(Collectors.toSet()),
                    defaults.getDefaultConstraints().stream()
                            .filter(one -> one.isEnable_cstr())
                            .collect(Collectors.toMap(
                                    one -> one.getColumn_name(), one -> one.getDefault_value(), (a, b) -> a)),
                    checks.getCheckConstraints().stream()
                            .filter(one -> one.isEnable_cstr())
                            .map(one -> one.getDc_name())
                            .toList());
        });
    }
}
