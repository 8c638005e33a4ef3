package io.hivesync.format;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Batch;
import io.hivesync.model.Cascade;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Copied;
import io.hivesync.model.Coverage;
import io.hivesync.model.Cut;
import io.hivesync.model.LogEntry;
import io.hivesync.model.Operation;
import io.hivesync.model.Part;
import io.hivesync.model.Phase;
import io.hivesync.model.Row;
import io.hivesync.model.RowCounts;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.testing.StoredJson;
import io.hivesync.util.Compressed;
import io.hivesync.util.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;

/** Pins a batch as it waits in a queue. {@link StoredJson} says what a failure means. */
class StoredBatchTest {
    private static final String LOG = StoredJson.target("ORC_LOG", false, false);
    private static final Sequence SEQUENCE = StoredJson.tableId().created();
    private static final Row ROW = new Row(List.of("9.50"), "5c");

    private static Batch batchOf(String target, Change change) {
        TableId id = StoredJson.read(StoredJson.tableId(target), TableId.class);
        return new Batch(
                id,
                id.first(),
                StoredJson.definition(),
                new Coverage(6, 7, SEQUENCE, Sequence.NONE, Phase.COPYING, 8, new Copied(9, 10)),
                List.of(change),
                new Part(Operation.UPDATE, Set.of(Operation.UPDATE, Operation.DELETE)),
                Map.of(Operation.INSERT, 3L, Operation.UPDATE, 4L, Operation.DELETE, 5L),
                new RowCounts(1, 2, 3, 4, 5, 6),
                null,
                List.of());
    }

