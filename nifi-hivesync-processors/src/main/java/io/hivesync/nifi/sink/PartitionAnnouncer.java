package io.hivesync.nifi.sink;

import io.hivesync.nifi.common.Relationships;
import io.hivesync.sink.Sink;
import io.hivesync.store.ClosedPartition;
import io.hivesync.store.OpenPartitions;
import io.hivesync.store.StoreException;
import io.hivesync.util.AbandonableCalls;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.ProcessSession;
import org.apache.nifi.processor.Relationship;

/** Sends a FlowFile for each partition that a round has closed. */
public record PartitionAnnouncer(ProcessSession session, AbandonableCalls calls, Sink sink, ComponentLog log) {
    public static final Relationship RELATIONSHIP = Relationships.autoTerminated(
            "partition",
            "An empty FlowFile for each partition of a change log that has all its changes, and another after each late change.");

    public static final String DATABASE = "hivesync.log.database";
    public static final String TABLE = "hivesync.log.table";
    public static final String PARTITION = "hivesync.partition";

    /** Commits the session. A partition stays open until its FlowFile is safe, so a crash announces it twice and never not at all. */
    public void announceAndCommit(Runnable afterCommit) throws StoreException {
        List<ClosedPartition> closed = new ArrayList<>();
        Set<OpenPartitions.Partition> done = calls.call(() -> sink.commitPartitions(closed::add));
        closed.forEach(this::announce);
        session.commitAsync(() -> {
            afterCommit.run();
            try {
                sink.announced(done);
            } catch (StoreException e) {
                log.warn(e.getMessage() + " They will be announced again.");
            }
        });
    }

    private void announce(ClosedPartition partition) {
        Map<String, String> attributes = new HashMap<>();
        attributes.put(DATABASE, partition.table().database());
        attributes.put(TABLE, partition.table().table());
        attributes.put(PARTITION, partition.name());
        attributes.put(PARTITION + ".location", partition.location());
        attributes.put(PARTITION + ".end", partition.end().toString());
        partition.values().forEach((column, value) -> attributes.put(PARTITION + "." + column, value));
        FlowFile flowFile = session.putAllAttributes(session.create(), attributes);
        session.getProvenanceReporter().create(flowFile, partition.table() + " has all of " + partition.name());
        session.transfer(flowFile, RELATIONSHIP);
    }
}
