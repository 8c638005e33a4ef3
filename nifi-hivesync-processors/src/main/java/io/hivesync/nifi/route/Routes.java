package io.hivesync.nifi.route;

import io.hivesync.format.stock.StockInput;
import io.hivesync.model.TableName;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.nifi.processor.Relationship;

/** Where {@link RouteChangeEvents} sends a change: by its table if a pattern takes it, and else by its type. */
public record Routes(Map<Relationship, Pattern> byTable) {
    static final Relationship INSERT =
            relationship("insert", "Inserts, and copied rows.").build();
    static final Relationship UPDATE = relationship("update", "Updates.").build();
    public static final Relationship DELETE = relationship("delete", "Deletes.").build();
    static final Relationship DDL = relationship(
                    "ddl", "DDL events, and batches without rows. PutHiveChanges needs these too.")
            .build();
    static final Relationship TRANSACTION = relationship("transaction", "Begin and commit events.")
            .autoTerminateDefault(true)
            .build();
    public static final Relationship FAILURE = relationship("failure", "Input that is neither a batch nor stock JSON.")
            .build();

    public static final Set<Relationship> FIXED = Set.of(INSERT, UPDATE, DELETE, DDL, TRANSACTION, FAILURE);

    public static Relationship.Builder relationship(String name, String description) {
        return new Relationship.Builder().name(name).description(description);
    }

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
