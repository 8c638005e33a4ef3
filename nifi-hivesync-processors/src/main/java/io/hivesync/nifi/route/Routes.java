package io.hivesync.nifi.route;

import io.hivesync.format.stock.StockInput;
import io.hivesync.model.TableName;
import io.hivesync.nifi.common.Relationships;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.nifi.processor.Relationship;

/** Decides where RouteChangeEvents sends a change: by its table if a pattern matches that, and otherwise by its type. */
public record Routes(Map<Relationship, Pattern> byTable) {
    static final Relationship INSERT = Relationships.of("insert", "Inserts, and copied rows.");
    static final Relationship UPDATE = Relationships.of("update", "Updates.");
    public static final Relationship DELETE = Relationships.of("delete", "Deletes.");
    static final Relationship DDL =
            Relationships.of("ddl", "DDL events, and batches without rows. PutHiveChanges needs these too.");
    static final Relationship TRANSACTION = Relationships.autoTerminated("transaction", "Begin and commit events.");
    public static final Relationship FAILURE = Relationships.failure("Input that is neither a batch nor stock JSON.");

    public static final Set<Relationship> FIXED = Set.of(INSERT, UPDATE, DELETE, DDL, TRANSACTION, FAILURE);

    /** A pattern may match the table's name alone or with its database. */
    Set<Relationship> ofTable(TableName name) {
        Set<Relationship> routes = new TreeSet<>();
        byTable.forEach((route, pattern) -> {
            if (!name.table().isEmpty()
                    && (pattern.matcher(name.toString()).matches()
                            || pattern.matcher(name.table()).matches())) {
                routes.add(route);
            }
        });
        return routes;
    }

    static Relationship ofType(String type) {
        return FIXED.stream()
                .filter(route -> route.getName().equals(type))
                .findFirst()
                .orElse(TRANSACTION);
    }

    Set<Relationship> of(StockInput.Event event) {
        Set<Relationship> routes = ofTable(event.table());
        return routes.isEmpty() ? Set.of(ofType(event.type())) : routes;
    }
}
