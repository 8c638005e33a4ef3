package io.hivesync.hive.schema;

import io.hivesync.hive.jdbc.HiveFault;
import io.hivesync.hive.jdbc.HiveQl;
import io.hivesync.hive.jdbc.HiveSession;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds the materialized views that depend on a table. Hive binds a view to the table itself, and matches queries by the name. So
 * once another table has that name, Hive answers its queries from the rows of the old one.
 */
public final class MaterializedViews {
    private static final String SOURCES = "# Materialized View Source table information";

    /** @param sources the tables that it is bound to, which Hive 3 does not show */
    private record View(HiveName name, String description, List<String> sources) {}

    private final HiveSession hive;
    private @Nullable List<View> listed;

    public MaterializedViews(HiveSession hive) {
        this.hive = hive;
    }

    /** Has the views listed again. A listing costs a statement for each view, so the renames of one round share one. */
    synchronized void forget() {
        listed = null;
    }

    /** Refuses to let a table lose its name while a view depends on it. */
    void requireNoneOn(HiveName table, String reason) throws StoreException {
        List<HiveName> bound = list().stream()
                .filter(view -> view.sources().isEmpty()
                        ? view.description().contains(table.quoted())
                        : view.sources().contains(table.toString()))
                .map(View::name)
                .toList();
        if (!bound.isEmpty()) {
            forget();
            throw StoreException.retryable("The Hive table " + table + " must be " + reason
                    + ", and then Hive would answer queries"
                    + " from the old rows of a materialized view. Drop " + HiveQl.list(bound, HiveName::toString)
                    + ", and create it again once the table has gone on.");
        }
    }

    /** Returns a warning for each view that is bound to a table which a swap has set aside. */
    public List<String> misbound(String housekeeping) throws StoreException {
        forget();
        List<String> warnings = new ArrayList<>();
        for (View view : list()) {
            for (String source : view.sources()) {
                HiveName table = HiveName.parse(source);
                if ((table.database().equals(housekeeping) || table.table().startsWith(Rebuilder.PREFIX))
                        && !view.description().contains(table.quoted())) {
                    warnings.add(
                            "The materialized view " + view.name() + " is bound to " + table + ", which was set aside."
                                    + " Hive may answer queries of the mirror from its old rows. Drop the view, and create it again.");
                }
            }
        }
        return warnings;
    }

    private synchronized List<View> list() throws StoreException {
        if (listed == null) {
            List<View> views = new ArrayList<>();
            for (HiveName name : hive.dialect().major() < 3 ? List.<HiveName>of() : hive.materializedViews()) {
                views.add(describe(name));
            }
            listed = views;
        }
        return listed;
    }

    private View describe(HiveName name) throws StoreException {
        List<List<String>> rows = unlessOutOfReach("DESCRIBE FORMATTED " + name.quoted());
        List<String> sources = rows.stream()
                .map(row -> row.get(0).strip())
                .dropWhile(cell -> !cell.equals(SOURCES))
                .filter(cell -> cell.matches("\\w+\\.\\w+"))
                .toList();
        return new View(name, rows.toString(), sources);
    }

    // Someone may just have dropped it, or it may be none of this user's business.
    private List<List<String>> unlessOutOfReach(String sql) throws StoreException {
        try {
            return hive.query(sql);
        } catch (StoreException e) {
            if (EnumSet.of(HiveFault.Kind.MISSING, HiveFault.Kind.REFUSED)
                    .contains(HiveFault.of(e).kind())) {
                return List.of();
            }
            throw e;
        }
    }
}
