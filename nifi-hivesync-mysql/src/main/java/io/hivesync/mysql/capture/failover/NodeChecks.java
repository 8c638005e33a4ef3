package io.hivesync.mysql.capture.failover;

import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.LostPosition;
import io.hivesync.mysql.ReachedNodes;
import io.hivesync.mysql.ReachedNodes.Reached;
import io.hivesync.mysql.SourceServer;
import io.hivesync.mysql.binlog.TransactionReader;
import io.hivesync.mysql.capture.state.CaptureSettings;
import io.hivesync.mysql.capture.state.CaptureState;
import io.hivesync.mysql.capture.state.OnLostPosition;
import io.hivesync.util.Check;
import io.hivesync.util.Clock;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks for Verify whether capture could continue on each listed node. */
final class NodeChecks {
    private NodeChecks() {}

    /** Returns no check for a single node before capture has a position. */
    static List<Check> of(CaptureSettings settings, @Nullable CaptureState state) throws SQLException {
        List<Check> checks = new ArrayList<>();
        boolean several = settings.source().hasSeveralNodes();
        if (state == null && !several) {
            return checks;
        }
        try (ReachedNodes nodes = ReachedNodes.of(settings.source())) {
            for (Reached node : nodes.ranked("")) {
                String step = several ? "Node " + node.server() + ", " + node.role() : "Position";
                try {
                    checks.add(Check.passed(step, requireUsable(node, state)));
                } catch (LostPosition e) {
                    boolean stops = settings.onLostPosition() == OnLostPosition.STOP;
                    checks.add(Check.warning(step, stops ? String.valueOf(e.getMessage()) : e.reason()));
                } catch (CaptureException e) {
                    checks.add(Check.warning(step, String.valueOf(e.getMessage())));
                }
            }
            nodes.faults().forEach(fault -> checks.add(Check.warning("Node that does not answer", fault)));
        }
        return checks;
    }

    private static String requireUsable(Reached node, @Nullable CaptureState state) throws SQLException {
        SourceServer server = node.server();
        new Failover(Clock.SYSTEM).requireAble(node, state);
        if (!server.hasGtids() && server.settings().hasSeveralNodes()) {
            throw new CaptureException(server + " has GTIDs off, so capture cannot move between it and another node."
                    + " Set gtid_mode to ON on every node.");
        }
        if (state == null) {
            return "Capture can read it.";
        }
        try {
            TransactionReader.beside(server, state.position(), table -> false).close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return "Capture can go on there from " + state.position() + ".";
    }
}
