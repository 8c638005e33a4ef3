package io.hivesync.mysql.capture.failover;

import static java.util.Objects.requireNonNull;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.ReachedNodes;
import io.hivesync.mysql.ReachedNodes.Reached;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.GtidSets;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.binlog.Resumption;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.util.Alarm;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Chooses the node to read: of those that can go on from the position, the one nearest to the writes. Any thread may ask. */
public final class Failover {
    // For the primaries of a cluster to receive each other's transactions.
    private static final Duration SETTLING = Duration.ofSeconds(2);
    private static final Duration REFUSAL_HOLDS = Duration.ofMinutes(1);

    /**
     * A node to read, or to copy again from.
     *
     * @param lost null where it can go on from the position
     * @param warnings of its settings
     * @param rival tells of another primary, whose writes do not reach the mirror
     */
    public record Choice(Reached node, @Nullable LostPosition lost, List<String> warnings, Optional<String> rival) {}

    private record Refusal(LostPosition lost, Alarm expiry) {}

    private final Map<Node, Refusal> refusals = new ConcurrentHashMap<>();
    private final Clock clock;

    public Failover(Clock clock) {
        this.clock = clock;
    }

    /** Notes a loss that showed only in reading, for the next choices. */
    public void refusedBy(Node node, LostPosition lost) {
        refusals.put(node, new Refusal(lost, new Alarm(clock).set(REFUSAL_HOLDS)));
    }

    /** Has every node tried again. */
    public void forgetRefusals() {
        refusals.clear();
    }

    /** Takes a state from before the nodes were reached, or null where there is none yet. */
    public Choice choose(ReachedNodes nodes, @Nullable CaptureState state) throws SQLException, InterruptedException {
        List<Reached> ranked =
                nodes.ranked(state == null ? "" : state.position().serverId());
        Map<Reached, CaptureException> unable = new LinkedHashMap<>();
        List<Choice> able = new ArrayList<>();
        for (Reached node : ranked) {
            // Once one is found, only a second primary can put it in doubt.
            if (able.isEmpty() || (state != null && node.role().isPrimary())) {
                try {
                    able.add(new Choice(node, null, requireAble(node, state), Optional.empty()));
                } catch (CaptureException e) {
                    unable.put(node, e);
                }
            }
        }
        if (able.isEmpty()) {
            return lost(ranked.get(0), unable, nodes.faults());
        }
        Choice best = able.get(0);
        for (Choice other : able.subList(1, able.size())) {
            requireInStep(best.node().server(), other.node().server());
        }
        return state == null ? best : besideLostPrimaries(best, unable, state.position());
    }

    /** A primary that cannot be read must not go unnoticed because another node can. */
    private static Choice besideLostPrimaries(Choice best, Map<Reached, CaptureException> unable, Position position)
            throws SQLException {
        for (Reached primary : unable.keySet()) {
            if (primary.role().isPrimary() && hasMore(primary, best.node())) {
                if (best.node().role().writable()) {
                    return new Choice(best.node(), null, best.warnings(), Optional.of(rivalry(primary, best.node())));
                }
                if (isReadToItsEnd(best.node().server(), position)) {
                    return lost(primary, unable, List.of());
                }
            }
        }
        return best;
    }

    /** Returns the warnings of its settings, and throws where it cannot be read from the state on. */
    List<String> requireAble(Reached node, @Nullable CaptureState state) throws SQLException {
        SourceServer server = node.server();
        List<Check> checks = new SourceChecks(server).ofServer();
        List<String> failures = explanations(checks, Check.Result.FAILED);
        if (!failures.isEmpty()) {
            throw new CaptureException(String.join(" ", failures));
        }
        // A lone server that has been read is refused by the run, which first notes that its tables need copies.
        if (state == null || server.settings().hasSeveralNodes()) {
            Optional<String> gaps = BinlogGaps.causeOn(server);
            if (gaps.isPresent()) {
                throw new CaptureException(gaps.get());
            }
        }
        Refusal refusal = refusals.get(server.node());
        if (refusal != null && !refusal.expiry().isDue()) {
            throw refusal.lost();
        }
        if (state != null) {
            Resumption.require(server, state.position(), state.landmarks());
        }
        return explanations(checks, Check.Result.WARNING);
    }

    private static List<String> explanations(List<Check> checks, Check.Result result) {
        return checks.stream()
                .filter(check -> check.result() == result)
                .map(Check::explanation)
                .toList();
    }

    // Nothing tells an old primary that has come back from the new one, and what is sent of the wrong one is sent for
    // good.
    private static void requireInStep(SourceServer one, SourceServer other) throws SQLException, InterruptedException {
        String ofOne = GtidSets.newestOn(one);
        String ofOther = GtidSets.newestOn(other);
        if (ofOne.equals(ofOther)) {
            return;
        }
        Thread.sleep(SETTLING.toMillis());
        if (!GtidSets.missingOn(other, ofOne).isEmpty()
                || !GtidSets.missingOn(one, ofOther).isEmpty()) {
            throw new CaptureException("Both " + one + " and " + other + " take writes, and they do not have the same"
                    + " transactions. Run SET GLOBAL read_only = ON on the one that is no longer the primary, or take"
                    + " it out of MySQL Nodes.");
        }
    }

    private static boolean hasMore(Reached primary, Reached other) throws SQLException {
        return (primary.server().hasGtids() && other.server().hasGtids())
                ? !GtidSets.missingOn(other.server(), GtidSets.newestOn(primary.server()))
                        .isEmpty()
                : !other.role().replicates();
    }

    private static boolean isReadToItsEnd(SourceServer server, Position position) throws SQLException {
        return position.serverId().equals(server.id()) && position.file().hasReached(server.binlogEnd());
    }

    private static String rivalry(Reached other, Reached read) {
        return other.server() + " takes writes and has transactions that " + read.server() + " lacks. Capture stays"
                + " with " + read.server() + ", since it cannot go on from its position on the other. Take the one"
                + " that is no longer the primary out of MySQL Nodes.";
    }

    // A replica that is behind is no reason to copy everything, so long as its primary may come back.
    private static Choice lost(Reached best, Map<Reached, CaptureException> unable, List<String> unreached) {
        CaptureException fault = requireNonNull(unable.get(best));
        if (!(fault instanceof LostPosition own)) {
            throw fault;
        }
        if (!best.role().isPrimary() && !unreached.isEmpty()) {
            throw new CaptureException(own.reason() + " " + String.join(" ", unreached) + " Capture waits for a node"
                    + " that has its position. If none will, promote " + best.server() + ".");
        }
        return new Choice(best, own, List.of(), Optional.empty());
    }
}
