package io.hivesync.hive.adopt;

import static java.util.Objects.requireNonNull;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Comments;
import io.hivesync.hadoop.metastore.MetastoreCharset;
import io.hivesync.hive.layout.HiveColumn;
import io.hivesync.hive.types.HiveType;
import io.hivesync.hive.types.TableColumn;
import io.hivesync.hive.types.UserTable;
import io.hivesync.hive.types.Value;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Matches a source table's newest shape to a user's table by name, and says what does not fit. It changes nothing. */
final class ColumnMatch {
    private final UserTable table;
    private final ColumnNaming naming;
    private final Adoption.@Nullable Columns stored;
    private final Adoption.Columns next;

    /**
     * @param stored null where the table is not yet adopted
     * @param naming how to name the columns that the table lacks
     */
    ColumnMatch(UserTable table, Adoption.@Nullable Columns stored, MergePlan plan, ColumnNaming naming) {
        this.table = table;
        this.naming = naming;
        this.stored = stored;
        Sequence generation = plan.table().created();
        // The user may have given a column the name that it has in the source by now.
        Adoption.Columns columns = stored == null ? null : following(stored, stored.life(), stored.shape());
        for (TableDefinition shape : plan.definitions()) {
            if (columns == null
                    || !columns.life().equals(generation)
                    || shape.version() > columns.shape().version()) {
                columns = following(columns, generation, shape);
            }
        }
        this.next = requireNonNull(columns);
    }

    private Adoption.Columns following(Adoption.@Nullable Columns before, Sequence generation, TableDefinition shape) {
        Map<Integer, String> names = new TreeMap<>();
        for (HiveColumn column : HiveColumn.of(shape, naming, one -> table.has(one.name()))) {
            Optional<String> earlier = Optional.ofNullable(before)
                    .flatMap(old -> nameBefore(old, generation, column.column()))
                    .filter(table::has);
            names.put(column.column().id(), earlier.orElse(column.name()));
        }
        Set<String> former = new TreeSet<>();
        if (before != null) {
            former.addAll(before.former());
            former.addAll(before.names().values());
            before.shape().placement().partitions().forEach(partition -> former.add(partition.name()));
            former.removeAll(names.values());
            shape.placement().partitions().forEach(partition -> former.remove(partition.name()));
        }
        return new Adoption.Columns(before == null ? generation : before.since(), generation, shape, names, former);
    }

    // Column ids are stable only within one table generation.
    private static Optional<String> nameBefore(Adoption.Columns before, Sequence generation, Column column) {
        return before.shape().columns().stream()
                .filter(old -> before.life().equals(generation)
                        ? old.id() == column.id()
                        : Names.areOfOneColumn(old.name(), column.name()))
                .findFirst()
                .map(before::nameOf);
    }

    Adoption.Columns columns() {
        return next;
    }

    List<TableColumn> key() {
        return next.shape().keyColumns().stream()
                .flatMap(column -> table.find(next.nameOf(column)).stream())
                .toList();
    }

    /** Returns the declarations of the columns that must be added. */
    List<String> additions(MetastoreCharset charset) throws StoreException {
        List<HiveColumn> added = HiveColumn.of(next.shape(), table).stream()
                .filter(column -> table.find(next.nameOf(column.column())).isEmpty())
                .toList();
        Comments comments = charset.comments(added.stream().map(HiveColumn::column), "");
        return added.stream()
                .map(column -> column.declaration(next.nameOf(column.column()), comments))
                .toList();
    }

    /** Returns the columns whose value in the present rows must be set to the one that the source gave them. */
    List<Column> unfilled() {
        // The copy of a new generation fills the columns that it begins with.
        boolean sameGeneration = stored != null && stored.life().equals(next.life());
        return next.shape().columns().stream()
                .filter(column -> sameGeneration ? isNew(column) : next.shape().wasAdded(column))
                .filter(column -> table.find(next.nameOf(column))
                        .map(own -> !table.places(own))
                        .orElse(column.initial() != null))
                .toList();
    }

