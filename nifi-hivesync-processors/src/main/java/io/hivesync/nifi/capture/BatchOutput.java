package io.hivesync.nifi.capture;

import io.hivesync.format.BatchWriter;
import io.hivesync.model.Batch;
import io.hivesync.mysql.capture.state.Delivery;
import io.hivesync.nifi.common.Counter;
import io.hivesync.nifi.common.Relationships;
import java.util.HashMap;
import java.util.Map;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;

/** Writes one FlowFile for each batch. */
public record BatchOutput(ProcessSession session, BatchWriter writer) implements CaptureOutput {
    @Override
    public boolean write(Delivery delivery) {
        for (Batch batch : delivery.batches()) {
            FlowFile flowFile = fill(session.create(), batch);
            String address =
                    "mysql://" + batch.table().source() + "/" + batch.naming().name();
            session.getProvenanceReporter().receive(flowFile, address);
            Counter.addBatch(session, batch);
            session.transfer(flowFile, Relationships.SUCCESS);
        }
        return true;
    }

    public FlowFile fill(FlowFile empty, Batch batch) {
        Map<String, String> attributes = new HashMap<>();
        FlowFile written = session.write(empty, out -> attributes.putAll(writer.write(batch, out)));
        return session.putAllAttributes(written, attributes);
    }
}
