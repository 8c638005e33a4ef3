package io.hivesync.format.stock;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import io.hivesync.format.BatchHeader;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.nifi.flowfile.FlowFile;
import org.apache.nifi.processor.ProcessSession;
import org.jspecify.annotations.Nullable;

/** A FlowFile that stock events are being written to. Its attributes are those of its last event. */
public final class EventFlowFile {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .build();

    public enum Shape {
        OBJECT,
        ARRAY
    }

    /** Writes one event's JSON. */
    public interface Content {
        void writeTo(JsonGenerator json) throws IOException;
    }

    private final ProcessSession session;
    private final FlowFile flowFile;
    private final JsonGenerator json;
    private final Shape shape;
    private final Set<String> types = new HashSet<>();
    private final Set<@Nullable String> databases = new HashSet<>();
    private final Set<@Nullable String> tables = new HashSet<>();
    private Map<String, String> last = Map.of();
    private long events;

    public EventFlowFile(ProcessSession session, FlowFile flowFile, Shape shape) throws IOException {
        this.session = session;
        this.flowFile = flowFile;
        this.shape = shape;
        this.json = JSON.createGenerator(session.write(flowFile), JsonEncoding.UTF8);
        if (shape == Shape.ARRAY) {
            json.writeStartArray();
        }
    }

    public void add(Content event, Map<String, String> attributes) throws IOException {
        event.writeTo(json);
        events++;
        last = attributes;
        types.add(attributes.getOrDefault(StockEvents.TYPE, ""));
        databases.add(attributes.get(BatchHeader.DATABASE));
        tables.add(attributes.get(BatchHeader.TABLE));
    }

    public long events() {
        return events;
    }

    /** Ends the content. An attribute that names a type, table or sequence stays only where it is true of every event. */
    public FlowFile finish() throws IOException {
        if (shape == Shape.ARRAY) {
            json.writeEndArray();
        }
        json.close();
        Map<String, String> attributes = new HashMap<>(last);
        Set<String> untrue = new HashSet<>();
        if (types.size() > 1) {
            attributes.put(StockEvents.TYPE, StockEvents.MIXED);
        }
        if (databases.size() > 1) {
            untrue.add(BatchHeader.DATABASE);
        }
        if (databases.size() > 1 || tables.size() > 1 || tables.contains(null)) {
            untrue.add(BatchHeader.TABLE);
        }
        if (events > 1) {
            untrue.addAll(Set.of(StockEvents.SEQUENCE, StockEvents.OLD_KEY_SEQUENCE, StockEvents.TRUNCATE));
        }
        return session.removeAllAttributes(session.putAllAttributes(flowFile, attributes), untrue);
    }
}
