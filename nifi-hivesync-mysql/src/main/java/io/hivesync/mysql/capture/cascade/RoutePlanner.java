package io.hivesync.mysql.capture.cascade;

import io.hivesync.model.Cascade;
import io.hivesync.model.TableDefinition;
import io.hivesync.mysql.capture.outbox.CascadeLookups;
import io.hivesync.mysql.capture.outbox.PartialRowReads;
import io.hivesync.mysql.capture.tables.Generation;
import io.hivesync.mysql.capture.tables.TrackedTable;
import io.hivesync.mysql.capture.tables.TrackedTables;
import io.hivesync.mysql.catalog.ForeignKey;
import io.hivesync.mysql.catalog.ForeignKeyGraph;
import io.hivesync.mysql.rules.Selection;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import io.hivesync.order.CascadeRoute;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether the sink can derive all that one delete or update of a parent row does through one foreign key. */
final class RoutePlanner {
    private final ForeignKeyGraph graph;
    private final TrackedTables tables;
    private final CascadeLookups lookups;
    private final PartialRowReads partialRows;
    private final boolean ofUpdate;
    private final Set<TrackedTable> reached = new LinkedHashSet<>();
    private boolean mayMissRows;

    RoutePlanner(
            ForeignKeyGraph graph,
            TrackedTables tables,
            CascadeLookups lookups,
            PartialRowReads partialRows,
            boolean ofUpdate) {
        this.graph = graph;
        this.tables = tables;
        this.lookups = lookups;
        this.partialRows = partialRows;
        this.ofUpdate = ofUpdate;
    }

    /** Returns null if it cannot for any table on the way. */
    @Nullable
    CascadeRoute routeOf(ForeignKey key, SourceTable parent) {
        return routeOf(key, parent, ofUpdate ? key.onUpdate() : key.onDelete());
    }

    Set<TrackedTable> reached() {
        return reached;
    }

    /** Tells whether the route can miss rows: those that are being read again, and those that spell their parent's text differently. */
    boolean mayMissRows() {
        return mayMissRows;
    }

    private @Nullable CascadeRoute routeOf(ForeignKey key, SourceTable parent, ForeignKey.Action declared) {
        Cascade.Action action = actionOf(declared);
        TrackedTable child = tables.find(key.child());
        // Two updates of one row would have to be applied in the order in which InnoDB took its foreign keys.
        if (child == null || !canDerive(key, parent, child, action) || (!reached.add(child) && ofUpdate)) {
            return null;
        }
        SourceTable shape = child.knownShape();
        List<Cascade.SelfKey> within = new ArrayList<>();
        List<CascadeRoute> below = new ArrayList<>();
        for (ForeignKey next : graph.referring(key.child())) {
            ForeignKey.Action onward = onwardAction(key, action, next);
            if (onward == ForeignKey.Action.NONE) {
                continue;
            }
            // The sink reads only the keys of deleted rows, and has none of those that a filter leaves out.
            if (child.selection().filter() != null
                    || !shape.key().containsAll(ChildSearches.placesOf(next.referenced(), shape))) {
                return null;
            }
            if (next.child().equals(key.child())) {
                if (action != Cascade.Action.DELETE || !canDeriveWithin(next, child)) {
                    return null;
                }
                within.add(new Cascade.SelfKey(
                        idsOf(next.referenced(), shape), idsOf(next.columns(), shape), actionOf(onward)));
            } else {
                // The sink works a table out only after those above it.
                CascadeRoute route = graph.isOnCycle(key.child()) ? null : routeOf(next, shape, onward);
                if (route == null) {
                    return null;
                }
                below.add(route);
            }
        }
        return new CascadeRoute(
                idsOf(key.referenced(), parent), child.chain(), idsOf(key.columns(), shape), action, within, below);
    }

    private Cascade.Action actionOf(ForeignKey.Action declared) {
        if (declared == ForeignKey.Action.SET_NULL) {
            return Cascade.Action.SET_NULL;
        }
        return ofUpdate ? Cascade.Action.UPDATE : Cascade.Action.DELETE;
    }

    /** Returns what the next foreign key does to captured tables once the first has acted. */
    private ForeignKey.Action onwardAction(ForeignKey key, Cascade.Action action, ForeignKey next) {
        if (graph.reachOf(next).stream().noneMatch(tables::includes)) {
            return ForeignKey.Action.NONE;
        }
        if (action == Cascade.Action.DELETE) {
            return next.onDelete();
        }
        return Collections.disjoint(key.columns(), next.referenced()) ? ForeignKey.Action.NONE : next.onUpdate();
    }

