package io.hivesync.hive.adopt;

import static java.util.Objects.requireNonNull;

import io.hivesync.hadoop.metastore.TableProperties;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The table properties that record a user's table as a mirror.
 *
 * @param origin the source table, in the form of {@link TableId#origin}
 */
public record Adoption(String flow, String origin, ZoneId zone, Columns columns) {
    private static final String ORIGIN = "hivesync.origin";

    private static final String COLUMNS = "hivesync.adopted";

    /**
     * Says which of the table's columns hold the source's.
     *
     * @param since no row before this sequence is the flow's work
     * @param life the sequence at which the table generation with this shape began
     * @param names the Hive name for each column id. A column that the source renames keeps its name here.
     * @param former the Hive columns whose source column has been dropped
     */
    record Columns(
            Sequence since, Sequence life, TableDefinition shape, Map<Integer, String> names, Set<String> former) {
        boolean covers(MergePlan plan) {
            Sequence created = plan.table().created();
            return life.isAfter(created)
                    || (life.equals(created)
                            && plan.definitions().stream().allMatch(one -> one.version() <= shape.version()));
        }

        String nameOf(Column column) {
            return requireNonNull(names.get(column.id()));
        }
    }

    /** Returns nothing for a table that belongs to no flow. It refuses one that is another flow's, or is no adopted mirror. */
    public static Optional<Adoption> of(UserTable table, String flow) throws StoreException {
        TableProperties stored = new TableProperties(table.name(), table.properties());
        try {
            if (!stored.areOf(flow, why -> taken(table.name(), why))) {
                return Optional.empty();
            }
            if (stored.get(COLUMNS).isEmpty()) {
                throw taken(table.name(), "is already a mirror or a change log of this flow");
            }
            return Optional.of(new Adoption(
                    flow, stored.get(ORIGIN), stored.zone(), Json.decompress(stored.get(COLUMNS), Columns.class)));
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw taken(table.name(), "has hivesync.* properties that were changed by hand");
        }
    }

    static StoreException taken(HiveName name, String why) {
        return StoreException.permanent("The Hive table " + name + " " + why + ", so it is left alone. Give the source"
                + " table another target in Table Rules. Or, once nothing else writes there, set it free with "
                + StatusEntries.removal(StatusEntries.Thing.MARKS, name) + ".");
    }

    Map<String, String> toProperties() {
        return TableProperties.of(flow, zone, Map.of(ORIGIN, origin, COLUMNS, Json.compress(columns)));
    }

    /** Returns the table's column for each of the source's, or nothing until the table has taken on this generation and these columns. */
    public Optional<List<TableColumn>> columnsFor(UserTable table, TableId generation, TableDefinition definition)
            throws StoreException {
        if (!columns.life().equals(generation.created())
                || !columns.names().keySet().containsAll(definition.places().keySet())) {
            return Optional.empty();
        }
        List<TableColumn> found = new ArrayList<>();
        for (Column column : definition.columns()) {
            found.add(table.column(columns.nameOf(column)));
        }
        return Optional.of(found);
    }
}
