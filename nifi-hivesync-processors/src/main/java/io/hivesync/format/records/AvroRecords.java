package io.hivesync.format.records;

import static java.util.Objects.requireNonNull;

import io.hivesync.format.AvroContent;
import io.hivesync.hive.records.BadRecords;
import io.hivesync.hive.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The records of an Avro file with its schema inside. */
final class AvroRecords implements Records {
    private final DataFileStream<Object> file;
    private long number;

    AvroRecords(InputStream in) throws IOException {
        file = new DataFileStream<>(in, new GenericDatumReader<>());
    }

    @Override
    public @Nullable Map<?, ?> next() throws BadRecords {
        number++;
        try {
            return file.hasNext() ? (Map<?, ?>) requireNonNull(plain(file.next(), file.getSchema())) : null;
        } catch (RuntimeException e) {
            throw RecordSources.unreadable("Record " + number, e);
        }
    }

    private static @Nullable Object plain(@Nullable Object value, Schema schema) {
        if (value == null) {
            return null;
        }
        return switch (schema.getType()) {
            case UNION -> plain(value, schema.getTypes().get(GenericData.get().resolveUnion(schema, value)));
            case RECORD -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                schema.getFields()
                        .forEach(field -> fields.put(
                                field.name(), plain(((GenericRecord) value).get(field.pos()), field.schema())));
                yield fields;
            }
            case MAP -> {
                Map<String, @Nullable Object> entries = new LinkedHashMap<>();
                ((Map<?, ?>) value)
                        .forEach((key, one) -> entries.put(key.toString(), plain(one, schema.getValueType())));
                yield entries;
            }
            case ARRAY -> {
                List<@Nullable Object> elements = new ArrayList<>();
                ((List<?>) value).forEach(one -> elements.add(plain(one, schema.getElementType())));
                yield elements;
            }
            case BYTES, FIXED -> {
                byte[] bytes =
                        value instanceof GenericFixed fixed ? fixed.bytes() : AvroContent.bytesOf((ByteBuffer) value);
                yield schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                        ? new BigDecimal(new BigInteger(bytes), decimal.getScale())
                        : bytes;
            }
            case INT, LONG -> timeOrNumber(((Number) value).longValue(), schema.getLogicalType());
            case STRING, ENUM -> value.toString();
            case FLOAT, DOUBLE, BOOLEAN, NULL -> value;
        };
    }

    private static Object timeOrNumber(long count, @Nullable LogicalType type) {
        String name = type == null ? "" : type.getName();
        ChronoUnit unit = name.endsWith("millis")
                ? ChronoUnit.MILLIS
                : name.endsWith("micros") ? ChronoUnit.MICROS : ChronoUnit.NANOS;
        if (name.startsWith("timestamp")) {
            return Instant.EPOCH.plus(count, unit);
        }
        if (name.startsWith("local-timestamp")) {
            return LocalDate.EPOCH.atStartOfDay().plus(count, unit);
        }
        if (name.startsWith("time")) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.MIDNIGHT.plus(count, unit));
        }
        return name.equals("date") ? LocalDate.ofEpochDay(count) : (Object) count;
    }

    @Override
    public long number() {
        return number;
    }

    @Override
    public void confirm(Object value, Aspect aspect, String column) {
        // Avro holds typed values, so no parser can have changed them.
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }
}
