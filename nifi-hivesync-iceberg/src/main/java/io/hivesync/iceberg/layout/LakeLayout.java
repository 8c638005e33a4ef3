package io.hivesync.iceberg.layout;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.ShardColumns;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import io.hivesync.model.Operation;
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
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A mirror's columns: a definition of the source table, and the Iceberg schema in which each of its columns has the same name as in Hive. */
public final class LakeLayout {
    private static final int ABSENT = -1;

    private final TableDefinition definition;
    private final Schema schema;
    private final List<String> names;

    private LakeLayout(TableDefinition definition, Schema schema) {
        this.definition = definition;
        this.schema = schema;
        this.names = namesOf(definition);
    }

    /** Refuses a table whose columns someone has changed. Columns that were only added stay empty. */
    public static LakeLayout of(HiveName name, TableDefinition definition, Schema schema) throws StoreException {
        for (Types.NestedField wanted : schemaOf(definition).columns()) {
            Types.NestedField found = schema.asStruct().field(wanted.name());
            if (found == null || !found.type().toString().equals(wanted.type().toString())) {
                throw StoreException.permanent("The column " + wanted.name() + " of " + name
                        + " was changed by hand. Change it back, or drop the table to have it copied again.");
            }
        }
        return new LakeLayout(definition, schema);
    }

    /** Returns the name of each column, in the source's order. */
    public static List<String> namesOf(TableDefinition definition) {
        return Streams.zip(
                        definition.columns().stream(),
                        ColumnNaming.COMPACTABLE.namesOf(definition).stream(),
                        (column, name) -> column.equals(ShardColumns.SOURCE) ? column.name() : name)
                .toList();
    }

    /** Returns the name that a source's column has unless another column has it first. */
    public static String nameOf(String column) {
        return namesOf(TableDefinition.of(List.of(Column.of(1, column, ColumnType.TEXT)), List.of()))
                .get(0);
    }

    /** Returns the schema of a new table. */
    public static Schema schemaOf(TableDefinition definition) {
        List<Types.NestedField> fields = new ArrayList<>();
        List<String> names = namesOf(definition);
        for (Column column : definition.columns()) {
            fields.add(Types.NestedField.optional(
                    fields.size() + 1,
                    names.get(fields.size()),
                    LakeValues.typeOf(column),
                    Strings.emptyToNull(column.comment())));
        }
        int id = fields.size();
        Type text = Types.StringType.get();
        fields.add(Types.NestedField.optional(
                id + 1,
                Names.RESCUED,
                Types.MapType.ofOptional(id + 4, id + 5, text, text),
                "Values that their column cannot hold"));
        fields.add(Types.NestedField.optional(id + 2, Names.SEQUENCE, text, "The change that wrote this row"));
        if (definition.needsKeyColumn()) {
            fields.add(Types.NestedField.optional(id + 3, Names.KEY, text, "The identity of this row in the source"));
        }
        return new Schema(fields);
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
