package io.hivesync.hive.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.hive.layout.MirrorLayout;
import io.hivesync.hive.layout.MirrorTable;
import io.hivesync.model.Column;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.status.StatusEntries;
import io.hivesync.store.Ledger;
import io.hivesync.store.StoreException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps in the housekeeping database what is about to leave a mirror. Each such table has a mirror's properties, and appears whole. */
public record Archive(HiveSession hive, TableMaker maker, Ledger ledger) {
    /** Returns whether any row has a value in one of these columns. */
    boolean hasValues(MirrorTable table, List<MirrorLayout.Slot> columns) throws StoreException {
        return !columns.isEmpty()
                && !hive.query("SELECT 1 FROM " + table.name().quoted() + " o WHERE " + hasAny(columns) + " LIMIT 1")
                        .isEmpty();
    }

    private static String hasAny(List<MirrorLayout.Slot> columns) {
        Stream<String> rescued = columns.stream()
                .filter(slot -> slot.type().matches("DATE|TIMESTAMP"))
                .limit(1)
                .map(any -> "size(o." + HiveQl.identifier(MirrorLayout.RESCUED) + ") > 0");
        return Stream.concat(columns.stream().map(slot -> "o." + slot.quoted() + " IS NOT NULL"), rescued)
                .collect(joining(" OR "));
    }

    /**
     * Keeps the values of these columns with each row's key, or with all of a row that has no key.
     *
     * @param ruled the newest shape, whose excluded columns are kept nowhere
     */
    void keepColumns(MirrorTable table, List<MirrorLayout.Slot> columns, TableDefinition ruled) throws StoreException {
        List<MirrorLayout.Slot> kept = columns.stream()
                .filter(slot -> !ruled.excludes(requireNonNull(slot.column()).name()))
                .toList();
        List<Integer> ids = Lists.transform(kept, MirrorLayout.Slot::id);
        HiveName name = HiveName.ofDroppedColumns(maker.housekeeping(), table.id(), ids);
        if (kept.isEmpty() || hive.ddl().exists(name) || !hasValues(table, kept)) {
            return;
        }
        TableDefinition shape = table.layout().table();
        List<Integer> identity = shape.identityColumns().stream()
                .map(place -> shape.columns().get(place).id())
                .toList();
        ledger.append(List.of(), List.of(StatusEntries.kept(name)));
        write(
                table,
                name,
                layoutOf(table, column -> ids.contains(column.id()) || identity.contains(column.id()), ruled),
                " WHERE " + hasAny(kept));
    }

    /** Keeps all rows under the name that the generation's table has once it is set aside. */
    void keepTable(MirrorTable table, TableDefinition ruled) throws StoreException {
        HiveName name = HiveName.aside(maker.housekeeping(), table.id());
        if (!hive.ddl().exists(name)) {
            MirrorLayout layout = table.layout();
            Predicate<Column> allowed = column -> !ruled.excludes(column.name());
            boolean whole = layout.columns().allMatch(allowed);
            write(
                    table,
                    name,
                    whole ? layout.tidied() : layoutOf(table, column -> !layout.isEmptied(column.id()), ruled),
                    "");
        }
    }

    private static MirrorLayout layoutOf(MirrorTable table, Predicate<Column> wanted, TableDefinition ruled) {
        TableDefinition shape = table.layout().table();
        List<Column> columns = table.layout()
                .columns()
                .filter(wanted)
                .filter(column -> !ruled.excludes(column.name()))
                .toList();
        return MirrorLayout.of(List.of(shape.narrowedTo(columns)))
                .spelled(Comparators.max(table.layout().spelling(), ColumnNaming.COMPACTABLE));
    }

    // Of two writers only one can give its draft the name, and none empties the mirror before that.
    private void write(MirrorTable table, HiveName name, MirrorLayout layout, String where) throws StoreException {
        HiveName drafts = new HiveName(name.database(), "draft").suffixed(name.table());
        HiveName draft = drafts.unique();
        Ownership owner = table.owner();
        maker.create(draft, new Ownership(owner.flow(), owner.table(), owner.naming(), owner.zone(), false), layout);
        // A row's identity may spell out the value of an excluded column.
        RowQuery all = RowQuery.of(table, layout);
        boolean sameIdentity =
                layout.table().keyColumns().equals(table.layout().table().keyColumns())
                        && (layout.table().hasKey()
                                || layout.table()
                                        .columns()
                                        .equals(table.layout().table().columns()));
        RowQuery rows = sameIdentity
                ? all
                : new RowQuery(
                        table,
                        all.columns(),
                        layout,
                        Maps.filterValues(all.sources(), slot -> !slot.name().equals(MirrorLayout.KEY)));
        hive.write(
                "INSERT INTO " + draft.quoted() + layout.partitionClause() + " " + rows.sql(hive.dialect()) + where,
                layout.writeSettings());
        table.requireUnchanged(hive);
        hive.ddl().rename(draft, name);
        hive.ddl().dropAll(name.database(), drafts.table());
    }
}
