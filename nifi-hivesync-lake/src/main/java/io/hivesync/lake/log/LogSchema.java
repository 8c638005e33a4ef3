package io.hivesync.lake.log;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import com.google.common.collect.Streams;
import io.hivesync.columns.ShardColumns;
import io.hivesync.lake.layout.LakeColumns;
import io.hivesync.lake.layout.LakeValues;
import io.hivesync.lake.table.TableShape;
import io.hivesync.lake.table.TableState;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Names;
import io.hivesync.model.Placement;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.store.LogRow;
import io.hivesync.store.MergePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns of a change log. As in Hive, one is never renamed or dropped, and a type that it cannot hold gets another. */
public final class LogSchema {
    static final String TIME = Names.OWN_PREFIX + "time";
    public static final String SOURCE = Names.OWN_PREFIX + "source";

    static final List<String> IDENTITY = List.of(SOURCE, Names.SEQUENCE, Names.KEY);
    private static final String OP = Names.OWN_PREFIX + "op";
    public static final String OLD = Names.OWN_PREFIX + "old";
    public static final String OLD_KEY = Names.OWN_PREFIX + "old_key";
    public static final String LIFE = Names.OWN_PREFIX + "life";
    private static final String VERSION = Names.OWN_PREFIX + "version";
    private static final long MICROS_PER_MILLI = 1_000;

    /** A source's column, and the one that takes its values. */
    private record Move(Column as, String name, int position) {}

    private final Schema schema;
    private final LakeColumns columns;
    private final Map<String, Integer> positions = new HashMap<>();
    private final IdentityHashMap<TableDefinition, List<Move>> moves = new IdentityHashMap<>();

    public LogSchema(TableState log) {
        this(log.schema(), LakeColumns.of(log.properties()));
    }

    private LogSchema(Schema schema, LakeColumns columns) {
        this.schema = schema;
        this.columns = columns;
        schema.columns().forEach(field -> positions.put(field.name(), positions.size()));
    }

    static LogSchema of(TableDefinition shape, LakeColumns columns) {
        Type text = Types.StringType.get();
        List<Types.NestedField> fields = new ArrayList<>(
                columns.schemaOf(shape).columns().subList(0, shape.columns().size()));
        BiConsumer<String, Type> add =
                (name, type) -> fields.add(Types.NestedField.optional(fields.size() + 1, name, type));
        Stream.of(OP, Names.SEQUENCE).forEach(name -> add.accept(name, text));
        add.accept(TIME, Types.TimestampType.withZone());
        Stream.of(OLD, SOURCE, Names.KEY, OLD_KEY, LIFE).forEach(name -> add.accept(name, text));
        add.accept(VERSION, Types.IntegerType.get());
        add.accept(Names.RESCUED, Types.MapType.ofOptional(fields.size() + 2, fields.size() + 3, text, text));
        return new LogSchema(new Schema(fields), columns);
    }

    TableShape shape() {
        return new TableShape(
                schema,
                List.of(new TableShape.Partition(TIME + "_hour", TIME, Placement.Unit.HOUR, null)),
                0,
                IDENTITY);
    }

    List<String> namesOf(TableDefinition shape) {
        return columns.namesOf(shape);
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
        List<Types.NestedField> taken = Streams.zip(namesOf(spared).stream(), spared.columns().stream(), this::placeOf)
                .flatMap(Optional::stream)
                .toList();
        Set<String> spelled = names.stream().map(columns::nameOf).collect(Collectors.toSet());
        return schema.columns().stream()
                .filter(field -> spelled.stream()
                        .anyMatch(name ->
                                field.name().equals(name) || field.name().equals(nameWithType(name, field.type()))))
                .filter(field -> !taken.contains(field))
                .toList();
    }

    boolean takes(TableDefinition shape) {
        List<String> names = namesOf(shape);
        return shape.allColumns().stream()
                .allMatch(place ->
                        placeOf(names.get(place), shape.columns().get(place)).isPresent());
    }

