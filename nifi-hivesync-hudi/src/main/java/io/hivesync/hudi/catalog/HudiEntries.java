package io.hivesync.hudi.catalog;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreLock;
import io.hivesync.hadoop.metastore.TableGrants;
import io.hivesync.hudi.files.RowPlaces;
import io.hivesync.lake.files.ExternalTables;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.AddPartitionsRequest;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.GetTablesRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.UnknownDBException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** The entries of one table in the metastore. A caller that changes them holds the table's {@link #lock}. */
public final class HudiEntries {
    private static final int PARTITIONS_PER_REQUEST = 300;

    private final ExternalTables tables;
    private final Metastore metastore;
    private final HiveName name;
    private final boolean isQueried;

    /** @param isQueried false for a table that analysts do not know, which gets no entries with _ro and _rt */
    public HudiEntries(ExternalTables tables, HiveName name, boolean isQueried) {
        this.tables = tables;
        this.metastore = tables.metastore();
        this.name = name;
        this.isQueried = isQueried;
    }

    /** Hudi's own lock provider for a metastore takes the same one. */
    public MetastoreLock lock() throws IOException {
        return MetastoreLock.on(name, metastore);
    }

    private HiveName leaving() {
        return name.suffixed("leaving");
    }

    private HiveName arriving() {
        return name.suffixed("arriving");
    }

    private Map<HiveName, Table> entriesOf(List<HiveName> names) throws IOException {
        GetTablesRequest request = new GetTablesRequest(name.database());
        request.setTblNames(Lists.transform(names, HiveName::table));
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        List<Table> found = metastore.ask(client -> {
            try {
                return client.get_table_objects_by_name_req(request).getTables();
            } catch (UnknownDBException e) {
                return List.of();
            }
        });
        return Maps.uniqueIndex(found, entry -> new HiveName(name.database(), entry.getTableName()));
    }

    /** Returns the entry that has the name, of whichever format. It waits for a swap, and completes one whose writer has died. */
    public Optional<Table> find() throws IOException {
        Map<HiveName, Table> found = entriesOf(List.of(name, leaving()));
        if (found.containsKey(name) || found.isEmpty()) {
            return Optional.ofNullable(found.get(name));
        }
        try (MetastoreLock lock = lock()) {
            found = entriesOf(List.of(name, leaving(), arriving()));
            if (found.keySet().equals(Set.of(leaving(), arriving()))) {
                lock.renew();
                endSwap();
            }
        }
        return metastore.find(name);
    }

    /** Returns the folder, if the entry is that of a Hudi table which HiveSync has made. */
    public static Optional<String> locationOf(Table entry) {
        return Registration.Role.TABLE.isOf(entry)
                ? Optional.ofNullable(
                        entry.getSd().getSerdeInfo().getParameters().get("path"))
                : Optional.empty();
    }

    /** Throws unless the name is still that of the table in this folder. */
    public Table require(String location) throws IOException {
        return metastore
                .find(name)
                .filter(entry -> locationOf(entry).equals(Optional.of(location)))
                .orElseThrow(() -> new NoSuchTableException("%s has just been dropped, renamed or replaced", name));
    }

    /** Registers a new table that has no partitions yet. It needs no lock, since it fails if the name is taken. */
    public void create(Registration wanted) throws IOException {
        tables.create(wanted.newEntry(tables, name, Registration.Role.TABLE));
    }

    private List<Registration.Role> otherRoles(Registration wanted) {
        return wanted.mergesOnRead() && isQueried
                ? List.of(Registration.Role.READ_OPTIMIZED, Registration.Role.REAL_TIME)
                : List.of();
    }

    /** Returns those of the entries with _ro and _rt that are this table's. */
    private Map<Registration.Role, Table> others(Registration wanted) throws IOException {
        Map<Registration.Role, Table> own = new EnumMap<>(Registration.Role.class);
        List<Registration.Role> roles = otherRoles(wanted);
        Map<HiveName, Table> found =
                roles.isEmpty() ? Map.of() : entriesOf(Lists.transform(roles, role -> role.nameFor(name)));
        for (Registration.Role role : roles) {
            Optional.ofNullable(found.get(role.nameFor(name)))
                    .filter(role::isOf)
                    .ifPresent(entry -> own.put(role, entry));
        }
        return own;
    }

    /** It needs no lock. */
    public boolean areAs(Registration wanted, Table entry) throws IOException {
        Collection<Table> others = others(wanted).values();
        return others.size() == otherRoles(wanted).size()
                && Stream.concat(Stream.of(entry), others.stream())
                        .allMatch(one ->
                                isAt(wanted, one) && wanted.appliedTo(one).equals(one));
    }

    private static boolean isAt(Registration wanted, Table entry) {
        return wanted.location()
                .equals(entry.getSd().getSerdeInfo().getParameters().get("path"));
    }

