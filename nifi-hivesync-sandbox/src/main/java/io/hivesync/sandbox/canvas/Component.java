package io.hivesync.sandbox.canvas;

import com.fasterxml.jackson.databind.JsonNode;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What processors and controller services have in common. */
public abstract class Component {
    private static final Duration VALIDATION_TIMEOUT = Duration.ofMinutes(1);

    final Rest rest;
    final String path;
    private final String id;
    private final String name;
    private final String type;

    Component(Rest rest, String collection, JsonNode entity) {
        this.rest = rest;
        this.id = entity.path("id").asText();
        this.path = collection + id;
        this.name = entity.at("/component/name").asText();
        this.type = entity.at("/component/type").asText();
    }

    /** One step of the Verify button. Its outcome is SUCCESSFUL, FAILED or SKIPPED. */
    public record Check(String step, String outcome, String explanation) {}

    /** Sets some properties and keeps the others. A null value unsets one, and a service is named by its id. */
    public abstract void setProperties(Map<String, ? extends @Nullable String> properties) throws IOException;

    /** The properties that have a value. Sensitive ones are masked. */
    public abstract Map<String, String> properties() throws IOException;

    public final String id() {
        return id;
    }

    public final String name() {
        return name;
    }

    /** RUNNING, STOPPED, ENABLED, DISABLED and so on. */
    public final String runState() throws IOException {
        return describe().path("state").asText();
    }

    public final List<String> validationErrors() throws IOException {
        Poll.until(
                name + " to be validated",
                Rest.PATIENCE,
                () -> !validationStatus().equals("VALIDATING"));
        return Rest.elements(describe().path("validationErrors")).stream()
                .map(JsonNode::asText)
                .toList();
    }

    /** The stored state of both scopes. NiFi shows at most 500 entries of each. */
    public final Map<String, String> state() throws IOException {
        JsonNode scopes = rest.get(path + "/state").path("componentState");
        Map<String, String> state = new TreeMap<>();
        for (String scope : List.of("localState", "clusterState")) {
            for (JsonNode entry : scopes.path(scope).path("state")) {
                state.put(entry.path("key").asText(), entry.path("value").asText());
            }
        }
        return state;
    }

    /** The component must be stopped or disabled. */
    public final void clearState() throws IOException {
        rest.post(path + "/state/clear-requests", Map.of());
    }

    public final List<Bulletin> bulletins() throws IOException {
        return Bulletin.read(rest, "?sourceId=" + id);
    }

    /** Presses Verify. The component must be stopped or disabled. */
    public final List<Check> verify() throws IOException {
        Map<String, Object> request = Map.of("componentId", id, "properties", Map.of(), "attributes", Map.of());
        JsonNode done = rest.complete(path + "/config/verification-requests", Map.of("request", request), "request");
        return Rest.elements(done.path("results")).stream()
                .map(result -> new Check(
                        result.path("verificationStepName").asText(),
                        result.path("outcome").asText(),
                        result.path("explanation").asText("")))
                .toList();
    }

    public final boolean isCalled(String nameOrType) {
        return name.equals(nameOrType) || type.endsWith("." + nameOrType);
    }

    final JsonNode describe() throws IOException {
        return rest.get(path).path("component");
    }

    final void requestRunState(String state) throws IOException {
        rest.put(path + "/run-status", Map.of("revision", rest.get(path).path("revision"), "state", state));
    }

    /** NiFi validates in the background, so a component may look invalid for a while after its cure. */
    final void awaitValid() throws IOException {
        awaitValid(VALIDATION_TIMEOUT);
    }

    public final void awaitValid(Duration patience) throws IOException {
        if (!Poll.within(patience, () -> validationStatus().equals("VALID"))) {
            List<String> errors = validationErrors();
            if (!errors.isEmpty()) {
                throw new StackException(name + " is invalid: " + String.join("; ", errors));
            }
        }
    }

    private String validationStatus() throws IOException {
        return describe().path("validationStatus").asText();
    }
}
