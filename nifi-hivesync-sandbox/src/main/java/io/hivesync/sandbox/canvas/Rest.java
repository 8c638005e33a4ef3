package io.hivesync.sandbox.canvas;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.hivesync.sandbox.host.Poll;
import io.hivesync.sandbox.host.StackException;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** JSON over HTTP to one NiFi. Paths are relative to /nifi-api, and bodies are maps and lists. */
public final class Rest {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    static final Map<String, Object> NEW_REVISION = Map.of("version", 0);

    private static final ObjectMapper JSON = new ObjectMapper();

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final String base;
    private volatile Instant lastChange = Instant.EPOCH;

    public Rest(String base) {
        this.base = base;
    }

    public String base() {
        return base;
    }

    /** When the last request other than a GET was answered. */
    public Instant lastChange() {
        return lastChange;
    }

    public JsonNode get(String path) throws IOException {
        return send(request(path).GET());
    }

    String getText(String path) throws IOException {
        return exchange(request(path).GET());
    }

    public JsonNode post(String path, Object body) throws IOException {
        return change("POST", path, "application/json", JSON.writeValueAsString(body));
    }

    public JsonNode put(String path, Object body) throws IOException {
        return change("PUT", path, "application/json", JSON.writeValueAsString(body));
    }

    public void delete(String path) throws IOException {
        change("DELETE", path, "application/json", "");
    }

    /** Changes some fields of the component at a path, at its current revision. */
    void update(String path, Map<String, ?> fields) throws IOException {
        JsonNode entity = get(path);
        Map<String, Object> component = new HashMap<>(fields);
        component.put("id", entity.path("id").asText());
        put(path, Map.of("id", entity.path("id"), "revision", entity.path("revision"), "component", component));
    }

    void deleteComponent(String path) throws IOException {
        delete(path + "?version=" + get(path).at("/revision/version").asLong());
    }

    /** Submits one of NiFi's asynchronous requests, and returns its {@code field} once that says it is over. */
    JsonNode complete(String path, Object body, String field) throws IOException {
        return complete(path, body, field, path);
    }

    /** Submits and awaits an asynchronous request that NiFi then lists under another path. */
    public JsonNode complete(String path, Object body, String field, String requests) throws IOException {
        JsonNode submitted = post(path, body).path(field);
        String request = requests + "/"
                + submitted
                        .path(submitted.has("requestId") ? "requestId" : "id")
                        .asText();
        Poll.until(request, PATIENCE, () -> {
            JsonNode progress = get(request).path(field);
            return progress.path("finished").asBoolean()
                    || progress.path("complete").asBoolean();
        });
        JsonNode result = get(request).path(field);
        delete(request);
        if (result.hasNonNull("failureReason")) {
            throw new StackException("NiFi failed at " + path + ": "
                    + result.path("failureReason").asText());
        }
        return result;
    }

    JsonNode postForm(String path, Map<String, String> fields) throws IOException {
        String boundary = UUID.randomUUID().toString();
        StringBuilder form = new StringBuilder();
        fields.forEach((name, value) -> form.append("--" + boundary + "\r\nContent-Disposition: form-data; name=\""
                + name + "\"\r\n\r\n" + value + "\r\n"));
        return change("POST", path, "multipart/form-data; boundary=" + boundary, form + "--" + boundary + "--\r\n");
    }

    static List<JsonNode> elements(JsonNode array) {
        List<JsonNode> elements = new ArrayList<>();
        array.forEach(elements::add);
        return elements;
    }

    static Map<String, String> texts(JsonNode object) {
        Map<String, String> texts = new TreeMap<>();
        object.properties().stream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> texts.put(field.getKey(), field.getValue().asText()));
        return texts;
    }

    private JsonNode change(String method, String path, String type, String body) throws IOException {
        JsonNode answer = send(
                request(path).header("Content-Type", type).method(method, HttpRequest.BodyPublishers.ofString(body)));
        lastChange = Instant.now();
        return answer;
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path)).timeout(PATIENCE);
    }

    private JsonNode send(HttpRequest.Builder builder) throws IOException {
        return JSON.readTree(exchange(builder));
    }

    private String exchange(HttpRequest.Builder builder) throws IOException {
        HttpRequest request = builder.build();
        String what = request.method() + " " + request.uri();
        HttpResponse<String> response;
        try {
            response = http.send(request, HttpResponse.BodyHandlers.ofString(UTF_8));
        } catch (IOException e) {
            throw new StackException("NiFi did not answer " + what + ": " + e, e);
        } catch (InterruptedException e) {
            throw Poll.interrupted();
        }
        if (response.statusCode() / 100 != 2) {
            throw new StackException("NiFi refused " + what + " (" + response.statusCode() + "): " + response.body());
        }
        return response.body();
    }
}
