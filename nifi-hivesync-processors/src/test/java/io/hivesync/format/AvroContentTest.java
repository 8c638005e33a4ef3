package io.hivesync.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.model.Batch;
import io.hivesync.model.Change;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Coverage;
import io.hivesync.model.Naming;
import io.hivesync.model.Operation;
import io.hivesync.model.Phase;
import io.hivesync.model.Row;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import io.hivesync.model.TableName;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AvroContentTest {
    private static final Sequence CREATED = new Sequence(1, 1, 0);
    private static final TableDefinition TABLE = new TableDefinition(
            3,
            List.of(
                    Column.of(1, "id", ColumnType.BIGINT),
                    Column.of(2, "a b", ColumnType.TEXT),
                    Column.of(3, "a-b", ColumnType.BINARY),
                    Column.of(4, "1st", ColumnType.BOOLEAN),
                    Column.of(5, "名", ColumnType.FLOAT),
                    Column.of(6, "_hs_op", ColumnType.DOUBLE),
                    new Column(7, "price", ColumnType.DECIMAL, 5, 2, "in €", "1.50"),
                    Column.of(8, "at", ColumnType.DATETIME),
                    Column.of(9, "tiny", ColumnType.TINYINT)),
            List.of(0),
            true,
            "");

    private final ByteArrayOutputStream content = new ByteArrayOutputStream();

    private static Batch batch(Object... values) {
        Change change = new Change(Operation.UPDATE, CREATED.plus(1), new Row(Arrays.asList(values), "0a:"));
        return new Batch(
                new TableId("db1:3306", new TableName("shop", "订单"), CREATED),
                new Naming(new TableName("shop", "orders"), CREATED.plus(1)),
                TABLE,
                new Coverage(3, 4, CREATED.plus(1), CREATED, Phase.STREAMING, 99),
                List.of(change));
    }

    private static Batch ordinary() {
        return batch(
                Long.MIN_VALUE,
                "",
                new byte[] {0, -1},
                true,
                1.2345678f,
                5e-324,
                "-999.99",
                "0000-00-00 00:00:00.5",
                null);
    }

    private Batch read(Map<String, String> attributes) throws BadBatch {
        return new AvroContent().read(attributes, new ByteArrayInputStream(content.toByteArray()), content.size());
    }

    @Test
    void readsBackEveryKindOfValue() throws Exception {
        assertThat(read(new AvroContent().write(ordinary(), content)))
                .usingRecursiveComparison()
                .isEqualTo(ordinary());
    }

    @Test
    void readsRecordsThatAnotherProcessorHasWrittenAgain() throws Exception {
        Map<String, String> attributes = new AvroContent().write(ordinary(), content);
        try (var file = new DataFileStream<GenericRecord>(
                        new ByteArrayInputStream(content.toByteArray()), new GenericDatumReader<>());
                var again = new DataFileWriter<GenericRecord>(new GenericDatumWriter<>())) {
            content.reset();
            Schema renamed =
                    new Schema.Parser().parse(file.getSchema().toString().replace("\"Change\"", "\"nifiRecord\""));
            again.create(renamed, content).append(file.next());
        }
        assertThat(read(attributes)).usingRecursiveComparison().isEqualTo(ordinary());
    }

    @Test
    void anyAvroReaderSeesFlatRecords() throws IOException {
        new AvroContent().write(ordinary(), content);

        try (var file = new DataFileStream<GenericRecord>(
                new ByteArrayInputStream(content.toByteArray()), new GenericDatumReader<>())) {
            assertThat(file.getSchema().getFields())
                    .extracting(field -> field.name())
                    .containsExactly(
                            "id",
                            "a_b",
                            "a_b_d443",
                            "_1st",
                            "u540d",
                            "source_hs_op",
                            "price",
                            "at",
                            "tiny",
                            "_hs_op",
                            "_hs_seq",
                            "_hs_key");
            assertThat(file.next().get("_hs_op")).hasToString("update");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hivesync.batch.rows,2,must not split",
        "hivesync.batch.rows,0,arrived with more",
        "hivesync.batch.number,,no attribute hivesync.batch.number",
        "hivesync.batch.number,1,hivesync.batch.number cannot be read",
        "hivesync.table.definition,null,hivesync.table.definition cannot be read",
        "hivesync.table.definition,{},hivesync.table.definition cannot be read",
        "hivesync.table.floor,7,hivesync.table.floor cannot be read",
        "hivesync.format,2,no attribute hivesync.batch.cascades",
        "hivesync.format,3,newer HiveSync"
    })
    void refusesChangedAttributes(String attribute, String value, String message) throws IOException {
        Map<String, String> attributes = new AvroContent().write(ordinary(), content);
        attributes.put(attribute, value);

        assertThatThrownBy(() -> read(attributes)).isInstanceOf(BadBatch.class).hasMessageContaining(message);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "1000.00|2024-01-01 00:00:00|1|price",
                "1.234|2024-01-01 00:00:00|1|price",
                "1|');--|1|at",
                "1|2024-01-01 00:00:00|128|tiny"
            })
    void refusesValuesThatHiveWouldChangeAndDoesNotQuoteThem(String price, String at, int tiny, String column)
            throws IOException {
        Map<String, String> attributes =
                new AvroContent().write(batch(1L, null, null, null, null, null, price, at, tiny), content);

        assertThatThrownBy(() -> read(attributes))
                .hasMessageContaining("Column " + column)
                .hasMessageNotContaining(at);
    }

    @Test
    void refusesAnAttributeBeyondTheLimit() throws IOException {
        Map<String, String> attributes = new AvroContent().write(ordinary(), content);
        attributes.merge(BatchHeader.DEFINITION, " ".repeat(16_000_000), String::concat);

        assertThatThrownBy(() -> read(attributes))
                .isInstanceOf(BadBatch.class)
                .hasMessageContaining("hivesync.table.definition has more than 16000000 characters");
    }

    @Test
    void refusesContentThatIsCutShort() throws IOException {
        Map<String, String> attributes = new AvroContent().write(ordinary(), content);
        byte[] whole = content.toByteArray();
        for (int length = 0; length < whole.length; length++) {
            content.reset();
            content.write(whole, 0, length);
            assertThatThrownBy(() -> read(attributes)).as("%d bytes", length).isInstanceOf(BadBatch.class);
        }
    }
}
