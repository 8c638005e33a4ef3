package io.hivesync.lake.layout;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.hivesync.columns.ShardColumns;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.EncodedValues;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.MergePlan;
import java.time.ZoneOffset;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.avro.util.Utf8;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.jspecify.annotations.Nullable;

/** Turns the source's rows into stored ones. */
public final class LakeEncoder {
    private static final int ABSENT = -1;

    private final Column[] columns;
    private final List<String> names;
    private final GenericRecord empty;
    private final int[] positions;
    private final int sequence;
    private final int rescued;
    private final int key;
    private final IdentityHashMap<TableDefinition, Conversion> conversions = new IdentityHashMap<>();
    private final FromBytes fromBytes = new FromBytes();

    /**
     * How the rows of one shape become the table's.
     *
     * @param origins the index in that shape of each of the table's columns
     * @param direct whether the shape has the table's own columns, and a row of it may so be taken from its bytes
     */
    private record Conversion(List<Integer> origins, boolean direct) {}

    LakeEncoder(LakeLayout layout) {
        ToIntFunction<String> positionOf = name -> layout.schema().columns().indexOf(layout.field(name));
        this.columns = layout.definition().columns().toArray(Column[]::new);
        this.names = layout.columns().namesOf(layout.definition());
        this.empty = GenericRecord.create(layout.schema());
        this.positions = names.stream().mapToInt(positionOf).toArray();
        this.sequence = positionOf.applyAsInt(Names.SEQUENCE);
        this.rescued = positionOf.applyAsInt(Names.RESCUED);
        this.key = layout.definition().needsKeyColumn() ? positionOf.applyAsInt(Names.KEY) : ABSENT;
    }

    public StructLike encode(MergePlan.Shaped shaped) {
        Conversion conversion = conversions.computeIfAbsent(shaped.definition(), this::conversionOf);
        GenericRecord row = empty.copy();
        if (!(conversion.direct()
                && shaped.change().row().values() instanceof EncodedValues bytes
                && fromBytes.tryFill(row, bytes))) {
            fill(row, shaped, conversion.origins());
        }
        row.set(sequence, new Utf8(shaped.change().sequence().toBytes()));
        if (key != ABSENT) {
            row.set(key, Strings.emptyToNull(shaped.key()));
        }
        return row;
    }

    private Conversion conversionOf(TableDefinition shape) {
        Map<Integer, Integer> places = shape.places();
        return new Conversion(
                Stream.of(columns)
                        .map(column -> places.getOrDefault(column.id(), ABSENT))
                        .toList(),
                shape.columns().equals(List.of(columns)));
    }

    private void fill(GenericRecord row, MergePlan.Shaped shaped, List<Integer> origins) {
        @Nullable Object[] values = shaped.change().row().values().toArray();
        Map<String, String> texts = new LinkedHashMap<>();
        for (int place = 0; place < columns.length; place++) {
            int from = origins.get(place);
            Object value = from == ABSENT
                    ? columns[place].initialValue()
                    : ShardColumns.convert(
                            values[from], shaped.definition().columns().get(from), columns[place], ZoneOffset.UTC);
            Object stored = value == null ? null : LakeValues.toLake(columns[place], value);
            row.set(positions[place], stored);
            if (value != null && stored == null) {
                texts.put(names.get(place), (String) value);
            }
        }
        row.set(rescued, texts.isEmpty() ? null : texts);
    }

    /** Fills a row that has nothing to rescue. */
    private final class FromBytes implements EncodedValues.Visitor {
        private @Nullable GenericRecord row;
        private boolean whole;

        boolean tryFill(GenericRecord target, EncodedValues values) {
            row = target;
            whole = true;
            values.visit(this);
            return whole;
        }

        private void set(int column, @Nullable Object value) {
            requireNonNull(row).set(positions[column], value);
        }

        @Override
        public void none(int column) {
            set(column, null);
        }

        @Override
        public void integer(int column, long value) {
            set(
                    column,
                    switch (columns[column].type()) {
                        case BOOLEAN -> (Object) (value != 0);
                        case BIGINT -> (Object) value;
                        default -> (Object) (int) value;
                    });
        }

        @Override
        public void real(int column, double value) {
            set(column, columns[column].type() == ColumnType.FLOAT ? (Object) (float) value : (Object) value);
        }

        @Override
        public void bytes(int column, byte[] bytes, int start, int length) {
            Object stored = LakeValues.toLake(columns[column], bytes, start, length);
            whole &= stored != null;
            set(column, stored);
        }
    }
}
