package io.hivesync.verify;

import io.hivesync.model.TableName;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.store.MirrorReader;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of verification: takes the tables in turn, from where the last run ended, until its budget is spent. */
public final class Verifier implements AutoCloseable {
    // Else a server that is down would be waited for once for each table.
    private static final int MOST_FAULTS_IN_A_ROW = 3;

    /**
     * What to compare, and how hard.
     *
     * @param tables matches {@code database.table}
     * @param patience how long to wait for the flow to catch up
     */
    public record Settings(Pattern tables, long rowBudget, Duration patience, boolean repairs) {}

    /**
     * Where a run begins.
     *
     * @param table empty for the first
     * @param key the lowest value of the key's first column; null for the table's beginning
     */
    public record Cursor(String table, @Nullable BigInteger key) {
        public static final Cursor START = new Cursor("", null);
    }

    /** What a run has found, and where the next one begins. */
    public record Outcome(Report report, Cursor next) {}

    private record Item(Feed feed, TableName name) {}

    private final Settings settings;

    private final MirrorReader mirrors;
    private final List<Feed> feeds;

    public Verifier(Settings settings, List<CaptureLink> captures, MirrorReader mirrors) {
        this.settings = settings;

        this.mirrors = mirrors;
        Patience patience = new Patience(settings.patience());
        this.feeds =
                captures.stream().map(link -> new Feed(link, mirrors, patience)).toList();
    }

    public Outcome run(Cursor start) throws SQLException, Unchecked, InterruptedException {
        Instant began = Instant.now();
        Budget budget = new Budget(settings.rowBudget());
        List<TableResult> results = new ArrayList<>();
        Cursor next = Cursor.START;
        int faults = 0;
        for (Map.Entry<String, Item> entry :
                items().tailMap(start.table(), true).entrySet()) {
            BigInteger from = entry.getKey().equals(start.table()) ? start.key() : null;
            if (budget.left() == 0 || faults == MOST_FAULTS_IN_A_ROW) {
                next = new Cursor(entry.getKey(), from);
                break;
            }
            TableCheck check = new TableCheck(
                    entry.getValue().feed(), entry.getValue().name(), mirrors, budget, settings.repairs());
            TableCheck.End end = check.run(from);
            faults = end == TableCheck.End.FAULT ? faults + 1 : 0;
            check.result().ifPresent(results::add);
            if (end == TableCheck.End.OUT_OF_BUDGET) {
                next = new Cursor(entry.getKey(), check.reached());
                break;
            }
        }
        return new Outcome(
                new Report(began, Duration.between(began, Instant.now()), next.equals(Cursor.START), results), next);
    }

    private NavigableMap<String, Item> items() throws SQLException, Unchecked, InterruptedException {
        if (feeds.isEmpty()) {
            throw new Unchecked("No CaptureMySQLChanges with this Coordinator is running. Start it.");
        }
        NavigableMap<String, Item> items = new TreeMap<>();
        for (Feed feed : feeds) {
            for (TableName name : feed.tables()) {
                if (settings.tables().matcher(name.toString()).matches()) {
                    items.put(feed.source() + "/" + name, new Item(feed, name));
                }
            }
        }
        return items;
    }

    /** Any thread may call it, and it ends the queries that are running. It may block if a server hangs. */
    @Override
    public void close() {
        feeds.forEach(Feed::close);
        mirrors.cancel();
    }
}
