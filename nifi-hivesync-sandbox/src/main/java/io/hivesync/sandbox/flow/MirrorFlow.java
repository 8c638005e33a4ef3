package io.hivesync.sandbox.flow;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Processor;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.host.TableFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;

/** The flow of one of the mirror templates, pointed at the stack's servers. */
public final class MirrorFlow {

    private static final String SINK = "PutHiveChanges";
    private static final String SERVICE = "HiveDirectWriteService";
    private static final String SERVICE_PROPERTY = "Direct Write Service";
    private static final String METASTORE = "Metastore URI";
    private static final String SITE_FILES = "Hive Configuration Resources";

    private MirrorFlow() {}

    public static Path lakeTemplate(TableFormat format) {
        return Stack.checkout().resolve("templates/mirror-" + format + ".json");
    }

    /** Returns the parameter of a lake's template that names the metastore. */
    public static String catalogParameter(TableFormat format) {
        return format == TableFormat.ICEBERG ? "Catalog URI" : METASTORE;
    }

    /** Returns the name of the service in a lake's template. */
    public static String serviceOf(TableFormat format) {
        return format.label() + "Destination";
    }

    /**
     * Imports the path's template as a stopped group, with some parameters other than the stack's own. Verification is disabled, since
     * its repairs would hide a fault from a test, and its queries slow a benchmark.
     */
    public static Group add(Stack stack, WritePath path, String name, Map<String, String> overrides)
            throws IOException {
        return add(stack, stack.target(), path, name, overrides);
    }

    /** Imports the template of a format that need not be the stack's. Only Hive has two write paths. */
    public static Group add(Stack stack, TableFormat format, WritePath path, String name, Map<String, String> overrides)
            throws IOException {
        Group group = addWhole(stack, format, path, name, overrides);
        group.processor(VerifyOnce.TYPE).disable();
        return group;
    }

    static Group addWhole(Stack stack, TableFormat format, WritePath path, String name, Map<String, String> overrides)
            throws IOException {
        Map<String, String> parameters = new HashMap<>(Map.of("Max Concurrent Merges", "2"));
        if (format != TableFormat.HIVE) {
            parameters.putAll(
                    Map.of(catalogParameter(format), stack.hive().metastoreUri(), "Minimum Merge Interval", "1 sec"));
            parameters.putAll(overrides);
            return Flow.importTemplate(stack, format, lakeTemplate(format), name, parameters);
        }
        switch (path) {
            case DIRECT -> parameters.put(METASTORE, stack.hive().metastoreUri());
            case SQL -> parameters.put("Minimum Merge Interval", "1 sec");
        }
        parameters.putAll(overrides);
        return Flow.importTemplate(stack, format, path.template(), name, parameters);
    }

    public static TableFormat formatOf(Group group) throws IOException {
        if (!group.processor(SINK).properties().containsKey("Destination")) {
            return TableFormat.HIVE;
        }
        boolean inHudi =
                group.services().stream().anyMatch(service -> service.name().equals(serviceOf(TableFormat.HUDI)));
        return inHudi ? TableFormat.HUDI : TableFormat.ICEBERG;
    }

    public static WritePath pathOf(Group group) throws IOException {
        return group.processor(SINK).properties().containsKey(SERVICE_PROPERTY) ? WritePath.DIRECT : WritePath.SQL;
    }

    /** Sets or clears the sink's service. Capture and the queues are left alone, and a sink that ran runs again. */
    public static void switchTo(Stack stack, Group group, WritePath path) throws IOException {
        if (pathOf(group) == path || formatOf(group) != TableFormat.HIVE) {
            return;
        }
        String service = path == WritePath.DIRECT ? enabledService(stack, group).id() : null;
        Processor sink = group.processor(SINK);
        boolean wasRunning = sink.runState().equals("RUNNING");
        sink.stop();
        sink.setProperties(Collections.singletonMap(SERVICE_PROPERTY, service));
        if (wasRunning) {
            sink.start();
        }
    }

    private static Service enabledService(Stack stack, Group group) throws IOException {
        Service service = group.services().stream().anyMatch(one -> one.name().equals(SERVICE))
                ? group.service(SERVICE)
                : group.createService(
                        "io.hivesync.nifi." + SERVICE,
                        Map.of(METASTORE, stack.hive().metastoreUri(), SITE_FILES, "#{" + SITE_FILES + "}"));
        service.enable();
        return service;
    }
}
