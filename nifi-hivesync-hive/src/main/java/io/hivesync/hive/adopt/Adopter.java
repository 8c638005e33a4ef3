package io.hivesync.hive.adopt;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.ledger.SinkSettings;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Column;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a user's table into a mirror, and follows later changes of the source's shape. It only ever adds columns, and checks
 * everything before it changes anything.
 */
record Adopter(HiveSession hive, SinkSettings settings, MetastoreCharset charset) {
    private static final String SEQUENCE = HiveQl.identifier(TableColumn.SEQUENCE);
    private static final List<TableColumn> OWN = List.of(
            new TableColumn(TableColumn.RESCUED, HiveType.of("map<string,string>"), false),
            new TableColumn(TableColumn.SEQUENCE, HiveType.of("string"), false));

    /**
     * Brings the table to the plan's shape. The properties change last, so a writer that stops earlier repeats all of it.
     *
     * @return whether it changed the table
     */
    boolean follow(UserTable table, @Nullable Adoption stored, MergePlan plan) throws StoreException {
        ZoneId zone = stored == null ? settings.zone() : stored.zone();
        Stream<String> lacking = plan.definitions().stream()
                .flatMap(shape -> HiveColumn.of(shape, table).stream())
                .map(HiveColumn::name)
                .filter(name -> !table.has(name));
        ColumnMatch match = new ColumnMatch(
                table,
                stored == null ? null : stored.columns(),
                plan,
                charset.naming(ColumnNaming.COMPACTABLE, lacking));
        requireFit(table, match, zone, plan);
        if (stored != null && stored.columns().equals(match.columns())) {
            return false;
        }
        if (stored == null || !stored.columns().life().equals(match.columns().life())) {
            requireDistinct(table, match);
        }
        List<String> additions = new ArrayList<>(match.additions(charset));
        OWN.stream()
                .filter(column -> !table.has(column.name()))
                .forEach(column -> additions.add(column.quoted() + " " + column.type()));

        if (!additions.isEmpty()) {
            hive.alter(table.name(), table.addColumns(String.join(", ", additions)));
        }
        Adoption next = new Adoption(settings.flow(), plan.table().origin(), zone, match.columns());
        if (!match.unfilled().isEmpty()) {
            fill(table, next, match.unfilled());
        }
        hive.ddl().setProperties(table.name(), next.toProperties());
        return true;
    }

    private void requireFit(UserTable table, ColumnMatch match, ZoneId zone, MergePlan plan) throws StoreException {
        table.requireReadable();
        List<String> faults = new ArrayList<>(match.mismatches(zone));
        for (TableColumn own : OWN) {
            if (!table.find(own.name()).orElse(own).equals(own)) {
                faults.add("HiveSync needs the name " + own.name() + " for a " + own.type() + ". Rename that column.");
            }
        }
        if (table.fullAcid()) {
            table.bucketFault().ifPresent(faults::add);
        } else {
            faults.add("It is not a full ACID table, so Hive cannot update or delete its rows. Set mode: change-log in"
                    + " Table Rules, or convert it with these statements, which keep the old one:\n"
                    + table.conversion(
                            hive, match.key().stream().map(TableColumn::name).collect(Collectors.toSet())));
        }
        if (!faults.isEmpty()) {
            throw StoreException.permanent("The Hive table " + table.name() + " does not fit "
                    + plan.table().firstName() + ", and nothing was written. " + String.join(" ", faults));
        }
    }

    // A MERGE would never remove one of two rows that share a key.
    private void requireDistinct(UserTable table, ColumnMatch match) throws StoreException {
        if (match.key().size() < match.columns().shape().key().size()) {
            return;
        }
        String key = HiveQl.list(match.key(), TableColumn::quoted);
        String shared =
                "SELECT " + key + " FROM " + table.name().quoted() + " GROUP BY " + key + " HAVING COUNT(*) > 1";
        if (!hive.query(shared + " LIMIT 1").isEmpty()) {
            throw StoreException.permanent(
                    "Some rows of " + table.name() + " share a key, and nothing was written. Keep one"
                            + " row for each key that this lists: " + shared);
        }
    }

    // Rows of the new shape are written only once the properties show it, and they are newer than any row read here. So
    // a writer that is late does not overwrite them.
    private void fill(UserTable before, Adoption next, List<Column> added) throws StoreException {
        String name = before.name().quoted();
        String newest =
                hive.firstColumn("SELECT MAX(" + SEQUENCE + ") FROM " + name).get(0);
        UserTable table = UserTable.describe(hive, before.name());
        if (!Adoption.of(table, settings.flow()).equals(Adoption.of(before, settings.flow()))) {
            throw HiveFault.changedByAnotherWriter(table.name());
        }
        hive.write(
                "UPDATE " + name + " SET " + new AdoptedRows(table, next, hive.dialect()).initials(added)
                        + " WHERE COALESCE(" + SEQUENCE + ", '') <= " + HiveQl.literal(newest),
                UserTable.forAllPartitions(table.writeSettings()));
    }
}
