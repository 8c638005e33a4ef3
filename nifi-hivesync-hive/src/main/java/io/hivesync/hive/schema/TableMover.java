package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.jdbc.TableClosure;
import io.hivesync.hive.jdbc.TableMeans;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Digests;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Gives a mirror another name. Where the metastore cannot rename from one database to the other, the table is copied. It first takes
 * a transit name, which stops all writes, and keeps that name in both databases until it has arrived. So no writer finds two tables
 * of one generation, and any writer can finish the move.
 */
record TableMover(HiveSession hive, TableMeans means, TableMaker maker, Inheritance inheritance) {
    /** This begins the name of each table in transit. */
    static final String PREFIX = "moving_";

    private static final String FROM = "hivesync.moving.from";
    private static final String TO = "hivesync.moving.to";
    private static final String DRAFT = "_draft";
    private static final Pattern KEPT_PROPERTY = Pattern.compile("hivesync\\..*|transactional.*|bucketing_version");
    private static final Pattern TRANSIT = Pattern.compile(PREFIX + "\\p{XDigit}{16}_\\p{XDigit}{8}");

    /** @param queried whether people know the table under its present name */
    MirrorTable move(MirrorTable table, HiveName to, boolean queried) throws StoreException {
        try {
            rename(table.name(), to, queried);
            return new MirrorTable(to, table.owner(), table.layout(), table.next(), table.ownProperties());
        } catch (StoreException e) {
            if (!HiveFault.of(e).meansDatabasesAreApart()) {
                throw e;
            }
        }
        String from = table.name().database();
        HiveName transit = new HiveName(from, prefixOf(table.id())).unique();
        table.setProperties(hive, Map.of(FROM, from, TO, to.toString()));
        rename(table.name(), transit, queried);
        return finish(MirrorTable.readBack(hive, transit, table.id()));
    }

    private void rename(HiveName from, HiveName to, boolean queried) throws StoreException {
        if (queried) {
            new TableClosure(hive).rename(from, to);
        } else {
            hive.ddl().rename(from, to, means);
        }
    }

    /** Finishes a generation's move if it was cut off in one of these databases, and returns the table. */
    Optional<MirrorTable> resume(TableId id, Collection<String> databases) throws StoreException {
        for (String database : databases) {
            for (HiveName name : hive.ddl().tablesStartingWith(database, prefixOf(id))) {
                if (TRANSIT.matcher(name.table()).matches()) {
                    new TableClosure(hive).open(name);
                    return Optional.of(finish(MirrorTable.readBack(hive, name, id)));
                }
            }
        }
        return Optional.empty();
    }

    private MirrorTable finish(MirrorTable table) throws StoreException {
        HiveName to = HiveName.parse(requireNonNull(table.ownProperties().get(TO)));
        HiveName source = new HiveName(
                requireNonNull(table.ownProperties().get(FROM)), table.name().table());
        HiveName arrived = new HiveName(to.database(), source.table());
        if (!hive.ddl().exists(arrived)) {
            copy(table, arrived);
        }
        // A draft that was filled exists by the time that its source is gone. So no late writer can bring a second
        // copy.
        hive.ddl().drop(source);
        hive.ddl().dropAll(to.database(), source.table() + DRAFT);
        // Another generation may have got the name while the move was cut off.
        HiveName name = hive.ddl().exists(to) ? arrived : to;
        if (!name.equals(arrived)) {
            hive.ddl().rename(arrived, name);
        }
        return MirrorTable.readBack(hive, name, table.id());
    }

    // It copies the columns as they are, since a change to them may be half done.
    private void copy(MirrorTable table, HiveName to) throws StoreException {
        HiveName draft = new HiveName(to.database(), to.table() + DRAFT).unique();
        MirrorLayout layout = table.layout();
        Map<String, String> properties = new TreeMap<>(Maps.filterKeys(
                hive.properties(table.name()), key -> KEPT_PROPERTY.matcher(key).matches()));
        if (!layout.table().comment().isEmpty()) {
            properties.put(
                    "comment", maker.commentsOf(layout).ofTable(layout.table().comment()));
        }
        hive.ddl()
                .createTable(
                        draft,
                        "LIKE " + table.name().quoted() + " " + HiveQl.properties(properties),
                        layout.hasPartitions());
        hive.write(
                "INSERT INTO " + draft.quoted() + layout.partitionClause() + " SELECT * FROM "
                        + table.name().quoted(),
                layout.writeSettings());
        inheritance.pass(table.name(), draft);
        // Hive takes the folder of a table that was dropped meanwhile for an empty one.
        table.requireUnchanged(hive);
        hive.ddl().rename(draft, to);
    }

    private static String prefixOf(TableId id) {
        return PREFIX + Digests.hex(id.key(), 16);
    }
}