    /** Describes each mismatch with its remedy. */
    List<String> mismatches(ZoneId zone) {
        List<String> faults = new ArrayList<>();
        List<String> missing = new ArrayList<>();
        List<String> narrow = new ArrayList<>();
        Set<String> used = new HashSet<>();
        for (HiveColumn column : HiveColumn.of(next.shape(), table)) {
            String name = next.nameOf(column.column());
            TableColumn own = table.find(name).orElse(null);
            if (!used.add(name)) {
                faults.add(
                        "Its column " + name + " holds one that the source has renamed, and the source now has another "
                                + name + ". Give the Hive column its new name.");
            } else if (own == null && !isNew(column.column())) {
                missing.add(name + " " + column.type());
            } else if (own != null && !holds(own, column)) {
                narrow.add(name + " is " + own.type() + " and needs " + column.type());
            }
        }
        for (Placement.Partition partition : next.shape().placement().partitions()) {
            TableColumn own = table.find(partition.name()).orElse(null);
            boolean derived = used.add(partition.name());
            if (derived && own == null) {
                faults.add("It has no column " + partition.name()
                        + ", which its rule's partition names. Correct the rule.");
            } else if (derived && own != null && !holds(own.type(), partition)) {
                narrow.add(own.name() + " is " + own.type() + " and needs string");
            }
        }
        note(faults, "It lacks the columns ", missing, "Add them, or exclude them in Table Rules.");
        note(faults, "Some types cannot hold the source's values: ", narrow, "Change those types.");
        noteExtras(faults, used);
        keyFault(zone).ifPresent(faults::add);
        return faults;
    }

    private boolean isNew(Column column) {
        return stored == null
                ? next.shape().wasAdded(column)
                : nameBefore(stored, next.life(), column).isEmpty();
    }

    private void noteExtras(List<String> faults, Set<String> used) {
        List<String> columns = new ArrayList<>();
        List<String> partitions = new ArrayList<>();
        for (TableColumn column : table.columns()) {
            if (column.partitions() && !used.contains(column.name())) {
                partitions.add(column.name());
            } else if (stored == null
                    && !used.contains(column.name())
                    && !next.former().contains(column.name())
                    && !column.name().startsWith(Names.OWN_PREFIX)) {
                columns.add(column.name());
            }
        }
        String cause = "The source has nothing for its ";
        note(faults, cause + "columns ", columns, "Give them the source's names, or make the table without them.");
        String remedy = "Say in Table Rules where each comes from, as in partition: day(created_at) as dt.";
        note(faults, cause + "partition columns ", partitions, remedy);
    }

    private static void note(List<String> faults, String cause, List<String> columns, String remedy) {
        if (!columns.isEmpty()) {
            faults.add(cause + String.join(", ", columns) + ". " + remedy);
        }
    }

    // Another loader may have spelled a time or a fraction in its own way, and such a key would never be found.
    private boolean holds(TableColumn own, HiveColumn source) {
        Column column = source.column();
        boolean inKey = next.shape().keyColumns().contains(column);
        boolean oneSpelling =
                source.type().kind() == Value.Kind.TEXT || column.holdsIntegers() || column.type() == ColumnType.DATE;
        return own.type().canHold(column)
                && (!inKey || oneSpelling || own.type().kind() != Value.Kind.TEXT);
    }

    private boolean holds(HiveType type, Placement.Partition partition) {
        List<Column> columns = next.shape().columns();
        Integer place = next.shape().places().get(partition.column());
        return type.kind() == Value.Kind.TEXT
                || switch (partition.unit()) {
                    case VALUE -> type.canHold(columns.get(requireNonNull(place)));
                    case YEAR -> type.canHold(Column.of(0, "", ColumnType.SMALLINT));
                    case DAY -> type.kind() == Value.Kind.DATE;
                    case MONTH, HOUR -> false;
                };
    }

    private Optional<String> keyFault(ZoneId zone) {
        TableDefinition shape = next.shape();
        String remedy =
                " Name columns that tell its rows apart with key in Table Rules, or let HiveSync make the table.";
        if (!shape.hasKey()) {
            return Optional.of("The source table has no key." + remedy);
        }
        if (shape.keyBytes()) {
            return Optional.of(
                    "The character set of the source's key reads different bytes as the same text." + remedy);
        }
        return ambiguousKeyColumn(shape, zone)
                .map(column -> "The key column " + column.name() + " is a TIMESTAMP, and in " + zone
                        + " two instants can have the same time. Set Timestamp Zone to UTC or to an offset.");
    }

    /** Finds a TIMESTAMP in the key. In a zone whose clocks go back, two instants would be one key. */
    static Optional<Column> ambiguousKeyColumn(TableDefinition shape, ZoneId zone) {
        boolean fixed = zone.getRules().isFixedOffset();
        return shape.keyColumns().stream()
                .filter(column -> !fixed && column.type() == ColumnType.TIMESTAMP)
                .findFirst();
    }
}
