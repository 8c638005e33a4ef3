package io.hivesync.format.stock;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.hivesync.format.BadBatch;
import io.hivesync.model.TableName;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads stock JSON, from this bundle or from NiFi's own processor, one event at a time. */
public final class StockInput {
    private static final Set<String> TYPES = Set.of("insert", "update", "delete", "ddl", "begin", "commit");

    // Numbers keep their digits, and a value may be as long as MySQL allows.
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .build();

    private StockInput() {}

    /** One event. The table's name is empty where it has none. */
    public record Event(String type, TableName table, JsonNode content) {
        public void writeTo(JsonGenerator json) throws IOException {
            JSON.writeTree(json, content);
        }

        public Map<String, String> attributes() {
            return StockEvents.identify(type, table);
        }
    }

    public interface Visitor {
        void visit(Event event) throws IOException;
    }

    public static void read(InputStream in, Visitor visitor) throws IOException, BadBatch {
        try (JsonParser parser = JSON.createParser(in)) {
            JsonToken token = parser.nextToken();
            boolean array = token == JsonToken.START_ARRAY;
            long events = 0;
            for (token = array ? parser.nextToken() : token;
                    token == JsonToken.START_OBJECT;
                    token = parser.nextToken()) {
                visitor.visit(event(JSON.readTree(parser)));
                events++;
            }
            if (events == 0 || (array ? token != JsonToken.END_ARRAY || parser.nextToken() != null : token != null)) {
                throw unknown();
            }
        } catch (JsonProcessingException | CharConversionException e) {
            // The parser's own message is left out, because it may quote a row.
            throw unknown();
        }
    }

    private static Event event(JsonNode content) throws BadBatch {
        String type = content.path("type").asText("").strip().toLowerCase(Locale.ROOT);
        if (!TYPES.contains(type)) {
            throw new BadBatch(
                    "An event's type is not insert, update, delete, ddl, begin or commit. Send only change events here.");
        }
        return new Event(
                type,
                new TableName(
                        content.path("database").asText(""),
                        content.path("table_name").asText("")),
                content);
    }

    private static BadBatch unknown() {
        return new BadBatch(
                "The FlowFile is neither a batch from CaptureMySQLChanges, which has hivesync.* attributes, nor"
                        + " whole JSON events in the stock shape. Send only those here.");
    }
}
