package io.hivesync.hudi.files;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.SchemaNormalization;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.hudi.common.model.HoodieRecord;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A table's columns as Hudi's Avro schema has them: after its five own, and before those of the partitions. */
public final class AvroColumns {
    private static final String NAME = "row";
    private static final String NAMESPACE = "hivesync";
    private static final Conversions.DecimalConversion DECIMALS = new Conversions.DecimalConversion();

    private final HudiShape shape;
    private final Schema written;

    public AvroColumns(HudiShape shape) {
        this.shape = shape;
        this.written = recordOf(
                Stream.concat(HoodieRecord.HOODIE_META_COLUMNS.stream().map(AvroColumns::textField), ownFields()));
    }

    public HudiShape shape() {
        return shape;
    }

    /** Returns the schema of the files. */
    Schema written() {
        return written;
    }

    long fingerprint() {
        return SchemaNormalization.parsingFingerprint64(written);
    }

    /** Returns the schema that a commit declares, which has none of Hudi's own columns. */
    public Schema declared() {
        return recordOf(ownFields());
    }

    private Stream<Schema.Field> ownFields() {
        return Stream.concat(
                shape.schema().columns().stream()
                        .map(field -> optional(field.name(), typeOf(field.type(), field.fieldId()), field.doc())),
                shape.partitionNames().stream().map(AvroColumns::textField));
    }

    private static Schema recordOf(Stream<Schema.Field> fields) {
        return Schema.createRecord(NAME, null, NAMESPACE, false, fields.toList());
    }

    private static Schema.Field textField(String name) {
        return optional(name, Schema.create(Schema.Type.STRING), null);
    }

    private static Schema.Field optional(String name, Schema type, @Nullable String comment) {
        return new Schema.Field(name, orNull(type), comment, Schema.Field.NULL_DEFAULT_VALUE);
    }

    private static Schema orNull(Schema type) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), type);
    }

    private static Schema typeOf(Type type, int id) {
        return switch (type.typeId()) {
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case INTEGER -> Schema.create(Schema.Type.INT);
            case LONG -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIMESTAMP ->
                (((Types.TimestampType) type).shouldAdjustToUTC()
                                ? LogicalTypes.timestampMicros()
                                : LogicalTypes.localTimestampMicros())
                        .addToSchema(Schema.create(Schema.Type.LONG));
            case DECIMAL -> {
                Types.DecimalType decimal = (Types.DecimalType) type;
                yield LogicalTypes.decimal(decimal.precision(), decimal.scale())
                        .addToSchema(Schema.createFixed(
                                "decimal" + id, null, NAMESPACE, TypeUtil.decimalRequiredBytes(decimal.precision())));
            }
            case MAP -> Schema.createMap(orNull(Schema.create(Schema.Type.STRING)));
            default -> Schema.create(Schema.Type.STRING);
        };
    }

    /** Returns a schema of these of the files' columns. */
    Schema narrowedTo(Stream<String> names) {
        return recordOf(names.map(written::getField).map(field -> new Schema.Field(field, field.schema())));
    }

    /** Fills the table's own columns of a new record. */
    GenericRecord toAvro(StructLike row) {
        GenericRecord record = new GenericData.Record(written);
        int first = HoodieRecord.HOODIE_META_COLUMNS.size();
        for (int place = 0; place < row.size(); place++) {
            Object value = row.get(place, Object.class);
            if (value instanceof BigDecimal number) {
                Schema type = written.getFields()
                        .get(first + place)
                        .schema()
                        .getTypes()
                        .get(1);
                value = DECIMALS.toFixed(number, type, type.getLogicalType());
            }
            record.put(first + place, value);
        }
        return record;
    }

    /** Returns the names that these fields have in the files. A field that the table lacks is left out. */
    Stream<String> namesOf(org.apache.iceberg.Schema wanted) {
        return wanted.columns().stream()
                .map(field -> shape.schema().findColumnName(field.fieldId()))
                .filter(Objects::nonNull);
    }

    /** Returns a reader of records in this schema. It gives rows with the wanted columns, which may be wider than the stored ones. */
    Function<IndexedRecord, StructLike> readerOf(Schema stored, org.apache.iceberg.Schema wanted) {
        List<Types.NestedField> fields = wanted.columns();
        int[] positions = fields.stream()
                .map(field -> shape.schema().findColumnName(field.fieldId()))
                .mapToInt(name -> name == null ? -1 : stored.getField(name).pos())
                .toArray();
        org.apache.iceberg.data.GenericRecord empty = org.apache.iceberg.data.GenericRecord.create(wanted);
        return record -> {
            StructLike row = empty.copy();
            for (int place = 0; place < positions.length; place++) {
                Object value = positions[place] < 0 ? null : record.get(positions[place]);
                if (value != null) {
                    row.set(place, fromAvro(value, fields.get(place).type()));
                }
            }
            return row;
        };
    }

    private static Object fromAvro(Object value, Type type) {
        return switch (type.typeId()) {
            case STRING -> value.toString();
            case LONG -> (Object) ((Number) value).longValue();
            case DOUBLE -> (Object) ((Number) value).doubleValue();
            case DECIMAL ->
                new BigDecimal(new BigInteger(((GenericFixed) value).bytes()), ((Types.DecimalType) type).scale());
            case MAP -> {
                Map<String, @Nullable String> texts = new LinkedHashMap<>();
                ((Map<?, ?>) value).forEach((key, text) -> texts.put(key.toString(), Objects.toString(text, null)));
                yield texts;
            }
            default -> value;
        };
    }
}
