package io.hivesync.nifi;

import io.hivesync.model.Stoppage;
import io.hivesync.model.rules.Exclusions;
import io.hivesync.mysql.capture.state.CaptureLink;
import io.hivesync.nifi.common.CanvasCaptures;
import io.hivesync.nifi.common.ClusterState;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.Verification;
import io.hivesync.sink.PeriodWatch;
import io.hivesync.util.Check;
import io.hivesync.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.nifi.annotation.behavior.Stateful;
import org.apache.nifi.annotation.documentation.CapabilityDescription;
import org.apache.nifi.annotation.documentation.Tags;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.state.Scope;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.util.StandardValidators;

@Tags({"hivesync", "hive", "mysql", "cdc"})
@CapabilityDescription("Names a HiveSync flow and its housekeeping database, and carries requests to copy a table again"
        + " from PutHiveChanges back to CaptureMySQLChanges. Give every processor of a flow the same one.")
@Stateful(
        scopes = Scope.CLUSTER,
        description =
                "The tables that a sink has asked to have copied again, those that capture has stopped, how many it follows, and which columns it excludes.")
public class HiveSyncCoordinator extends AbstractControllerService implements Coordinator, VerifiableControllerService {
    static final PropertyDescriptor FLOW_NAME = Descriptors.withDefault("Flow Name", "mirror")
            .description(
                    "Marks the Hive tables that this flow owns. A flow with another name leaves them alone, so keep"
                            + " the name when you import the flow again. Letter case does not matter.")
            .addValidator(StandardValidators.NON_BLANK_VALIDATOR)
            .build();
    static final PropertyDescriptor HOUSEKEEPING = Descriptors.withDefault("Housekeeping Database", "hivesync")
            .description(
                    "The Hive database for the view of all tables, for progress and tombstones, and for tables that were dropped or replaced. It is"
                            + " created if it is missing.")
            .addValidator(Descriptors.parsedBy(name -> {
                if (!name.strip().matches("\\p{Alnum}\\w{0,127}")) {
                    throw new IllegalArgumentException(
                            "it must have up to 128 letters, digits and _, and not start with _");
                }
            }))
            .build();

    // Each other key of the state is that of a table for which a sink has requested a copy.
    private static final String STOPPED = "stopped.";
    private static final String TABLES = "tables.";
    private static final String EXCLUDED = "excluded.";

    private final Map<String, CaptureLink> captures = new ConcurrentHashMap<>();
    private final Set<String> sinks = ConcurrentHashMap.newKeySet();
    private volatile String flowName = "";
    private volatile String housekeepingDatabase = "";

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(FLOW_NAME, HOUSEKEEPING);
    }

    @OnEnabled
    public void enable(ConfigurationContext context) {
        flowName = name(context, FLOW_NAME);
        housekeepingDatabase = name(context, HOUSEKEEPING);
    }

    private static String name(ConfigurationContext context, PropertyDescriptor property) {
        return Descriptors.text(context, property).strip().toLowerCase(Locale.ROOT);
    }

    @Override
    public String flowName() {
        return flowName;
    }

    @Override
    public String housekeepingDatabase() {
        return housekeepingDatabase;
    }

    @Override
    public void requestCopy(String tableKey, long afterBatch) throws IOException {
        update(state -> state.compute(
                tableKey,
                (key, old) -> Long.toString(old == null ? afterBatch : Math.max(afterBatch, Long.parseLong(old)))));
    }

    @Override
    public Map<String, Long> copyRequests() throws IOException {
        Map<String, Long> requests = new HashMap<>();
        state().forEach((key, batch) -> {
            if (Stream.of(STOPPED, TABLES, EXCLUDED).noneMatch(key::startsWith)) {
                requests.put(key, Long.valueOf(batch));
            }
        });
        return requests;
    }

    @Override
    public void removeCopyRequests(Map<String, Long> met) throws IOException {
        update(state -> met.forEach((tableKey, afterBatch) -> state.remove(tableKey, afterBatch.toString())));
    }

    @Override
    public void join(String capture, CaptureLink link) {
        captures.put(capture, link);
    }

    @Override
    public List<CaptureLink> captures() {
        captures.values().removeIf(CaptureLink::isClosed);
        return List.copyOf(captures.values());
    }

    @Override
    public boolean sharesTables(String sink) {
        sinks.add(sink);
        return sinks.size() > 1;
    }

    @Override
    public void setStoppages(String capture, List<Stoppage> stoppages) throws IOException {
        update(state ->
                state.compute(STOPPED + capture, (key, old) -> stoppages.isEmpty() ? null : Json.compress(stoppages)));
    }

    @Override
    public List<Stoppage> stoppages() throws IOException {
        List<Stoppage> all = new ArrayList<>();
        for (String stored : entries(STOPPED).values()) {
            all.addAll(List.of(Json.decompress(stored, Stoppage[].class)));
        }
        return all;
    }

    @Override
    public void setTableCount(String capture, long epoch, long tables) throws IOException {
        update(state -> state.put(TABLES + capture, tables + " " + epoch));
    }

    @Override
    public PeriodWatch.Followed followed() throws IOException {
        long tables = 0;
        Set<Long> present = new HashSet<>();
        Set<Long> deleted = new HashSet<>();
        for (Map.Entry<String, String> entry : entries(TABLES).entrySet()) {
            String[] numbers = entry.getValue().split(" ", 2);
            boolean exists = CanvasCaptures.has(entry.getKey());
            tables += exists ? Long.parseLong(numbers[0]) : 0;
            (exists ? present : deleted).add(Long.valueOf(numbers[1]));
        }
        deleted.removeAll(present);
        return new PeriodWatch.Followed(tables, deleted);
    }

    @Override
    public void setExclusions(String capture, Exclusions exclusions) throws IOException {
        update(state -> state.put(EXCLUDED + capture, Json.compress(exclusions)));
    }

    @Override
    public Map<String, Exclusions> exclusions() throws IOException {
        Map<String, Exclusions> all = new TreeMap<>();
        for (Map.Entry<String, String> entry : entries(EXCLUDED).entrySet()) {
            if (CanvasCaptures.has(entry.getKey())) {
                all.put(entry.getKey(), Json.decompress(entry.getValue(), Exclusions.class));
            }
        }
        return all;
    }

    /** Returns the entries of one kind, by the id of their capture. */
    private Map<String, String> entries(String prefix) throws IOException {
        return state().entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(prefix))
                .collect(Collectors.toMap(
                        entry -> entry.getKey().substring(prefix.length()),
                        Map.Entry::getValue,
                        (one, other) -> one,
                        TreeMap::new));
    }

    private Map<String, String> state() throws IOException {
        return new ClusterState(getStateManager()).read();
    }

    // The first write on NiFi 1 cannot be a compare-and-set, so this node's threads take turns.
    private synchronized void update(Consumer<Map<String, String>> change) throws IOException {
        new ClusterState(getStateManager()).update(change);
    }

    @Override
    public List<ConfigVerificationResult> verify(
            ConfigurationContext context, ComponentLog log, Map<String, String> variables) {
        String step = "Read cluster state";
        try {
            return Verification.of(List.of(Check.passed(
                    step,
                    "The flow " + name(context, FLOW_NAME) + " keeps its ledger in " + name(context, HOUSEKEEPING)
                            + ". Requests for new copies that wait: "
                            + copyRequests().size() + ".")));
        } catch (IOException e) {
            return Verification.of(List.of(Check.failed(
                    step, e.getMessage() + ". Check the cluster provider in NiFi's state-management.xml.")));
        }
    }
}