    /**
     * Returns the log with the columns added or widened that rows of this shape need.
     *
     * @param lastId the highest field id that the log has ever had
     */
    LogSchema extendedFor(TableDefinition shape, int lastId) {
        List<Types.NestedField> fields = new ArrayList<>(schema.columns());
        Streams.forEachPair(namesOf(shape).stream(), shape.columns().stream(), (name, column) -> {
            Type.PrimitiveType type = LakeValues.typeOf(column).asPrimitiveType();
            Types.NestedField namesake = schema.asStruct().field(name);
            if (placeOf(name, column).isPresent()) {
                return;
            }
            if (namesake != null && TypeUtil.isPromotionAllowed(namesake.type(), type)) {
                fields.set(
                        fields.indexOf(namesake),
                        Types.NestedField.from(namesake).ofType(type).build());
            } else {
                fields.add(Types.NestedField.optional(
                        lastId + 1 + fields.size() - schema.columns().size(),
                        namesake == null ? name : nameWithType(name, type),
                        type,
                        Strings.emptyToNull(column.comment())));
            }
        });
        return new LogSchema(new Schema(fields), columns);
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

    /**
     * @param shapes those that the generation has had
     * @param wanted indexes into the definition's columns
     */
    Decoder decoder(List<TableDefinition> shapes, TableDefinition definition, List<Integer> wanted) {
        return new Decoder(shapes, definition, wanted);
    }

    /** Turns stored rows into changes in one definition. The columns that it does not read are NULL, and the entries have no time. */
    final class Decoder {
        private static final List<String> OWN =
                List.of(SOURCE, LIFE, OP, Names.SEQUENCE, Names.KEY, OLD_KEY, VERSION, Names.RESCUED);

        private final TableDefinition definition;
        private final List<Integer> wanted;
        private final List<String> read = new ArrayList<>(OWN);

        /** By the version of a shape, this has where each column is, by its id. */
        private final Map<Integer, Map<Integer, Move>> places = new HashMap<>();

        private Decoder(List<TableDefinition> shapes, TableDefinition definition, List<Integer> wanted) {
            this.definition = definition;
            this.wanted = wanted;
            Set<Integer> ids = wanted.stream()
                    .map(place -> definition.columns().get(place).id())
                    .collect(Collectors.toSet());
            for (TableDefinition shape : shapes) {
                Map<Integer, Move> byId = places.computeIfAbsent(shape.version(), any -> new HashMap<>());
                Streams.forEachPair(shape.columns().stream(), movesOf(shape).stream(), (column, move) -> {
                    if (ids.contains(column.id())) {
                        if (!read.contains(move.name())) {
                            read.add(move.name());
                        }
                        byId.put(column.id(), new Move(move.as(), move.name(), read.indexOf(move.name())));
                    }
                });
            }
        }

        Schema projection() {
            return new Schema(read.stream().map(schema.asStruct()::field).toList());
        }

        /** Returns nothing for a row of another generation. */
        Optional<MergePlan.Shaped> decode(StructLike row, TableId generation) {
            if (!text(row, SOURCE).equals(generation.origin())
                    || !text(row, LIFE).equals(generation.created().toString())) {
                return Optional.empty();
            }
            Map<Integer, Move> byId = places.getOrDefault(row.get(OWN.indexOf(VERSION), Integer.class), Map.of());
            Map<?, ?> rescued = row.get(OWN.indexOf(Names.RESCUED), Map.class);
            @Nullable Object[] values = new Object[definition.columns().size()];
            for (int place : wanted) {
                Column column = definition.columns().get(place);
                Move move = byId.get(column.id());
                Object stored = move == null ? null : row.get(move.position(), Object.class);
                if (move == null) {
                    values[place] = column.initialValue();
                } else if (stored != null) {
                    values[place] = ShardColumns.convertBack(LakeValues.toSource(move.as(), stored), move.as(), column);
                } else if (rescued != null) {
                    values[place] = rescued.get(move.name());
                }
            }
            LogEntry entry = new LogEntry(LogEntry.Kind.ofLabel(text(row, OP)), 0, "", text(row, OLD_KEY));
            return Optional.of(new MergePlan.Shaped(
                    text(row, Names.KEY),
                    definition,
                    Change.logged(Sequence.parse(text(row, Names.SEQUENCE)), Row.of(values), entry)));
        }

        private static String text(StructLike row, String column) {
            return Objects.toString(row.get(OWN.indexOf(column), Object.class), "");
        }
    }

    private List<Move> movesOf(TableDefinition shape) {
        return Streams.zip(namesOf(shape).stream(), shape.columns().stream(), (name, column) -> {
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