    public static boolean hasColumns(Registration wanted, Table entry) {
        return wanted.hasColumnsOf(entry);
    }

    /**
     * Gives all entries these columns and properties, and makes those that are missing.
     *
     * @param partitions lists all of the table's, and is asked only for a new entry
     */
    public void update(Registration wanted, Table entry, Supplier<Set<String>> partitions)
            throws StoreException, IOException {
        replaceIfOther(wanted, entry);
        Map<Registration.Role, Table> others = others(wanted);
        for (Registration.Role role : otherRoles(wanted)) {
            Table other = others.get(role);
            HiveName otherName = role.nameFor(name);
            if (other != null && isAt(wanted, other)) {
                replaceIfOther(wanted, other);
                continue;
            }
            if (other != null) {
                tables.drop(otherName);
            } else if (metastore.find(otherName).isPresent()) {
                throw StoreException.permanent("The merge-on-read table " + name + " also needs the name " + otherName
                        + ", which another table has. Give one of them another target in Table Rules.");
            }
            tables.rename(assemble(wanted, role, partitions.get()), otherName);
        }
    }

    private void replaceIfOther(Registration wanted, Table entry) throws IOException {
        Table next = wanted.appliedTo(entry);
        if (!next.equals(entry)) {
            tables.replace(new HiveName(entry.getDbName(), entry.getTableName()), next);
        }
    }

    /** Makes an entry under a name that no query has, so that none finds only some of its partitions. */
    private Table assemble(Registration wanted, Registration.Role role, Set<String> partitions) throws IOException {
        dropIfPresent(arriving());
        Table entry = wanted.newEntry(tables, arriving(), role);
        tables.create(entry);
        addTo(entry, wanted, partitions);
        return metastore.table(arriving());
    }

    private void dropIfPresent(HiveName table) throws IOException {
        if (metastore.find(table).isPresent()) {
            tables.drop(table);
        }
    }

    public void addPartitions(Registration wanted, Table entry, Set<String> partitions) throws IOException {
        for (Table each : Iterables.concat(List.of(entry), others(wanted).values())) {
            addTo(each, wanted, partitions);
        }
    }

    private void addTo(Table entry, Registration wanted, Set<String> paths) throws IOException {
        for (List<String> some : Iterables.partition(Sets.difference(paths, Set.of("")), PARTITIONS_PER_REQUEST)) {
            List<Partition> partitions = new ArrayList<>();
            for (String path : some) {
                StorageDescriptor storage = entry.getSd().deepCopy();
                storage.setLocation(wanted.location() + "/" + path);
                partitions.add(new Partition(
                        RowPlaces.valuesOf(path),
                        entry.getDbName(),
                        entry.getTableName(),
                        0,
                        0,
                        storage,
                        new HashMap<>()));
            }
            AddPartitionsRequest request =
                    new AddPartitionsRequest(entry.getDbName(), entry.getTableName(), partitions, true);
            request.setNeedResult(false);
            metastore.ask(client -> client.add_partitions_req(request));
        }
    }

    /**
     * Prepares the entry of a table in another folder, since a metastore cannot change the partition columns of this one. It gets the
     * grants and properties of the old one.
     *
     * @return the folder of an earlier try that never got the name, which the caller deletes
     */
    public Optional<String> prepareSwap(Registration wanted, Table entry, Set<String> partitions) throws IOException {
        Optional<String> abandoned = metastore.find(arriving()).flatMap(HudiEntries::locationOf);
        dropIfPresent(leaving());
        Table next = assemble(wanted, Registration.Role.TABLE, partitions);
        entry.getParameters().forEach(next.getParameters()::putIfAbsent);
        next.setOwner(entry.getOwner());
        tables.replace(arriving(), next);
        TableGrants.copy(metastore, name, arriving());
        return abandoned;
    }

    /**
     * Gives the name to the entry that was prepared.
     *
     * @param pause lets the queries fail that have the old entry, and would otherwise get the partitions of the new one */
    public void swap(Registration wanted, Table entry, Runnable pause) throws IOException {
        dropOthers(wanted);
        tables.rename(entry, leaving());
        pause.run();
        endSwap();
    }

    private void endSwap() throws IOException {
        tables.rename(metastore.table(arriving()), name);
        tables.drop(leaving());
    }

    private void dropOthers(Registration wanted) throws IOException {
        for (Registration.Role role : others(wanted).keySet()) {
            tables.drop(role.nameFor(name));
        }
    }

    public void rename(Registration wanted, Table entry, HiveName to) throws IOException {
        dropOthers(wanted);
        tables.rename(entry, to);
    }

    public void drop(Registration wanted) throws IOException {
        dropOthers(wanted);
        tables.drop(name);
    }
}
