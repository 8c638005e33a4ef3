package io.hivesync.format.records;

import io.hivesync.format.AvroContent;
import io.hivesync.hive.records.BadRecords;
import io.hivesync.hive.records.Records;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.sql.Date;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.apache.nifi.serialization.record.type.ArrayDataType;
import org.apache.nifi.serialization.record.type.MapDataType;
import org.jspecify.annotations.Nullable;

/** The records of a NiFi Record Reader, which is asked to convert and to drop as little as it can. */
final class ReaderRecords implements Records {
    private final RecordReader reader;
    private final InputStream in;
    // It is null for a binary format, whose values are not parsed from text.
    private final @Nullable ParsedValueCheck textCheck;
    private long number;

    ReaderRecords(RecordReader reader, InputStream in, @Nullable ParsedValueCheck textCheck) {
        this.reader = reader;
        this.in = in;
        this.textCheck = textCheck;
    }

    @Override
    public @Nullable Map<?, ?> next() throws BadRecords {
        try {
            Record record;
            do {
                number++;
                record = reader.nextRecord(false, false);
            } while (record != null && isEmptyRow(record));
            if (record == null) {
                close();
            }
            if (textCheck != null && (record == null || textCheck.isFull())) {
                textCheck.check();
            }
            return record == null ? null : fields(record);
        } catch (IOException | MalformedRecordException | RuntimeException e) {
            throw RecordSources.unreadable("Record " + number, e);
        }
    }

    // A spreadsheet saves an empty row as a line of separators. A JSON record of nulls is meant, and is known by its
    // serialized form.
    private boolean isEmptyRow(Record record) {
        Collection<Object> values = record.toMap().values();
        return textCheck != null
                && values.size() > 1
                && values.stream().allMatch(value -> value == null || value.equals(""))
                && record.getSerializedForm().isEmpty();
    }

    private Map<String, @Nullable Object> fields(Record record) {
        RecordSchema schema = record.getSchema();
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        record.toMap().forEach((name, value) -> {
            Optional<RecordField> field = schema.getField(name);
            fields.put(
                    field.map(RecordField::getFieldName).orElse(name),
                    plain(value, field.map(RecordField::getDataType).orElse(null)));
        });
        for (RecordField field : schema.getFields()) {
            if (field.getDefaultValue() != null && !fields.containsKey(field.getFieldName())) {
                fields.put(field.getFieldName(), plain(field.getDefaultValue(), field.getDataType()));
            }
        }
        return fields;
    }

    private @Nullable Object plain(@Nullable Object value, @Nullable DataType type) {
        if (value == null || value instanceof String || value instanceof Boolean || value instanceof byte[]) {
            return value;
        }
        if (value instanceof Number count) {
            // Only a schema can say that a number counts milliseconds.
            boolean isTime = type != null
                    && type.getFieldType() == RecordFieldType.TIMESTAMP
                    && (value instanceof Long || value instanceof Integer);
            return isTime ? Instant.ofEpochMilli(count.longValue()) : value;
        }
        if (value instanceof Record record) {
            return fields(record);
        }
        if (value instanceof Object[] array) {
            return plain(Arrays.asList(array), type);
        }
        if (value instanceof List<?> elements) {
            DataType element = type instanceof ArrayDataType array ? array.getElementType() : null;
            List<@Nullable Object> plain = new ArrayList<>(elements.size());
            elements.forEach(one -> plain.add(plain(one, element)));
            return plain;
        }
        if (value instanceof Map<?, ?> entries) {
            DataType element = type instanceof MapDataType map ? map.getValueType() : null;
            Map<String, @Nullable Object> plain = new LinkedHashMap<>();
            entries.forEach((key, one) -> plain.put(String.valueOf(key), plain(one, element)));
            return plain;
        }
        return value instanceof ByteBuffer bytes ? AvroContent.bytesOf(bytes) : timeOrText(value);
    }

    // Readers build a date, and a time that they parse from text, in the JVM's zone. A time from a binary format counts
    // in UTC.
    private Object timeOrText(Object value) {
        if (value instanceof Date day) {
            return day.toLocalDate();
        }
        if (value instanceof Timestamp time) {
            return textCheck == null ? time.toInstant() : time.toLocalDateTime();
        }
        if (value instanceof Time time) {
            Instant instant = Instant.ofEpochMilli(time.getTime());
            return DateTimeFormatter.ISO_LOCAL_TIME.format(
                    instant.atZone(textCheck == null ? ZoneOffset.UTC : ZoneId.systemDefault()));
        }
        return value.toString();
    }

    @Override
    public long number() {
        return number;
    }

    @Override
    public void confirm(Object value, Aspect aspect, String column) {
        if (textCheck != null) {
            textCheck.add(value, aspect, number, column);
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(reader, in);
    }
}