    private static GenericRecord recordOf(Batch batch) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        new AvroContent().write(batch, content);
        try (DataFileStream<GenericRecord> file =
                new DataFileStream<>(new ByteArrayInputStream(content.toByteArray()), new GenericDatumReader<>())) {
            return file.next();
        }
    }

    @Test
    void itsAttributes() throws Exception {
        Change change = new Change(Operation.UPDATE, SEQUENCE, ROW);
        Batch batch = batchOf(StoredJson.TARGET, change);
        Map<String, String> attributes = Map.ofEntries(
                entry("hivesync.format", "1"),
                entry("hivesync.source", "db1:3306"),
                entry("hivesync.source.time", "8"),
                entry("hivesync.database", "shop"),
                entry("hivesync.table", "orders"),
                entry("hivesync.target", "lake.sales"),
                entry("hivesync.table.target", StoredJson.TARGET),
                entry("hivesync.table.definition", StoredJson.DEFINITION),
                entry("hivesync.table.created", StoredJson.SEQUENCE_TEXT),
                entry("hivesync.table.named", StoredJson.SEQUENCE_TEXT),
                entry("hivesync.table.first.database", "shop"),
                entry("hivesync.table.first.name", "orders"),
                entry("hivesync.table.first.named", StoredJson.SEQUENCE_TEXT),
                entry("hivesync.table.first.target", StoredJson.TARGET),
                entry("hivesync.table.phase", "copying"),
                entry("hivesync.table.floor", "000000000000-000000000000-0000000000000000"),
                entry("hivesync.copy.rows", "9"),
                entry("hivesync.copy.estimate", "10"),
                entry("hivesync.batch.number", "7"),
                entry("hivesync.batch.previous", "6"),
                entry("hivesync.batch.previous.insert", "3"),
                entry("hivesync.batch.previous.update", "4"),
                entry("hivesync.batch.previous.delete", "5"),
                entry("hivesync.batch.settled", StoredJson.SEQUENCE_TEXT),
                entry("hivesync.batch.rows", "1"),
                entry("hivesync.batch.operations", "update,delete"),
                entry("hivesync.batch.part", "update"),
                entry("hivesync.batch.bytes", Long.toString(change.heapBytes())),
                entry("hivesync.rows.inserted", "1"),
                entry("hivesync.rows.updated", "2"),
                entry("hivesync.rows.deleted", "3"),
                entry("hivesync.rows.copied", "4"),
                entry("hivesync.rows.repaired", "5"),
                entry("hivesync.values.rescued", "6"),
                entry("record.count", "1"));

        assertThat(BatchHeader.attributesOf(batch)).isEqualTo(attributes);
        assertThat(BatchHeader.parse(attributes).toBatch(batch.changes())).isEqualTo(batch);
    }

    @Test
    void theAttributesOfItsCut() throws Exception {
        Batch batch = batchOf(StoredJson.TARGET, new Change(Operation.UPDATE, SEQUENCE, ROW))
                .at(new Cut(5, 2, true, SEQUENCE));

        Map<String, String> attributes = BatchHeader.attributesOf(batch);

        assertThat(attributes)
                .contains(
                        entry("hivesync.cut.previous", "5"),
                        entry("hivesync.cut.size", "2"),
                        entry("hivesync.cut.open", "true"),
                        entry("hivesync.cut.next", StoredJson.SEQUENCE_TEXT));
        assertThat(BatchHeader.parse(attributes).toBatch(batch.changes())).isEqualTo(batch);
    }

    @Test
    void itsCascades() throws Exception {
        Cascade below = new Cascade(
                Cascade.Action.SET_NULL,
                List.of(4),
                SEQUENCE,
                3,
                null,
                StoredJson.tableId(),
                List.of(),
                List.of(),
                List.of());
        Cascade cascade = new Cascade(
                Cascade.Action.UPDATE,
                List.of(1),
                SEQUENCE,
                3,
                SEQUENCE,
                null,
                List.of(new Cascade.SelfKey(List.of(5), List.of(6), Cascade.Action.DELETE)),
                List.of(new Cascade.Link(List.of(2), StoredJson.tableId(), below)),
                List.of(new Cascade.Value(List.of("7"), List.of("8"))));
        Batch batch = batchOf(StoredJson.TARGET, new Change(Operation.UPDATE, SEQUENCE, ROW))
                .with(List.of(cascade));
        Map<String, String> attributes = BatchHeader.attributesOf(batch);

        assertThat(attributes).containsEntry("hivesync.format", "2");
        assertThat(Compressed.open(attributes.get("hivesync.batch.cascades")))
                .hasContent(StoredJson.compact("""
                [{"action":"UPDATE","columns":[1],"before":%1$s,"order":3,"repair":%1$s,"above":null,
                  "within":[{"referenced":[5],"columns":[6],"onDelete":"DELETE"}],
                  "below":[{"referenced":[2],"child":%2$s,"cascade":
                    {"action":"SET_NULL","columns":[4],"before":%1$s,"order":3,"repair":null,"above":%2$s,"within":[],"below":[],"values":[]}}],
                  "values":[{"old":["7"],"now":["8"]}]}]""", Json.print(SEQUENCE), StoredJson.TABLE_ID));
        assertThat(Cascade.Action.values()).extracting(Enum::name).containsExactly("DELETE", "SET_NULL", "UPDATE");
        assertThat(BatchHeader.parse(attributes).toBatch(batch.changes())).isEqualTo(batch);
    }

    @Test
    void aRecordForAMirror() throws IOException {
        GenericRecord record = recordOf(batchOf(StoredJson.TARGET, new Change(Operation.UPDATE, SEQUENCE, ROW)));

        assertThat(record.getSchema().toString()).isEqualTo(StoredJson.compact("""
                {"type":"record","name":"Change","namespace":"io.hivesync","fields":[
                 {"name":"price","type":["null","string"],"default":null},
                 {"name":"_hs_op","type":"string"},{"name":"_hs_seq","type":"string"},{"name":"_hs_key","type":"string"}]}"""));
        assertThat(StoredJson.compact("%s", record)).isEqualTo(StoredJson.compact("""
                {"price":"9.50","_hs_op":"update","_hs_seq":"%s","_hs_key":"5c"}""", StoredJson.SEQUENCE_TEXT));
    }

    @Test
    void aRecordForAChangeLog() throws IOException {
        GenericRecord record =
                recordOf(batchOf(LOG, Change.logged(SEQUENCE, ROW, new LogEntry(LogEntry.Kind.UPDATE, 8, "{}", "9:"))));

        assertThat(StoredJson.compact("%s", record)).isEqualTo(StoredJson.compact("""
                {"price":"9.50","_hs_op":"update","_hs_seq":"%s","_hs_key":"5c","_hs_time":"8","_hs_old":"{}","_hs_old_key":"9:"}""", StoredJson.SEQUENCE_TEXT));
    }

    @Test
    void theAvroTypeOfEachColumnType() {
        List<Column> columns = Stream.of(ColumnType.values())
                .map(type -> Column.of(type.ordinal() + 1, type.name(), type))
                .toList();

        assertThat(AvroContent.schemaOf(StoredJson.tableId(), TableDefinition.of(columns, List.of()))
                        .getFields()
                        .subList(0, columns.size()))
                .extracting(field -> field.schema().getTypes().get(1).getName())
                .containsExactly(
                        "boolean", "int", "int", "int", "long", "float", "double", "string", "string", "bytes",
                        "string", "string", "string");
    }
}