    private boolean canDerive(ForeignKey key, SourceTable parent, TrackedTable child, Cascade.Action action) {
        if (!isKeyedMirror(child)) {
            return false;
        }
        mayMissRows |= child.chain().isRepairing();
        return matchesByText(key, parent, child, action)
                && hasTrueRows(key, child, action)
                && (action == Cascade.Action.DELETE || canRewrite(key, child))
                && hashesAlike(key, parent, child);
    }

    private boolean hashesAlike(ForeignKey key, SourceTable parent, TrackedTable child) {
        Generation above = tables.followed(key.parent());
        List<Integer> own = idsOf(key.columns(), child.knownShape());
        List<Integer> theirs = idsOf(key.referenced(), parent);
        return IntStream.range(0, own.size()).allMatch(part -> {
            Selection.Masked masked = child.selection().masks().get(own.get(part));
            Selection.Masked referenced =
                    above == null ? null : above.selection.masks().get(theirs.get(part));
            return masked == null ? referenced == null : masked.mask().tellsApart() && masked.agreesWith(referenced);
        });
    }

    private boolean canDeriveWithin(ForeignKey self, TrackedTable table) {
        Cascade.Action action = actionOf(self.onDelete());
        return canDerive(self, table.knownShape(), table, action)
                && (action == Cascade.Action.DELETE
                        || graph.referring(self.child()).stream()
                                .allMatch(next -> onwardAction(self, action, next) == ForeignKey.Action.NONE));
    }

    private static List<Integer> idsOf(List<String> names, SourceTable table) {
        return ChildSearches.placesOf(names, table).stream()
                .map(place -> table.columns().get(place).id())
                .toList();
    }

    private static boolean isKeyedMirror(TrackedTable table) {
        return table.state() == TrackedTable.State.CURRENT
                && table.chains().stream().allMatch(chain -> chain.target().ownsTable())
                && table.hasSourceKey()
                && table.selection().key().isEmpty()
                && !table.chain().definition().keyBytes();
    }

    private boolean matchesByText(ForeignKey key, SourceTable parent, TrackedTable child, Cascade.Action action) {
        TableDefinition definition = child.chain().definition();
        List<Integer> mirrored = ChildSearches.sentPlacesOf(key.columns(), child);
        // A delete in a system-versioned table is an update to InnoDB.
        if (mirrored.contains(-1) || graph.isVersioned(key.parent()) || graph.isVersioned(key.child())) {
            return false;
        }
        List<Integer> own = ChildSearches.placesOf(key.columns(), child.knownShape());
        List<Integer> theirs = ChildSearches.placesOf(key.referenced(), parent);
        for (int part = 0; part < mirrored.size(); part++) {
            SourceColumn column = child.knownShape().columns().get(own.get(part));
            SourceType type = column.type();
            SourceType referenced = parent.columns().get(theirs.get(part)).type();
            boolean isText = type.is("char", "varchar");
            // InnoDB pads or cuts a value that it copies into another type, and compares BINARY with its padding.
            boolean alike = type.storesLike(referenced)
                    && type.columnType() == referenced.columnType()
                    && ((isText && action != Cascade.Action.UPDATE)
                            || type.name().equals(referenced.name()))
                    && (!type.is("binary") || type.size() == referenced.size());
            if (!alike
                    || column.computed()
                    || type.textCanBeAmbiguous()
                    || !Cascade.canMatch(definition.columns().get(mirrored.get(part)))) {
                return false;
            }
            mayMissRows |= isText;
        }
        return true;
    }

    /**
     * A mirror that only lacks earlier deletes takes further ones, so under constant deletes the lookups come to an end. A row that the
     * sink rewrites gets a new sequence, and so would keep out a repair for another foreign key that has begun already.
     */
    private boolean hasTrueRows(ForeignKey key, TrackedTable child, Cascade.Action action) {

        if (child.isCopying() || partialRows.readsAhead(child)) {
            return false;
        }
        if (ofUpdate) {
            return lookups.mayHaveLeftOrphansBelow(key.child()) == null
                    && !child.chain().isRepairing();
        }
        CascadeLookups.Cause unfinished = lookups.unsettled().get(key.child());
        return unfinished == null
                || (!unfinished.updates()
                        && (action == Cascade.Action.DELETE
                                || !child.chain().isRepairing()
                                || othersOf(key).noneMatch(lookups::mayPassThrough)));
    }

    /** The sink computes no generated column, and cannot tell which of two foreign keys on one column came first. */
    private boolean canRewrite(ForeignKey key, TrackedTable child) {
        return child.knownShape().columns().stream().noneMatch(SourceColumn::computed)
                && !ChildSearches.isFilteredBy(child, key.columns())
                && othersOf(key).allMatch(other -> Collections.disjoint(other.columns(), key.columns()));
    }

    private Stream<ForeignKey> othersOf(ForeignKey key) {
        return graph.declaredBy(key.child()).stream().filter(other -> !other.equals(key));
    }
}
