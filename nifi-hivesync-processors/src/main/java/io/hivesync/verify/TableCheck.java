package io.hivesync.verify;

import io.hivesync.model.TableName;
import io.hivesync.mysql.Sql;
import io.hivesync.mysql.UnusableRead;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.ReadRequest;
import io.hivesync.status.Zones;
import io.hivesync.store.MirrorReader;
import io.hivesync.store.MirrorRows;
import io.hivesync.store.StoreException;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares one table, a slice at a time, and has what differs repaired. */
final class TableCheck {
    /** Beyond this many, a copy is the cheaper repair. */
    private static final int MOST_REPAIRS = 10_000;

    private static final Duration SWAP_TIME = Duration.ofSeconds(2);

    /** Why a check has ended. */
    enum End {
        DONE,
        OUT_OF_BUDGET,
        /** A server has failed. */
        FAULT
    }

    private final Feed feed;
    private final TableName name;

    private final MirrorReader mirrors;
    private final Budget budget;
    private final boolean repairs;
    private final Findings findings = new Findings();
    private @Nullable BigInteger reached;
    private String source = "";

    TableCheck(Feed feed, TableName name, MirrorReader mirrors, Budget budget, boolean repairs) {
        this.feed = feed;
        this.name = name;

        this.mirrors = mirrors;
        this.budget = budget;
        this.repairs = repairs;
    }

    /** The lowest value of the key's first column that has not been compared. */
    @Nullable
    BigInteger reached() {
        return reached;
    }

    /** Empty for a table that is none of the flow's, or that the budget had no room for. */
    Optional<TableResult> result() {
        return findings.result(source, name);
    }

    End run(@Nullable BigInteger from) throws InterruptedException {
        reached = from;
        try {
            source = feed.source();
            try {
                return attempt();
            } catch (SQLException | StoreException mayBeOfDdl) {
                feed.awaitRead(name);
                return attempt();
            }
        } catch (Unchecked e) {
            findings.unchecked(String.valueOf(e.getMessage()));
            return End.DONE;
        } catch (SQLException e) {
            findings.unchecked(
                    (e instanceof UnusableRead ? "It cannot be read: " : "The source answered: ") + Sql.message(e));
            return Sql.isConnectionLost(e) ? End.FAULT : End.DONE;
        } catch (StoreException e) {
            findings.unchecked("Its mirror cannot be read. " + e.getMessage());
            return e.isPermanent() ? End.DONE : End.FAULT;
        }
    }

    private End attempt() throws SQLException, StoreException, Unchecked, InterruptedException {
        if (feed.table(name).isEmpty() && feed.wasMadeUnlogged(name)) {
            findings.wrong("The binlog has never told of it, so it has no mirror.");
            copyAnew();
            return End.DONE;
        }
        CaptureState.Table table = feed.table(name).orElse(null);
        if (table == null || table.flags().contains(CaptureState.Flag.HELPER)) {
            return End.DONE;
        }
        Optional<String> exemption = feed.exemptionOf(table);
        if (exemption.isPresent()) {
            findings.skipped(exemption.get());
            return End.DONE;
        }
        Subject subject = Subject.of(table);
        MirrorRows mirror = find(subject).orElse(null);
        if (mirror == null) {
            findings.wrong("Hive has no table with its rows and columns.");
            copyAnew();
            return End.DONE;
        }
        if (subject.definition().hasTimestamps()) {
            Zones.noteOn(subject.life().id(), mirrors.status()).ifPresent(findings::remark);
        }
        return compare(subject, mirror);
    }

    private Optional<MirrorRows> find(Subject subject)
            throws SQLException, StoreException, Unchecked, InterruptedException {
        Optional<MirrorRows> mirror = mirrors.find(subject.life().id(), subject.definition());
        for (int tries = 0; mirror.isEmpty() && tries < 2; tries++) {
            // A table that is being swapped is under no name for a moment.
            Thread.sleep(tries * SWAP_TIME.toMillis());
            feed.awaitApplied(subject);
            mirror = mirrors.find(subject.life().id(), subject.definition());
            feed.requireStill(subject);
        }
        return mirror;
    }

    private End compare(Subject subject, MirrorRows mirror)
            throws SQLException, StoreException, Unchecked, InterruptedException {
        SourceSide left = new SourceSide(feed.server(), subject, feed.rowsOf(subject), mirror.zone());

        Slicer slicer = new Slicer(subject, left);
        Comparison comparison = new Comparison(feed, subject, left, mirror, budget);
        long before = budget.left();
        boolean more = true;
        while (more) {
            Slicer.Slice slice = slicer.next(reached, budget).orElse(null);
            if (slice == null) {
                return End.OUT_OF_BUDGET;
            }
            Comparison.Suspects suspects = comparison.byChecksums(slice);
            Comparison.Verdict verdict = comparison.byRows(suspects.packs());
            findings.add(subject, mirror.name(), suspects.rows(), verdict);
            if (verdict.differences().size() > MOST_REPAIRS
                    || verdict.differences().stream().anyMatch(difference -> !difference.hasKey())) {
                copyAnew();
                more = false;
            } else {
                more = repair(subject, comparison, verdict) && slice.next() != null;
            }
            reached = slice.next();
        }
        budget.spend(Math.max(0, Budget.PER_TABLE - (before - budget.left())));
        return End.DONE;
    }

    /** False where it has come to a copy. */
    private boolean repair(Subject subject, Comparison comparison, Comparison.Verdict verdict)
            throws SQLException, StoreException, Unchecked, InterruptedException {
        if (!repairs || verdict.differences().isEmpty()) {
            return true;
        }
        Set<String> keys =
                verdict.differences().stream().map(Difference::identity).collect(Collectors.toSet());
        findings.repair(TableResult.Repair.ASKED);
        feed.await(feed.link().submit(ReadRequest.rows(name, subject.life().id(), List.copyOf(keys))));
        if (comparison.again(verdict.read()).differences().stream().anyMatch(left -> keys.contains(left.identity()))) {
            copyAnew();
            return false;
        }
        findings.repair(TableResult.Repair.REPAIRED);
        return true;
    }

    private void copyAnew() throws Unchecked, InterruptedException {
        if (repairs) {
            findings.repair(TableResult.Repair.ASKED);
            feed.await(feed.link().submit(ReadRequest.copy(name, ReadRequest.Kind.FRESH_COPY, "its mirror differs")));
            findings.repair(TableResult.Repair.COPYING);
        }
    }
}
