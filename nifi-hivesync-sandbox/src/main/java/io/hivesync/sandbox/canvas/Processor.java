package io.hivesync.sandbox.canvas;

import com.fasterxml.jackson.databind.JsonNode;
import io.hivesync.sandbox.host.Poll;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A processor on the canvas. It must be stopped for its configuration to change. */
public final class Processor extends Component {
    Processor(Rest rest, JsonNode entity) {
        super(rest, "/processors/", entity);
    }

    public void start() throws IOException {
        if (!runState().equals("RUNNING")) {
            awaitValid();
            requestRunState("RUNNING");
        }
    }

    /** Returns when the processor's threads have ended. */
    public void stop() throws IOException {
        requestStopped();
        Poll.until(name() + " to stop", Rest.PATIENCE, this::isIdle);
    }

    /** Stops the processor, and abandons threads that do not end soon. */
    public void terminate() throws IOException {
        requestStopped();
        if (!Poll.within(Duration.ofSeconds(20), this::isIdle)) {
            rest.delete(path + "/threads");
        }
    }

    /** A disabled processor is passed over when its group starts. */
    public void disable() throws IOException {
        requestRunState("DISABLED");
    }

    public void enable() throws IOException {
        requestRunState("STOPPED");
    }

    public void runOnce() throws IOException {
        awaitValid();
        requestRunState("RUN_ONCE");
    }

    @Override
    public Map<String, String> properties() throws IOException {
        return Rest.texts(describe().at("/config/properties"));
    }

    @Override
    public void setProperties(Map<String, ? extends @Nullable String> properties) throws IOException {
        configure("properties", properties);
    }

    /** Returns what the processor has counted since NiFi started, by name. */
    public Map<String, Long> counters() throws IOException {
        Map<String, Long> counters = new TreeMap<>();
        for (JsonNode counter : rest.get("/counters").at("/counters/aggregateSnapshot/counters")) {
            if (counter.path("context").asText().contains(id())) {
                counters.put(
                        counter.path("name").asText(),
                        counter.path("valueCount").asLong());
            }
        }
        return counters;
    }

    /** Takes a period such as "10 sec". */
    public void setRunSchedule(String period) throws IOException {
        configure("schedulingPeriod", period);
    }

    public void autoTerminate(String... relationships) throws IOException {
        configure("autoTerminatedRelationships", List.of(relationships));
    }

    private void configure(String field, Object value) throws IOException {
        rest.update(path, Map.of("config", Map.of(field, value)));
    }

    private void requestStopped() throws IOException {
        if (runState().equals("RUNNING")) {
            requestRunState("STOPPED");
        }
    }

    public boolean isIdle() throws IOException {
        return rest.get(path).at("/status/aggregateSnapshot/activeThreadCount").asInt() == 0;
    }
}
