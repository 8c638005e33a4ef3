package io.hivesync.columns;

import io.hivesync.model.Batch;
import io.hivesync.model.HiveName;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Records the shapes that each source table of a log has had in its newest generation. Old rows are read and cleared by them. */
public record LogHistory(Map<String, Generation> byOrigin, PastColumns past) {
    public static final LogHistory NONE = new LogHistory(Map.of(), PastColumns.NONE);

    private static final String PROPERTY = "hivesync.log.shapes";
    private static final String PAST = "hivesync.log.past";

    /**
     * The source tables that have had the same shapes.
     *
     * @param shapes oldest first
     * @param lives the sequence at which each source table's generation began, by origin
     */
    public record ShapeGroup(List<TableDefinition> shapes, Map<String, Sequence> lives) {
        public TableDefinition present() {
            return shapes.get(shapes.size() - 1);
        }
    }

    public record Generation(Sequence created, List<TableDefinition> shapes) {}

    /** Reads a log's properties, and refuses those that were changed by hand. */
    public static LogHistory of(HiveName log, Map<String, String> properties) throws StoreException {
        String stored = properties.get(PROPERTY);
        if (stored == null) {
            return NONE;
        }
        Map<String, Generation> generations = new TreeMap<>();
        try {
            for (ShapeGroup group : Json.decompress(stored, ShapeGroup[].class)) {
                group.lives()
                        .forEach((origin, created) -> generations.put(origin, new Generation(created, group.shapes())));
            }
            String past = properties.get(PAST);
            return new LogHistory(
                    generations, past == null ? PastColumns.NONE : Json.decompress(past, PastColumns.class));
        } catch (IOException | IllegalArgumentException e) {
            throw changedByHand(log);
        }
    }

    public static StoreException changedByHand(HiveName table) {
        return StoreException.permanent("The hivesync.* properties of " + table
                + " were changed by hand. Set them back, or rename the table to have a new log begun.");
    }

    public Map<String, String> toProperties() {
        Map<String, String> properties = new TreeMap<>(Map.of(PROPERTY, Json.compress(groups())));
        if (!past.equals(PastColumns.NONE)) {
            properties.put(PAST, Json.compress(past));
        }
        return properties;
    }

    /** Whether the batch's shape is recorded already, or belongs to an older generation. */
    public boolean knows(Batch batch) {
        return knows(byOrigin.get(batch.table().origin()), batch);
    }

    private static boolean knows(@Nullable Generation generation, Batch batch) {
        Sequence created = batch.table().created();
        if (generation == null || !generation.created().equals(created)) {
            return generation != null && generation.created().isAfter(created);
        }
        int version = batch.definition().version();
        return generation.shapes().stream().anyMatch(shape -> shape.version() == version);
    }

    public LogHistory with(List<Batch> batches) {
        Map<String, Generation> generations = new TreeMap<>(byOrigin);
        PastColumns ended = past;
        for (Batch batch : batches) {
            Generation generation = generations.get(batch.table().origin());
            if (!knows(generation, batch)) {
                Sequence created = batch.table().created();
                if (generation != null && !generation.created().equals(created)) {
                    ended = ended.with(generation.shapes(), batch.definition());
                }
                List<TableDefinition> shapes = new ArrayList<>(
                        generation != null && generation.created().equals(created) ? generation.shapes() : List.of());
                shapes.add(batch.definition());
                shapes.sort(Comparator.comparingInt(TableDefinition::version));
                generations.put(batch.table().origin(), new Generation(created, shapes));
            }
        }
        return new LogHistory(generations, ended);
    }

    /** Groups the source tables by their shapes, with the largest group first. */
    public List<ShapeGroup> groups() {
        Map<List<TableDefinition>, Map<String, Sequence>> byShapes = new LinkedHashMap<>();
        byOrigin.forEach((origin, generation) -> byShapes.computeIfAbsent(generation.shapes(), any -> new TreeMap<>())
                .put(origin, generation.created()));
        return byShapes.entrySet().stream()
                .map(group -> new ShapeGroup(group.getKey(), group.getValue()))
                .sorted(Comparator.comparingInt(group -> -group.lives().size()))
                .toList();
    }
}
