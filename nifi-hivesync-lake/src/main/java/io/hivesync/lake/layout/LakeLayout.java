package io.hivesync.lake.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Lists;
import io.hivesync.columns.ShardColumns;
import io.hivesync.lake.table.TableShape;
import io.hivesync.model.Change;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.Operation;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A mirror's columns: a definition of the source table, and the schema that holds its columns. */
public final class LakeLayout {
    private static final int ABSENT = -1;

    private final TableDefinition definition;
    private final Schema schema;
    private final LakeColumns columns;
    private final List<String> names;

    private LakeLayout(LakeColumns columns, TableDefinition definition, Schema schema) {
        this.columns = columns;
        this.definition = definition;
        this.schema = schema;
        this.names = columns.namesOf(definition);
    }

    /** Refuses a table whose columns someone has changed. Columns that were only added stay empty. */
    public static LakeLayout of(HiveName name, LakeColumns columns, TableDefinition definition, Schema schema)
            throws StoreException {
        for (Types.NestedField wanted : columns.schemaOf(definition).columns()) {
            Types.NestedField found = schema.asStruct().field(wanted.name());
            if (found == null || !found.type().toString().equals(wanted.type().toString())) {
                throw StoreException.permanent("The column " + wanted.name() + " of " + name
                        + " was changed by hand. Change it back, or drop the table to have it copied again.");
            }
        }
        return new LakeLayout(columns, definition, schema);
    }

    /** Returns what a format must know to store these rows. */
    public TableShape shape() {
        List<String> key = new ArrayList<>(Lists.transform(identity(), Types.NestedField::name));
        // Equal rows of a table with no key, which a shard may be, differ only in the change that wrote them.
        if (!definition.hasKey() || definition.columns().contains(ShardColumns.SOURCE)) {
            key.add(Names.SEQUENCE);
        }
        Placement placement = definition.placement();
        return new TableShape(
                schema,
                placement.partitions().stream()
                        .map(one -> new TableShape.Partition(
                                one.name(),
                                names.get(requireNonNull(definition.places().get(one.column()))),
                                one.unit(),
                                one.followsText(definition) ? columns.partitionValues() : null))
                        .toList(),
                placement.buckets(),
                key);
    }

    public LakeColumns columns() {
        return columns;
    }

    public TableDefinition definition() {
        return definition;
    }

    public Schema schema() {
        return schema;
    }

    /** Takes an index into the definition's columns. */
    public Types.NestedField field(int place) {
        return field(names.get(place));
    }

    public Types.NestedField field(String name) {
        return schema.asStruct().field(name);
    }

    /** Returns the columns from which a row's identity is known. */
    public List<Types.NestedField> identity() {
        return definition.needsKeyColumn()
                ? List.of(field(Names.KEY))
                : definition.key().stream().map(this::field).toList();
    }

    /** Returns the {@link RowKey} of a row that has the {@link #identity} columns first, or null if any of those is NULL. */
    public @Nullable String keyOf(StructLike row) {
        if (definition.needsKeyColumn()) {
            return row.get(0, String.class);
        }
        @Nullable Object[] values = new Object[definition.columns().size()];
        for (int part = 0; part < definition.key().size(); part++) {
            int place = definition.key().get(part);
            Object stored = row.get(part, Object.class);
            if (stored == null) {
                return null;
            }
            values[place] = LakeValues.toSource(definition.columns().get(place), stored);
        }
        return RowKey.ofKeyed(definition, Row.of(values));
    }

    /** Returns a reader of the identity, the sequence and these columns, which are indexes into the definition's. */
    public Decoder decoder(Collection<Integer> places) {
        return new Decoder(places);
    }

    /** Turns stored rows into inserts of the source. The columns that it does not read are NULL. */
    public final class Decoder {
        private final Schema projection;
        private final int[] positions = new int[definition.columns().size()];
        private final int sequence;
        private final int rescued;

        private Decoder(Collection<Integer> places) {
            Set<Types.NestedField> wanted = new LinkedHashSet<>(identity());
            places.forEach(place -> wanted.add(field(place)));
            wanted.addAll(List.of(field(Names.SEQUENCE), field(Names.RESCUED)));
            List<Types.NestedField> fields = List.copyOf(wanted);
            this.projection = new Schema(fields);
            this.sequence = fields.size() - 2;
            this.rescued = fields.size() - 1;
            Map<Integer, Integer> byId = new HashMap<>();
            fields.forEach(field -> byId.put(field.fieldId(), byId.size()));
            Arrays.setAll(positions, place -> byId.getOrDefault(field(place).fieldId(), ABSENT));
        }

        public Schema projection() {
            return projection;
        }

        /** A row that someone has inserted by hand may have an empty identity, and has the oldest sequence. */
        public MergePlan.Shaped decode(StructLike row) {
            Map<?, ?> texts = row.get(rescued, Map.class);
            @Nullable Object[] values = new Object[positions.length];
            for (int place = 0; place < values.length; place++) {
                if (positions[place] != ABSENT) {
                    Object stored = row.get(positions[place], Object.class);
                    values[place] = stored != null
                            ? LakeValues.toSource(definition.columns().get(place), stored)
                            : texts == null ? null : texts.get(names.get(place));
                }
            }
            String key = Strings.nullToEmpty(keyOf(row));
            Change insert = new Change(
                    Operation.INSERT,
                    sequenceOf(row.get(sequence, String.class)),
                    new Row(Arrays.asList(values), keyBytesOf(key)));
            return new MergePlan.Shaped(key, definition, insert);
        }

        private @Nullable String keyBytesOf(String key) {
            return definition.keyBytes()
                            && !key.isEmpty()
                            && !definition.columns().contains(ShardColumns.SOURCE)
                    ? RowKey.parse(definition, key).keyBytes()
                    : null;
        }
    }

    public static Sequence sequenceOf(@Nullable CharSequence stored) {
        try {
            return stored == null ? Sequence.NONE : Sequence.parse(stored.toString());
        } catch (IllegalArgumentException writtenByHand) {
            return Sequence.NONE;
        }
    }

    /** Returns a writer of rows of any of the table's shapes. Only one thread may use it. */
    public LakeEncoder encoder() {
        return new LakeEncoder(this);
    }
}
