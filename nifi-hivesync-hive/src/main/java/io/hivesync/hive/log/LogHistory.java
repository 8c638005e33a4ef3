package io.hivesync.hive.log;

import io.hivesync.hive.types.UserTable;
import io.hivesync.model.Batch;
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

/** The shapes that each source table of a log has had in its newest life. The view reads old rows by them. */
final class LogHistory {
    static final LogHistory NONE = new LogHistory(Map.of());

    private static final String PROPERTY = "hivesync.log.shapes";

    /**
     * The source tables that have had the same shapes.
     *
     * @param shapes oldest first
     * @param lives by origin, when each began
     */
    record Course(List<TableDefinition> shapes, Map<String, Sequence> lives) {
        TableDefinition present() {
            return shapes.get(shapes.size() - 1);
        }
    }

    private record Life(Sequence created, List<TableDefinition> shapes) {}

    private final Map<String, Life> byOrigin;

    private LogHistory(Map<String, Life> byOrigin) {
        this.byOrigin = byOrigin;
    }

    static LogHistory of(UserTable table) throws StoreException {
        String stored = table.properties().get(PROPERTY);
        if (stored == null) {
            return NONE;
        }
        Map<String, Life> lives = new TreeMap<>();
        try {
            for (Course course : Json.decompress(stored, Course[].class)) {
                course.lives().forEach((origin, created) -> lives.put(origin, new Life(created, course.shapes())));
            }
        } catch (IOException | IllegalArgumentException e) {
            throw LogOwnership.changedByHand(table.name());
        }
        return new LogHistory(lives);
    }

    Map<String, String> toProperties() {
        return Map.of(PROPERTY, Json.compress(courses()));
    }

    /** Whether it has nothing to learn from the batch. */
    boolean knows(Batch batch) {
        return knows(byOrigin.get(batch.table().origin()), batch);
    }

    private static boolean knows(@Nullable Life life, Batch batch) {
        Sequence created = batch.table().created();
        return life != null
                && (life.created().isAfter(created)
                        || (life.created().equals(created)
                                && life.shapes().stream()
                                        .anyMatch(shape -> shape.version()
                                                == batch.definition().version())));
    }

    LogHistory with(List<Batch> batches) {
        Map<String, Life> lives = new TreeMap<>(byOrigin);
        for (Batch batch : batches) {
            Life life = lives.get(batch.table().origin());
            if (!knows(life, batch)) {
                Sequence created = batch.table().created();
                List<TableDefinition> shapes =
                        new ArrayList<>(life != null && life.created().equals(created) ? life.shapes() : List.of());
                shapes.add(batch.definition());
                shapes.sort(Comparator.comparingInt(TableDefinition::version));
                lives.put(batch.table().origin(), new Life(created, shapes));
            }
        }
        return new LogHistory(lives);
    }

    /** The most common first. */
    List<Course> courses() {
        Map<List<TableDefinition>, Map<String, Sequence>> byShapes = new LinkedHashMap<>();
        byOrigin.forEach((origin, life) ->
                byShapes.computeIfAbsent(life.shapes(), any -> new TreeMap<>()).put(origin, life.created()));
        return byShapes.entrySet().stream()
                .map(course -> new Course(course.getKey(), course.getValue()))
                .sorted(Comparator.comparingInt(course -> -course.lives().size()))
                .toList();
    }
}
