package io.hivesync.verify;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/**
 * What one run has found.
 *
 * @param reachedEnd whether the next run begins with the first table again
 */
public record Report(Instant began, Duration took, boolean reachedEnd, List<TableResult> tables) {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(SerializationFeature.WRITE_ENUMS_USING_TO_STRING)
            .enable(SerializationFeature.INDENT_OUTPUT)
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    public List<TableResult> with(TableResult.Outcome outcome) {
        return tables.stream().filter(table -> table.result() == outcome).toList();
    }

    public long rows() {
        return tables.stream().mapToLong(TableResult::rows).sum();
    }

    /** Returns the result of the whole run: different, incomplete or equal. */
    public String result() {
        return !with(TableResult.Outcome.DIFFERENT).isEmpty()
                ? "different"
                : !with(TableResult.Outcome.UNCHECKED).isEmpty() ? "incomplete" : "equal";
    }

    public String toJson() {
        ObjectNode json = JSON.createObjectNode()
                .put("result", result())
                .put("began", began.truncatedTo(ChronoUnit.SECONDS).toString())
                .put("millis", took.toMillis())
                .put("rows", rows())
                .put("reached_end", reachedEnd);
        return json.set("tables", JSON.valueToTree(tables)).toPrettyString() + "\n";
    }

    public String toText() {
        return ReportText.of(this);
    }
}
