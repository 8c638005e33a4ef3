package io.hivesync.nifi.sink;

import io.hivesync.hive.jdbc.ConnectionSource;
import io.hivesync.hive.pool.HiveConnector;
import io.hivesync.model.HiveName;
import io.hivesync.nifi.hiveql.ScriptRouter;
import io.hivesync.store.StoreException;
import java.sql.Connection;
import java.sql.SQLException;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/**
 * Reports writes to Hive as NiFi's own Hive processors did, which is what lineage tools read: HiveServer2's JDBC URL as the transit
 * URI, and the table in an attribute.
 */
public final class Provenance {
    private final ConnectionSource connections;
    private String hosts = "";

    public Provenance(ConnectionSource connections) {
        this.connections = connections;
    }

    FlowFile sent(ProcessSession session, FlowFile flowFile, HiveName table) {
        FlowFile marked = session.putAttribute(flowFile, ScriptRouter.OUTPUT_TABLES, table.toString());
        session.getProvenanceReporter()
                .send(marked, "jdbc:hive2://" + hosts + "/" + table.database() + ";table=" + table.table());
        return marked;
    }

    /** Call it before a write, so that nothing can fail between the write and its report. */
    void prepare() throws StoreException {
        if (hosts.isEmpty()) {
            try (Connection connection = connections.get()) {
                hosts = HiveConnector.hostsOf(connection).orElse("unknown");
            } catch (SQLException e) {
                throw StoreException.retryable(String.valueOf(e.getMessage()));
            }
        }
    }
}
