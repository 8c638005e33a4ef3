package io.hivesync.leftover;

import com.google.common.collect.ListMultimap;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.store.StatusEntry;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The steps of a Verify button that list the tables which still have excluded columns. They change nothing. */
public record LeftoverChecks(MadeTables tables) {
    public static final String NEW = "Newly excluded columns";
    public static final String OLDER = "Columns that older rules exclude";

    public List<Check> of(List<Exclusions> captures) {
        try {
            Inventory.Listing listing = new Inventory(tables).list();
            List<String> fresh = find(listing, captures, column -> !column.older());
            List<String> older = find(listing, captures, Exclusions.Excluded::older);
            return List.of(
                    Check.passed(
                            NEW,
                            fresh.isEmpty()
                                    ? "No table has any left to clear."
                                    : "Once the flow runs with these rules, it clears them for good from "
                                            + String.join(", ", fresh) + "."),
                    older.isEmpty()
                            ? Check.passed(OLDER, "No table has any.")
                            : Check.warning(
                                    OLDER,
                                    "These may still hold values: " + String.join(", ", older)
                                            + ". To clear them for good, set Older Exclusions to Clear and start this processor."));
        } catch (StoreException e) {
            return List.of(Check.warning(NEW, "Cannot list the tables that have them: " + e.getMessage()));
        }
    }

    private List<String> find(
            Inventory.Listing listing, List<Exclusions> captures, Predicate<Exclusions.Excluded> wanted)
            throws StoreException {
        ListMultimap<String, StatusEntry> cleared = listing.entries(StatusEntry.Kind.CLEARED);
        Search search = new Search(tables);
        List<String> found = new ArrayList<>();
        for (MadeTable table : listing.tables()) {
            Demand demand = Demand.of(table, captures, wanted, listing.sources());
            if (!demand.isEmpty()
                    && cleared.get(table.name().toString()).stream()
                            .noneMatch(
                                    entry -> entry.value(ColumnClearer.IDENTITY).equals(demand.identity()))) {
                search.of(demand)
                        .filter(finding -> !finding.columns().isEmpty())
                        .ifPresent(finding -> found.add(table.name() + " " + finding.columns()));
            }
        }
        return found;
    }
}
