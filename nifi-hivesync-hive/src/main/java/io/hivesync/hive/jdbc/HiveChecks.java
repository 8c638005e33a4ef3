package io.hivesync.hive.jdbc;

import com.google.common.collect.Sets;
import io.hivesync.store.StoreException;
import io.hivesync.util.Check;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Checks the Hive settings that users often get wrong, and gives the remedy. */
public final class HiveChecks {
    private static final String NO_TRANSACTIONS =
            "Transactions are off in Hive, so rows cannot be updated or deleted. Set hive.support.concurrency=true and"
                    + " hive.txn.manager=org.apache.hadoop.hive.ql.lockmgr.DbTxnManager in hive-site.xml, and restart HiveServer2."
                    + " Change logs with format: parquet or existing: true work without them.";

    private static final Set<String> FAULTY_CLEANERS = Set.of("4.0.0", "4.0.1");
    private static final String LOSES_ROWS =
            "With metastore.txn.use.minhistorywriteid=true, this release of Hive deletes committed rows and shows aborted"
                    + " ones. Set that to false in hive-site.xml of the metastore and of HiveServer2, and restart both.";

    private HiveChecks() {}

    /** Refuses a Hive without sound transactions, and warns if it does not compact. */
    public static void requireTransactions(HiveSession hive, Consumer<String> warnings) throws StoreException {
        Check acid = acid(hive);
        if (acid.result() != Check.Result.PASSED) {
            throw StoreException.permanent(acid.explanation());
        }
        Check compaction = compaction(hive);
        if (compaction.result() != Check.Result.PASSED) {
            warnings.accept(compaction.explanation());
        }
    }

    /** Runs the checks for a Verify button. A lost connection is reported as a failed check. */
    public static List<Check> verify(HiveSession hive) {
        try {
            return List.of(acid(hive), compaction(hive));
        } catch (StoreException e) {
            return List.of(Check.failed("Query Hive", String.valueOf(e.getMessage())));
        }
    }

    /** Tries each setting that a write may ask for. */
    public static Check settings(HiveSession hive) throws StoreException {
        Set<String> needed = refusedOf(hive, SessionSettings.needed());
        Set<String> wanted = refusedOf(hive, SessionSettings.wanted());
        if (!needed.isEmpty()) {
            return Check.warning(
                    "Settings",
                    "Hive refuses SET for " + String.join(", ", needed)
                            + ". Partitioned tables and change logs may need that, and then stop with an error. "
                            + SessionSettings.requestFor(Sets.union(needed, wanted)));
        }
        return Check.passed(
                "Settings",
                wanted.isEmpty()
                        ? "Hive allows each setting that HiveSync changes."
                        : "Hive refuses SET for " + String.join(", ", wanted)
                                + ". HiveSync can do without, and works better with them. "
                                + SessionSettings.requestFor(wanted));
    }

    private static Set<String> refusedOf(HiveSession hive, List<String> assignments) throws StoreException {
        Set<String> refused = new TreeSet<>();
        for (String assignment : assignments) {
            String[] sides = assignment.split("=", 2);
            if (!hive.canHave(sides[0], sides[1])) {
                refused.add(sides[0]);
            }
        }
        return refused;
    }

    private static Check acid(HiveSession hive) throws StoreException {
        if (!hasTransactions(hive)) {
            return Check.failed("ACID", NO_TRANSACTIONS);
        }
        boolean losesRows = (hive.setting("metastore.txn.use.minhistorywriteid").equalsIgnoreCase("true")
                        || hive.setting("hive.txn.use.minhistorywriteid").equalsIgnoreCase("true"))
                && FAULTY_CLEANERS.contains(hive.version());
        return losesRows ? Check.failed("ACID", LOSES_ROWS) : Check.passed("ACID", "Transactions are on.");
    }

    public static boolean hasTransactions(HiveSession hive) throws StoreException {
        return hive.setting("hive.support.concurrency").equalsIgnoreCase("true")
                && hive.setting("hive.txn.manager").endsWith("DbTxnManager");
    }

    // This is only a warning, because the metastore compacts and may have settings that HiveServer2 does not show.
    private static Check compaction(HiveSession hive) throws StoreException {
        List<String> cures = new ArrayList<>();
        for (Map.Entry<String, String> wanted : List.of(
                Map.entry("initiator.on", "true"), Map.entry("cleaner.on", "true"), Map.entry("worker.threads", "1"))) {
            List<String> values = List.of(
                    hive.setting("hive.compactor." + wanted.getKey()),
                    hive.setting("metastore.compactor." + wanted.getKey()));
            // Before Hive 4 the cleaner has no setting of its own.
            if (!values.get(0).isEmpty() && values.stream().allMatch(value -> value.matches("(?i)|false|0"))) {
                cures.add("hive.compactor." + wanted.getKey() + "=" + wanted.getValue());
            }
        }
        if (cures.isEmpty()) {
            return Check.passed("Compaction", "The compactor is on.");
        }
        return Check.warning(
                "Compaction",
                "HiveServer2's settings show compaction as off. Without it, mirror tables get slower with every merge. Set "
                        + String.join(" and ", cures)
                        + " in hive-site.xml of the metastore and of HiveServer2, and restart both.");
    }
}
