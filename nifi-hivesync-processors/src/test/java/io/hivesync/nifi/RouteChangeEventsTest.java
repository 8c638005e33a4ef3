package io.hivesync.nifi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.format.AvroContent;
import io.hivesync.format.BadBatch;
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
import io.hivesync.nifi.route.Routes;
import io.hivesync.store.Progress;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RouteChangeEventsTest {
    private static final Sequence CREATED = new Sequence(1, 1, 0);
    private static final TableDefinition TABLE =
            TableDefinition.of(List.of(Column.of(1, "id", ColumnType.INT)), List.of(0));

    private final TestRunner runner = TestRunners.newTestRunner(RouteChangeEvents.class);

    private MockFlowFile enqueue(String table, Operation... operations) throws IOException {
        List<Change> changes = IntStream.range(0, operations.length)
                .mapToObj(i -> new Change(operations[i], CREATED.plus(i + 1), Row.of(i)))
                .toList();
        Batch batch = new Batch(
                new TableId("source", new TableName("shop", "first"), CREATED),
                new Naming(new TableName("shop", table), CREATED.plus(1)),
                TABLE,
                new Coverage(0, 1, CREATED.plus(operations.length), CREATED, Phase.STREAMING, 0),
                changes);
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        Map<String, String> attributes = new AvroContent().write(batch, content);
        return runner.enqueue(content.toByteArray(), attributes);
    }

    private MockFlowFile only(String route) {
        runner.assertTransferCount(route, 1);
        return runner.getFlowFilesForRelationship(route).get(0);
    }

    private Batch batchIn(String route) throws BadBatch {
        MockFlowFile flowFile = only(route);
        return new AvroContent().read(flowFile.getAttributes(), flowFile.getContentStream(), flowFile.getSize());
    }

    private static String event(String type, String table) {
        return "{\"type\":\"" + type + "\",\"database\":\"shop\",\"table_name\":\"" + table
                + "\",\"columns\":[{\"value\":12345678901234567890.10}]}";
    }

    @Test
    void aBatchOfOneTypeIsNotRewritten() throws IOException {
        MockFlowFile sent = enqueue("orders", Operation.DELETE, Operation.DELETE);
        enqueue("orders");

        runner.run(2);

        assertThat(only("delete").getAttributes()).isEqualTo(sent.getAttributes());
        assertThat(only("delete").toByteArray()).isEqualTo(sent.toByteArray());
        only("ddl").assertAttributeEquals("record.count", "0");
    }

    @Test
    void aMixedBatchSplitsIntoPartsThatOnlyTogetherMoveTheWatermark() throws Exception {
        enqueue("orders", Operation.INSERT, Operation.DELETE, Operation.INSERT);

        runner.run();

        assertThat(batchIn("insert").changes()).extracting(Change::row).containsExactly(Row.of(0), Row.of(2));
        runner.assertTransferCount("update", 0);
        Progress half = Progress.none(batchIn("insert").table()).with(batchIn("insert"));
        assertThat(half.watermark().number()).isZero();
        assertThat(half.with(batchIn("delete")).watermark().number()).isEqualTo(1);
    }

    @Test
    void tablePatternsComeFirstAndEachMatchGetsACopy() throws IOException {
        runner.setProperty("bare", " ord.* ");
        runner.setProperty("qualified", "shop\\.orders");
        enqueue("orders", Operation.INSERT, Operation.DELETE);
        enqueue("old_orders", Operation.INSERT);

        runner.run(2);

        only("bare").assertAttributeEquals("record.count", "2");
        only("qualified").assertAttributeEquals("record.count", "2");
        only("insert").assertAttributeEquals("hivesync.table", "old_orders");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%s", "\uFEFF%s\r\n", " [ %s ] "})
    void stockJsonOfOneTypeIsNotRewritten(String form) {
        String content = form.formatted(event("UPDATE", "orders"));
        runner.enqueue(content.getBytes(UTF_8));

        runner.run();

        only("update").assertContentEquals(content, UTF_8);
    }

    @Test
    void aStockTransactionSplitsByTypeAndTableAndKeepsItsDigits() {
        runner.setProperty("audit", "audit");
        runner.enqueue(
                "[{\"type\":\"begin\"},"
                        + String.join(
                                ",",
                                event("insert", "a"),
                                event("insert", "audit"),
                                event("delete", "a"),
                                event("insert", "b"))
                        + "]",
                Map.of("cdc.event.type", "mixed", "binlog.position", "4"));

        runner.run();

        only("insert").assertContentEquals("[" + event("insert", "a") + "," + event("insert", "b") + "]");
        assertThat(only("insert").getAttributes())
                .containsEntry("cdc.event.type", "insert")
                .containsEntry("binlog.position", "4")
                .doesNotContainKey("hivesync.table");
        only("delete").assertAttributeEquals("hivesync.table", "a");
        only("audit").assertContentEquals("[" + event("insert", "audit") + "]");
        only("transaction").assertContentEquals("[{\"type\":\"begin\"}]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "secret",
                "[]",
                "{\"type\":\"failure\"}",
                "[{\"type\":\"insert\"},\"secret\"]",
                "[{\"type\":\"insert\"},{\"type\":\"delete\"}"
            })
    void unknownInputFailsWholeAndIsNotQuoted(String content) {
        runner.enqueue(content);

        runner.run();

        runner.assertAllFlowFilesTransferred("failure", 1);
        assertThat(only("failure").getAttribute("hivesync.error"))
                .contains("Send only")
                .doesNotContain("secret");
    }

    @Test
    void aPatternCannotTakeAFixedRelationshipsName() {
        assertThat(runner.setProperty("delete", ".*").getExplanation()).contains("Choose another name");
        runner.removeProperty("delete");

        assertThat(runner.getProcessor().getRelationships()).contains(Routes.DELETE);
    }
}
