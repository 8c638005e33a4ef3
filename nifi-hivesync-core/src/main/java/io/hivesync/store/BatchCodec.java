package io.hivesync.store;

import io.hivesync.model.Batch;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Turns a batch into attributes and content, as a FlowFile has them, for a store of {@link HeldBatches}. */
public interface BatchCodec {
    Map<String, String> encode(Batch batch, OutputStream content) throws IOException;

    Batch decode(Map<String, String> attributes, byte[] content) throws IOException;

    /** Returns the batch without its changes, but with their tally. */
    Batch decodeHeader(Map<String, String> attributes) throws IOException;
}
