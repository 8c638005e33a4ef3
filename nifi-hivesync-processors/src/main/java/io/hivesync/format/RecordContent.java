package io.hivesync.format;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.schema.access.SchemaNotFoundException;
import org.apache.nifi.serialization.MalformedRecordException;
import org.apache.nifi.serialization.RecordReader;
import org.apache.nifi.serialization.RecordReaderFactory;
import org.apache.nifi.serialization.RecordSetWriter;
import org.apache.nifi.serialization.RecordSetWriterFactory;
import org.apache.nifi.serialization.SimpleRecordSchema;
import org.apache.nifi.serialization.WriteResult;
import org.apache.nifi.serialization.record.DataType;
import org.apache.nifi.serialization.record.MapRecord;
import org.apache.nifi.serialization.record.Record;
import org.apache.nifi.serialization.record.RecordField;
import org.apache.nifi.serialization.record.RecordFieldType;
import org.apache.nifi.serialization.record.RecordSchema;
import org.jspecify.annotations.Nullable;

/** Writes and reads a batch's content through one of NiFi's Record Writers and Record Readers. */
public final class RecordContent {
    private RecordContent() {}

    public static Map<String, String> write(
            RecordSetWriterFactory writers, ComponentLog log, Batch batch, OutputStream out) throws IOException {
        Map<String, String> attributes = BatchHeader.attributesOf(batch);
        Schema avro = AvroContent.schemaOf(batch.table(), batch.definition());
        attributes.put("avro.schema", avro.toString());
        RecordSchema schema = new SimpleRecordSchema(
                avro.getFields().stream().map(RecordContent::fieldOf).toList());
        List<String> names = schema.getFieldNames();
        try (RecordSetWriter writer =
                writers.createWriter(log, writers.getSchema(attributes, schema), out, attributes)) {
            writer.beginRecordSet();
            for (Change change : batch.changes()) {
                Map<String, @Nullable Object> values = new LinkedHashMap<>();
                change.row().values().forEach(value -> values.put(names.get(values.size()), boxed(value)));
                ChangeFields.ownValues(change).forEach(value -> values.put(names.get(values.size()), value));
                writer.write(new MapRecord(schema, values));
            }
            WriteResult result = writer.finishRecordSet();
            attributes.putAll(result.getAttributes());
            attributes.put("mime.type", writer.getMimeType());
        } catch (SchemaNotFoundException e) {
            throw new IOException("The Record Writer has no schema. Have it inherit the record schema.", e);
        } catch (IOException | RuntimeException e) {
            // The writer's own message may quote a value, and NiFi would log a cause.
            throw new IOException(
                    "The Record Writer failed with " + Redaction.describe(e) + ". Have it inherit the record schema.");
        }
        return attributes;
    }

    // NiFi's records hold bytes as an array of objects.
    private static @Nullable Object boxed(@Nullable Object value) {
        return value instanceof byte[] bytes
                ? IntStream.range(0, bytes.length).mapToObj(i -> bytes[i]).toArray(Byte[]::new)
                : value;
    }

    // NiFi has the same names as Avro for the types that occur, except for bytes.
    private static RecordField fieldOf(Schema.Field field) {
        boolean nullable = field.schema().isUnion();
        Schema type = nullable ? field.schema().getTypes().get(1) : field.schema();
        DataType dataType = type.getType() == Schema.Type.BYTES
                ? RecordFieldType.ARRAY.getArrayDataType(RecordFieldType.BYTE.getDataType())
                : RecordFieldType.of(type.getName()).getDataType();
        return new RecordField(field.name(), dataType, nullable);
    }

    public static Batch read(
            RecordReaderFactory readers, ComponentLog log, Map<String, String> attributes, InputStream in, long size)
            throws BadBatch {
        BatchHeader header = BatchHeader.parse(attributes);
        List<Change> changes = new ArrayList<>();
        // Some writers give an empty batch no header, and some readers refuse that.
        if (header.rows() == 0) {
            return header.toBatch(changes);
        }
        ChangeFields fields = new ChangeFields(header.table(), header.definition());
        try (RecordReader reader = readers.createRecordReader(attributes, in, size, log)) {
            fields.requireAll(Set.copyOf(reader.getSchema().getFieldNames())::contains);
            for (Record record = reader.nextRecord();
                    record != null && changes.size() <= header.rows();
                    record = reader.nextRecord()) {
                changes.add(fields.toChange(record::getValue));
            }
        } catch (IOException | MalformedRecordException | SchemaNotFoundException | RuntimeException e) {
            // The reader's own message may quote a row.
            throw new BadBatch("The Record Reader failed with " + e.getClass().getSimpleName() + ". It must match"
                    + " capture's Record Writer, and can take its schema from the schema text ${avro.schema}.");
        }
        return header.toBatch(changes);
    }
}
