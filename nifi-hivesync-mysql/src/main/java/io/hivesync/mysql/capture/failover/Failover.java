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

/**
 * Chooses the node to read. Of those that can continue from the position, it takes the one nearest to the writes. Any
 * thread may call it.
 */
public final class Failover {
    // The primaries of a multi-primary cluster get this long to receive each other's transactions.
    private static final Duration SETTLING = Duration.ofSeconds(2);
    private static final Duration REFUSAL_HOLDS = Duration.ofMinutes(1);

    /**
     * A node to read, or to copy again from.
     *
     * @param lost null if the node can continue from the position
     * @param warnings what is wrong with the node's settings
     * @param rival a warning about another primary, whose writes do not reach the mirror
     */
    public record Choice(Reached node, @Nullable LostPosition lost, List<String> warnings, Optional<String> rival) {}

    private record Refusal(LostPosition lost, Alarm expiry) {}

    private final Map<Node, Refusal> refusals = new ConcurrentHashMap<>();
    private final Clock clock;

    public Failover(Clock clock) {
        this.clock = clock;
    }

    /** Remembers for a minute that a node lacks the position, which showed only when its binlog was read. */
    public void refusedBy(Node node, LostPosition lost) {
        refusals.put(node, new Refusal(lost, new Alarm(clock).set(REFUSAL_HOLDS)));
    }

    public void forgetRefusals() {
        refusals.clear();
    }

    /** The state must be from before the nodes were reached. It is null if capture has none yet. */
    public Choice choose(ReachedNodes nodes, @Nullable CaptureState state) throws SQLException, InterruptedException {
        List<Reached> ranked =
                nodes.ranked(state == null ? "" : state.position().serverId());
        Map<Reached, CaptureException> unable = new LinkedHashMap<>();
        List<Choice> able = new ArrayList<>();
        for (Reached node : ranked) {
            // Once a usable node is found, only a second primary can put that choice in doubt.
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

    /** Throws if the node cannot be read from the state's position, and else returns warnings about its settings. */
    List<String> requireAble(Reached node, @Nullable CaptureState state) throws SQLException {
        SourceServer server = node.server();
        List<Check> checks = new SourceChecks(server).ofServer();
        List<String> failures = explanations(checks, Check.Result.FAILED);
        if (!failures.isEmpty()) {
            throw new CaptureException(String.join(" ", failures));
        }
        // A lone server that has been read before is refused later, by BinlogGaps, which first schedules the copies.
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

    // Nothing distinguishes an old primary that has come back from the new one, and changes sent from the wrong one
    // cannot be taken back.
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
