package io.hivesync.hive.layout;

import com.google.common.collect.Maps;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A mirror table as its properties showed it when they were read.
 *
 * @param next the layout that it is being changed to. No rows are written until that change is complete.
 */
public record MirrorTable(
        HiveName name, Ownership owner, MirrorLayout layout, MirrorLayout next, Map<String, String> ownProperties) {
    private static final String LAYOUT = "hivesync.layout";
    private static final String NEXT = "hivesync.layout.next";
    private static final String NONE = "none";
    private static final String PARTNER = "hivesync.install.with";

    /** Returns nothing for a table that HiveSync did not make. */
    public static Optional<MirrorTable> read(HiveSession hive, HiveName name) throws StoreException {
        return of(name, hive.properties(name));
    }

    public static Optional<MirrorTable> of(HiveName name, Map<String, String> properties) throws StoreException {
        Map<String, String> ownProperties = ownPropertiesIn(properties);
        try {
            Ownership owner = Ownership.of(name, ownProperties).orElse(null);
            if (owner == null) {
                return Optional.empty();
            }
            MirrorLayout layout = Json.decompress(ownProperties.getOrDefault(LAYOUT, ""), MirrorLayout.class);
            String next = ownProperties.getOrDefault(NEXT, NONE);
            MirrorLayout goal = next.equals(NONE) ? layout : Json.decompress(next, MirrorLayout.class);
            return Optional.of(new MirrorTable(name, owner, layout, goal, ownProperties));
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw StoreException.permanent("The hivesync.* properties of " + name
                    + " were changed by hand. Set them back, or drop the table to have it copied again.");
        }
    }

    /** Reads a table that this writer has just created, moved or given properties. */
    public static MirrorTable readBack(HiveSession hive, HiveName name, TableId id) throws StoreException {
        return read(hive, name)
                .filter(table -> table.owner.table().equals(id))
                .orElseThrow(() -> HiveFault.changedByAnotherWriter(name));
    }

    /** Refuses a table that is not the flow's. */
    public static MirrorTable requireOwned(HiveName name, Optional<MirrorTable> found, String flow)
            throws StoreException {
        Ownership.require(name, found.map(MirrorTable::owner), flow);
        return found.orElseThrow();
    }

    private static Map<String, String> ownPropertiesIn(Map<String, String> properties) {
        return new HashMap<>(Maps.filterKeys(properties, key -> key.startsWith("hivesync.")));
    }

    public TableId id() {
        return owner.table();
    }

    public int version() {
        return layout.table().version();
    }

    /** Returns the properties that record this layout as the present one. */
    public static Map<String, String> at(MirrorLayout layout) {
        return Map.of(LAYOUT, Json.compress(layout), NEXT, NONE);
    }

    /** Returns the property that records a change to this layout as begun. */
    public static Map<String, String> headingFor(MirrorLayout layout) {
        return Map.of(NEXT, Json.compress(layout));
    }

    /** Returns this table with another goal for the change that is under way. */
    public MirrorTable headingTo(MirrorLayout goal) {
        return new MirrorTable(name, owner, layout, goal, ownProperties);
    }

    /** Returns this table with another form of its definition, for a merge that needs that form. */
    public MirrorTable seenAs(TableDefinition definition) {
        MirrorLayout seen = new MirrorLayout(
                definition,
                layout.dropped(),
                layout.order(),
                layout.spelling(),
                layout.remains(),
                layout.partitionValues());
        return new MirrorTable(name, owner, seen, seen, ownProperties);
    }

    /** Whether rows of these shapes surely need no change to the table. A table with the column names of version 1.0.0 may need one. */
    public boolean hasAll(List<TableDefinition> definitions) {
        return !isUnderWay()
                && partner().isEmpty()
                && layout.lingering(definitions).isEmpty()
                && layout.meets(ColumnNaming.COMPACTABLE)
                && definitions.stream().allMatch(shape -> shape.version() <= version());
    }

    /** While a new copy is put into a mirror, each of the two names the other, and no rows are written to either. */
    public Optional<HiveName> partner() {
        return Optional.ofNullable(ownProperties.get(PARTNER))
                .filter(name -> !name.equals(NONE))
                .map(HiveName::parse);
    }

    /** Returns the property that records this partner, or that there is none. */
    public static Map<String, String> pairedWith(@Nullable HiveName partner) {
        return Map.of(PARTNER, Objects.toString(partner, NONE));
    }

    public boolean isUnderWay() {
        return next.table().version() > version() || next.spelling().compareTo(layout.spelling()) > 0;
    }

    public MirrorTable setProperties(HiveSession hive, Map<String, String> properties) throws StoreException {
        hive.ddl().setProperties(name, properties);
        return readBack(hive, name, owner.table());
    }

    /** Fences this writer against another that has moved or reshaped the table. */
    public void requireUnchanged(HiveSession hive) throws StoreException {
        try {
            requireUnchanged(hive.properties(name));
        } catch (StoreException e) {
            throw HiveFault.of(e).kind() == HiveFault.Kind.MISSING ? HiveFault.changedByAnotherWriter(name) : e;
        }
    }

    /** Checks properties that were read under the writer's own lock. Such a writer needs no check after it has written. */
    public void requireUnchanged(Map<String, String> properties) throws StoreException {
        if (!ownPropertiesIn(properties).equals(ownProperties)) {
            throw HiveFault.changedByAnotherWriter(name);
        }
    }

    /** Runs a statement that changes rows, between the checks that this is still the table. */
    public void write(HiveSession hive, String sql) throws StoreException {
        requireUnchanged(hive);
        hive.write(sql, layout.writeSettings());
        requireWritten(hive);
    }

    /** A step that needs the table. */
    public interface Work {
        void on(MirrorTable table) throws StoreException;
    }

    /** Runs a step on a cached table, and has the cache forget the table if the step fails. */
    public static void use(HiveSession hive, Supplier<Optional<MirrorTable>> cached, Runnable forget, Work work)
            throws StoreException {
        try {
            work.on(cached.get().orElseThrow(() -> StoreException.retryable("Its Hive table has gone.")));
        } catch (StoreException e) {
            // Hive may have refused the statement only because another writer had changed the table.
            Optional<MirrorTable> last = cached.get();
            forget.run();
            if (e.isPermanent() && last.isPresent()) {
                last.get().requireUnchanged(hive);
            }
            throw last.isPresent() ? hive.locks().explain(last.get().name(), e) : e;
        }
    }

    /**
     * Checks the table after a statement wrote rows. If it is unchanged, any rebuild began later and so has those rows. A statement
     * finds its table by name, so a table that was swapped in since the earlier check may have got them instead.
     */
    public void requireWritten(HiveSession hive) throws StoreException {
        MirrorTable now = read(hive, name).orElseThrow(() -> HiveFault.changedByAnotherWriter(name));
        if (!now.owner.table().equals(owner.table()) || now.version() != version()) {
            throw StoreException.wrongTable("Another writer has just replaced " + name + ".", now.owner.table());
        }
        requireUnchanged(now.ownProperties);
    }
}
