package io.hivesync.lake.leftover;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import io.hivesync.lake.layout.LakeValues;
import io.hivesync.lake.log.LogSchema;
import io.hivesync.leftover.PastMasks;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Names;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Takes some source columns out of stored rows, and puts new masks on others. */
final class RowEraser {
    private static final String ANY = "";

    /**
     * Where the rows of one source table have the values.
     *
     * @param fields those that hold nothing else. Their names are also the keys of the rescued values.
     * @param inOld the source's names, which a log's old values have
     * @param keptKeys takes the generation of a log's row, and says whether its key has none of the values
     */
    record Erasure(List<Types.NestedField> fields, Set<String> inOld, Predicate<String> keptKeys) {}

    private final Map<String, Erasure> byOrigin = new HashMap<>();

    private final Map<String, PastMasks> masks = new HashMap<>();

    void add(String origin, PastMasks own) {
        masks.put(origin, own);
    }

    boolean hasKeys(PastMasks.Keys keys) {
        return masks.values().stream().allMatch(own -> own.hasKeys(keys));
    }

    void addForAll(Erasure erasure) {
        add(ANY, erasure);
    }

    void add(String origin, Erasure erasure) {
        if (!erasure.fields().isEmpty()) {
            byOrigin.put(origin, erasure);
        }
    }

    boolean isEmpty() {
        return byOrigin.isEmpty() && masks.isEmpty();
    }

    /** Returns the columns that show whether a row has a value. Those that the table has dropped are still in its older files. */
    Schema projection(Schema present) {
        Map<Integer, Types.NestedField> fields = new TreeMap<>();
        byOrigin.values().stream()
                .flatMap(erasure -> erasure.fields().stream())
                .forEach(field -> fields.put(
                        field.fieldId(),
                        Types.NestedField.optional(field.fieldId(), "field" + field.fieldId(), field.type())));
        present.columns().stream()
                .filter(field -> field.name().startsWith(Names.OWN_PREFIX)
                        && !(field.name().equals(Names.SEQUENCE) && masks.isEmpty()))
                .forEach(field -> fields.put(field.fieldId(), field));
        return new Schema(List.copyOf(fields.values()));
    }

    /** Returns the test of whether a row of the {@link #projection} has a value to take out or to mask. It may change the row. */
    Predicate<StructLike> finder(Schema projection) {
        Places places = new Places(projection);
        Map<String, String> since = Map.copyOf(Maps.transformValues(masks, PastMasks::since));
        // A plain table of shards has such rows only as deleted ones, which leave a file when it is written anew.
        String age = projection.findField(LogSchema.LIFE) == null ? Names.SEQUENCE : LogSchema.LIFE;
        return row -> erase(row, places)
                || places.text(row, age).compareTo(since.getOrDefault(places.text(row, LogSchema.SOURCE), "")) < 0;
    }

    /** Returns an editor of whole rows. */
    Consumer<StructLike> editor(Schema schema, PastMasks.Keys keys) {
        Places places = new Places(schema);
        Map<String, Consumer<PastMasks.Cells>> maskers = Map.copyOf(Maps.transformValues(masks, own -> own.with(keys)));
        return row -> {
            erase(row, places);
            Consumer<PastMasks.Cells> masker = maskers.get(places.text(row, LogSchema.SOURCE));
            if (masker != null) {
                masker.accept(places.cellsOf(row));
            }
        };
    }

    private boolean erase(StructLike row, Places places) {
        Erasure erasure = byOrigin.getOrDefault(places.text(row, LogSchema.SOURCE), byOrigin.get(ANY));
        return erasure != null && places.erase(row, erasure);
    }

    private static final class Places {
        private final Map<Integer, Integer> byId = new HashMap<>();
        private final Map<String, Integer> byName = new HashMap<>();

        private final Schema schema;

        Places(Schema schema) {
            this.schema = schema;
            schema.columns().forEach(field -> {
                byName.put(field.name(), byId.size());
                byId.put(field.fieldId(), byId.size());
            });
        }

        String text(StructLike row, String column) {
            Integer place = byName.get(column);
            return place == null ? "" : Objects.toString(row.get(place, Object.class), "");
        }

        PastMasks.Cells cellsOf(StructLike row) {
            return new PastMasks.Cells() {
                @Override
                public @Nullable String get(String column) {
                    Integer place = byName.get(column);
                    Object stored = place == null ? null : row.get(place, Object.class);
                    return stored == null ? null : LakeValues.textOf(schema.findType(column), stored);
                }

                @Override
                public void set(String column, @Nullable String text) {
                    Optional.ofNullable(byName.get(column)).ifPresent(place -> row.set(place, text));
                    eraseRescued(row, Stream.of(column));
                }
            };
        }

        boolean erase(StructLike row, Erasure erasure) {
            boolean changed = eraseRescued(row, erasure.fields().stream().map(Types.NestedField::name));
            changed |= eraseOld(row, erasure.inOld());
            for (Types.NestedField field : erasure.fields()) {
                changed |= replace(row, byId.get(field.fieldId()), null);
            }
            if (!erasure.keptKeys().test(text(row, LogSchema.LIFE))) {
                for (String key : List.of(Names.KEY, LogSchema.OLD_KEY)) {
                    changed |= replace(row, byName.get(key), "");
                }
            }
            return changed;
        }

        private boolean eraseRescued(StructLike row, Stream<String> columns) {
            int place = requireNonNull(byName.get(Names.RESCUED));
            Map<?, ?> rescued = row.get(place, Map.class);
            if (rescued == null) {
                return false;
            }
            Map<?, ?> kept = new LinkedHashMap<>(rescued);
            columns.forEach(kept::remove);
            return replace(row, place, kept.isEmpty() ? null : kept);
        }

        private boolean eraseOld(StructLike row, Set<String> names) {
            String old = LogEntry.oldWithout(
                    text(row, LogSchema.OLD),
                    column -> names.stream().anyMatch(name -> Names.areOfOneColumn(name, column)));
            return replace(row, byName.get(LogSchema.OLD), old);
        }

        /** Leaves a NULL as it is. */
        private static boolean replace(StructLike row, @Nullable Integer place, @Nullable Object value) {
            Object before = place == null ? null : row.get(place, Object.class);
            if (place == null || before == null || before.equals(value)) {
                return false;
            }
            row.set(place, value);
            return true;
        }
    }
}
