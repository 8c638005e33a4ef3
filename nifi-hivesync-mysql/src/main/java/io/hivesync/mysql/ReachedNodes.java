package io.hivesync.mysql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Holds a connection to each of the listed nodes that answers. */
public final class ReachedNodes implements AutoCloseable {
    private static final ReplicationRole ALONE = new ReplicationRole(true, false);

    /** A node that is listed alone counts as the primary, whatever it is. */
    public record Reached(SourceServer server, ReplicationRole role) {}

    private final List<Reached> reached = new ArrayList<>();
    private final List<SQLException> faults = new ArrayList<>();

    private ReachedNodes() {}

    /** Connects to every node, and fails if none answers. */
    public static ReachedNodes of(SourceSettings settings) throws SQLException {
        ReachedNodes nodes = new ReachedNodes();
        for (Node node : settings.nodes()) {
            Connector connector = new Connector(settings, node);
            try {
                SourceServer server = new SourceServer(connector);
                nodes.reached.add(
                        new Reached(server, settings.nodes().size() == 1 ? ALONE : ReplicationRole.of(server)));
            } catch (SQLException e) {
                connector.close();
                nodes.faults.add(ConnectFault.explain(e, node, settings));
            }
        }
        if (nodes.reached.isEmpty()) {
            SQLException telling = nodes.faults.stream()
                    .filter(Sql::isLoginRefused)
                    .findFirst()
                    .orElse(nodes.faults.get(0));
            throw new SQLException(String.join(" ", nodes.faults()), telling.getSQLState());
        }
        return nodes;
    }

    /**
     * Orders the nodes by how near they are to the writes. A tie goes to the server with this id, and then to the first
     * listed.
     */
    public List<Reached> ranked(String preferredId) {
        return reached.stream()
                .sorted(Comparator.comparing(Reached::role, ReplicationRole.NEAREST_FIRST)
                        .thenComparing(one -> !one.server().id().equals(preferredId)))
                .toList();
    }

    /** Returns why each of the other nodes did not answer. */
    public List<String> faults() {
        return faults.stream().map(Sql::message).toList();
    }

    /** Hands a node's connection over to the caller, who must close it. */
    public SourceServer keep(Reached kept) {
        reached.remove(kept);
        return kept.server();
    }

    @Override
    public void close() {
        reached.forEach(one -> one.server().close());
    }
}
