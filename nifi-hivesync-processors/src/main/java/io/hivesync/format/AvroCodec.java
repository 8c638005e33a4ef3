package io.hivesync.format;

import io.hivesync.model.Batch;
import io.hivesync.store.BatchCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;

/** Stores a held batch in the default format of a FlowFile, whatever format it came in. */
public final class AvroCodec implements BatchCodec {
    private final AvroContent avro = new AvroContent();

    @Override
    public Map<String, String> encode(Batch batch, OutputStream content) throws IOException {
        return avro.write(batch, content);
    }

    @Override
    public Batch decode(Map<String, String> attributes, byte[] content) throws IOException {
        try {
            return avro.read(attributes, new ByteArrayInputStream(content), content.length);
        } catch (BadBatch e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public Batch decodeHeader(Map<String, String> attributes) throws IOException {
        try {
            return BatchHeader.parse(attributes).with(List.of());
        } catch (BadBatch e) {
            throw new IOException(e.getMessage(), e);
        }
    }
}
