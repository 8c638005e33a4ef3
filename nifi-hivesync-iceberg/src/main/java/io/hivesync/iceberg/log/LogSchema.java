package io.hivesync.iceberg.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import io.hivesync.iceberg.layout.LakeLayout;
import io.hivesync.iceberg.layout.LakeValues;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Names;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.LogRow;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns of a change log. As in Hive, one is never renamed or dropped, and a type that it cannot hold gets another. */
public final class LogSchema {
    static final String TIME = Names.OWN_PREFIX + "time";
    public static final String SOURCE = Names.OWN_PREFIX + "source";

    private static final String OP = Names.OWN_PREFIX + "op";
    public static final String OLD = Names.OWN_PREFIX + "old";
    public static final String OLD_KEY = Names.OWN_PREFIX + "old_key";
    public static final String LIFE = Names.OWN_PREFIX + "life";
    private static final String VERSION = Names.OWN_PREFIX + "version";
    private static final long MICROS_PER_MILLI = 1_000;

    /** A source's column, and the one that takes its values. */
    private record Move(Column as, String name, int position) {}

    private final Schema schema;
    private final Map<String, Integer> positions = new HashMap<>();
    private final IdentityHashMap<TableDefinition, List<Move>> moves = new IdentityHashMap<>();

    public LogSchema(Schema schema) {
        this.schema = schema;
        schema.columns().forEach(field -> positions.put(field.name(), positions.size()));
    }

    static Schema of(TableDefinition shape) {
        Type text = Types.StringType.get();
        List<Types.NestedField> fields = new ArrayList<>(
                LakeLayout.schemaOf(shape).columns().subList(0, shape.columns().size()));
        BiConsumer<String, Type> add =
                (name, type) -> fields.add(Types.NestedField.optional(fields.size() + 1, name, type));
        Stream.of(OP, Names.SEQUENCE).forEach(name -> add.accept(name, text));
        add.accept(TIME, Types.TimestampType.withZone());
        Stream.of(OLD, SOURCE, Names.KEY, OLD_KEY, LIFE).forEach(name -> add.accept(name, text));
        add.accept(VERSION, Types.IntegerType.get());
        add.accept(Names.RESCUED, Types.MapType.ofOptional(fields.size() + 2, fields.size() + 3, text, text));
        return new Schema(fields);
    }

    private static String nameWithType(String name, Type type) {
        return name + "__" + type.toString().replaceAll("[) ]", "").replaceAll("\\W", "_");
    }

    /** Returns the column that takes a source's column of this name, if the log has one. */
    Optional<Types.NestedField> placeOf(String name, Column column) {
        Type type = LakeValues.typeOf(column);
        return Optional.ofNullable(schema.asStruct().field(nameWithType(name, type)))
                .or(() -> Optional.ofNullable(schema.asStruct().field(name))
                        .filter(own -> own.type().isPrimitiveType()
                                && TypeUtil.isPromotionAllowed(type, own.type().asPrimitiveType())));
    }

    /** Returns the columns that have taken source columns of these names, whatever their type, and that take none of this shape. */
    public List<Types.NestedField> placesOf(Set<String> names, TableDefinition spared) {
        List<Types.NestedField> taken = Streams.zip(
                        LakeLayout.namesOf(spared).stream(), spared.columns().stream(), this::placeOf)
                .flatMap(Optional::stream)
                .toList();
        Set<String> spelled = names.stream().map(LakeLayout::nameOf).collect(Collectors.toSet());
        return schema.columns().stream()
                .filter(field -> spelled.stream()
                        .anyMatch(name ->
                                field.name().equals(name) || field.name().equals(nameWithType(name, field.type()))))
                .filter(field -> !taken.contains(field))
                .toList();
    }

    boolean takes(TableDefinition shape) {
        List<String> names = LakeLayout.namesOf(shape);
        return shape.allColumns().stream()
                .allMatch(place ->
                        placeOf(names.get(place), shape.columns().get(place)).isPresent());
    }

    /** Adds or widens the columns that rows of this shape need. */
    void extend(Table draft, TableDefinition shape) {
        UpdateSchema update = draft.updateSchema();
        Streams.forEachPair(LakeLayout.namesOf(shape).stream(), shape.columns().stream(), (name, column) -> {
            Type.PrimitiveType type = LakeValues.typeOf(column).asPrimitiveType();
            Types.NestedField namesake = schema.asStruct().field(name);
            if (placeOf(name, column).isPresent()) {
                return;
            }
            if (namesake != null && TypeUtil.isPromotionAllowed(namesake.type(), type)) {
                update.updateColumn(name, type);
            } else {
                update.addColumn(
                        null,
                        namesake == null ? name : nameWithType(name, type),
                        type,
                        Strings.emptyToNull(column.comment()));
            }
        });
        update.commit();
    }

    StructLike encode(LogRow row) {
        GenericRecord stored = GenericRecord.create(schema);
        Map<String, String> rescued = new LinkedHashMap<>();
        Iterator<@Nullable Object> values =
                Arrays.asList(row.row().values().toArray()).iterator();
        for (Move move : moves.computeIfAbsent(row.shape(), this::movesOf)) {
            Object value = values.next();
            Object cell = value == null
                    ? null
                    : LakeValues.toLake(
                            move.as(),
                            value instanceof Float real && move.as().type() == ColumnType.DOUBLE
                                    ? (Object) real.doubleValue()
                                    : value);
            stored.set(move.position(), cell);
            if (value != null && cell == null) {
                rescued.put(move.name(), (String) value);
            }
        }
        stored.setField(OP, row.entry().kind().label());
        stored.setField(Names.SEQUENCE, row.sequence().toString());
        stored.setField(TIME, row.entry().time() * MICROS_PER_MILLI);
        stored.setField(OLD, Strings.emptyToNull(row.entry().old()));
        stored.setField(SOURCE, row.generation().origin());
        stored.setField(Names.KEY, row.key());
        stored.setField(OLD_KEY, Strings.emptyToNull(row.entry().oldKey()));
        stored.setField(LIFE, row.generation().created().toString());
        stored.setField(VERSION, row.shape().version());
        stored.setField(Names.RESCUED, rescued.isEmpty() ? null : rescued);
        return stored;
    }

    private List<Move> movesOf(TableDefinition shape) {
        return Streams.zip(LakeLayout.namesOf(shape).stream(), shape.columns().stream(), (name, column) -> {
                    Types.NestedField field = placeOf(name, column).orElseThrow();
                    Column as =
                            switch (field.type().typeId()) {
                                case LONG -> Column.of(0, "", ColumnType.BIGINT);
                                case DOUBLE -> Column.of(0, "", ColumnType.DOUBLE);
                                default -> column;
                            };
                    return new Move(as, field.name(), requireNonNull(positions.get(field.name())));
                })
                .toList();
    }
}
