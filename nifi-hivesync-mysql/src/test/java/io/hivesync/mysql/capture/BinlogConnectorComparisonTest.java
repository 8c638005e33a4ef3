package io.hivesync.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.shyiko.mysql.binlog.BinaryLogClient;
import com.github.shyiko.mysql.binlog.BinaryLogFileReader;
import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.TransactionPayloadEventData;
import com.github.shyiko.mysql.binlog.event.WriteRowsEventData;
import com.github.shyiko.mysql.binlog.event.XidEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.NullEventDataDeserializer;
import io.hivesync.model.Batch;
import io.hivesync.model.Column;
import io.hivesync.mysql.CaptureException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Reads the recorded binlogs with mysql-binlog-connector-java, to keep the manual's reasons for not using it true. Each
 * test after the first shows one fault of the library. A test that fails after an upgrade means that the fault is gone.
 */
class BinlogConnectorComparisonTest {
    private static final DateTimeFormatter MICROS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS").withZone(ZoneOffset.UTC);
    private static final int TABLE_MAP = 19;
    private static final Logger CLIENT_LOG = Logger.getLogger(BinaryLogClient.class.getName());

    @BeforeAll
    static void silenceTheFaultsThatTheClientOnlyLogs() {
        CLIENT_LOG.setLevel(Level.OFF);
    }

    /** Debezium reads through these modes too. They keep microseconds, and keep the JVM's zone and charset out of values. */
    private static EventDeserializer deserializer() {
        EventDeserializer deserializer = new EventDeserializer();
        deserializer.setCompatibilityMode(
                EventDeserializer.CompatibilityMode.DATE_AND_TIME_AS_LONG_MICRO,
                EventDeserializer.CompatibilityMode.CHAR_AND_BINARY_AS_BYTE_ARRAY);
        return deserializer;
    }

    private static List<Event> events(String recording) throws IOException {
        return events(recording, deserializer());
    }

    private static List<Event> events(String recording, EventDeserializer deserializer) throws IOException {
        List<Event> events = new ArrayList<>();
        InputStream file = new ByteArrayInputStream(ReplayServer.resource(recording + ".binlog"));
        try (BinaryLogFileReader reader = new BinaryLogFileReader(file, deserializer)) {
            for (Event event = reader.readEvent(); event != null; event = reader.readEvent()) {
                events.add(event);
            }
        }
        return events;
    }

    private static <T> List<T> data(List<Event> events, Class<T> type) {
        return events.stream()
                .<EventData>map(Event::getData)
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    private static List<Serializable[]> inserted(List<Event> events) {
        return data(events, WriteRowsEventData.class).stream()
                .flatMap(rows -> rows.getRows().stream())
                .toList();
    }

    private static Batch batchOf(String recording, String table) throws Exception {
        List<Batch> batches = Replay.batchesOf(recording).stream()
                .filter(batch -> batch.naming().name().table().equals(table)
                        && !batch.changes().isEmpty())
                .toList();
        assertThat(batches).hasSize(1);
        return batches.get(0);
    }

    /** Prints one of the library's values as MySQL would, with the knowledge of the table that its caller must supply. */
    private static String print(String column, Serializable value) {
        if (value == null) {
            return "NULL";
        }
        return switch (column) {
            case "code", "name", "note" -> new String((byte[]) value, UTF_8);
            case "born" -> time(value).substring(0, 10);
            case "seen" -> time(value);
            case "changed" -> time(value).substring(0, 23);
            case "lunch" -> time(value).substring(11, 23);
            case "size" -> List.of("small", "large").get((Integer) value - 1);
            case "tags" ->
                BitSet.valueOf(new long[] {(Long) value}).stream()
                        .mapToObj(List.of("a", "b", "c")::get)
                        .collect(joining(","));
            case "bits" ->
                Integer.toString(((BitSet) value).stream().map(bit -> 1 << bit).sum());
            default -> Replay.print(value);
        };
    }

    private static String time(Serializable micros) {
        return MICROS.format(
                Instant.EPOCH.plus(Duration.ofMillis((Long) micros / 1000)).plusNanos((Long) micros % 1000 * 1000));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb/values", "mysql/values"})
    void agreesOnOrdinaryValues(String recording) throws Exception {
        Batch ours = batchOf(recording, "ordinary");
        List<Column> columns = ours.definition().columns();

        assertThat(inserted(events(recording)).subList(0, 3))
                .map(row -> IntStream.range(0, row.length)
                        .mapToObj(i -> print(columns.get(i).name(), row[i]))
                        .collect(joining("|")))
                .isEqualTo(ours.changes().stream()
                        .map(change -> Replay.print(change.row(), "|"))
                        .toList());
    }

    /** The library gives times as microseconds and text as bytes, which are printed here as a duration or a date, and in hex. */
    @ParameterizedTest
    @CsvSource({
        "negative_time, -01:02:03, PT1023H2M1S",
        "negative_fraction, -838:59:58.000001, PT185H4M21.777215S",
        "zero_year, 0, 1900",
        "zero_date, 0000-00-00, NULL",
        "zero_datetime, 0000-00-00 00:00:00, NULL",
        "zero_month, 2020-00-10, NULL",
        "invalid_date, 2021-02-30, 2021-03-02 00:00:00.000000",
        "early_date, 1000-01-01, 1000-01-06 00:00:00.000000",
        "unsigned_tiny, 255, -1",
        "unsigned_int, 4294967295, -1",
        "unsigned_big, 18446744073709551615, -1",
        "wide_text, Zoë, 005A006F00EB",
        "padded, AB000000, AB"
    })
    void misreadsValuesAtTheEdgesOfTheirTypes(String column, String stored, String misread) throws Exception {
        for (String recording : List.of("mariadb/values", "mysql/values")) {
            Batch ours = batchOf(recording, "edges");
            int place = ours.definition().columns().stream()
                    .map(Column::name)
                    .toList()
                    .indexOf(column);
            Serializable theirs = inserted(events(recording)).get(3)[place];
            String printed = column.startsWith("negative")
                    ? Duration.of((Long) theirs, ChronoUnit.MICROS).toString()
                    : column.endsWith("_date") && theirs != null ? time(theirs) : Replay.print(theirs);

            assertThat(Replay.print(ours.changes().get(0).row().get(place))).isEqualTo(stored);
            assertThat(printed).isEqualTo(misread);
        }
    }

    @Test
    void hasNoDecoderForPartialJsonUpdates() throws Exception {
        assertThat(events("mysql/json"))
                .filteredOn(event -> event.getHeader().getEventType() == EventType.PARTIAL_UPDATE_ROWS_EVENT)
                .singleElement()
                .satisfies(update -> assertThat((EventData) update.getData()).isNull());
    }

    @Test
    void hasNoDecoderForMariaDbsCompressedEvents() throws Exception {
        List<Event> events = events("mariadb/compressed");

        assertThat(data(events, TableMapEventData.class)).hasSize(3);
        assertThat(events)
                .noneMatch(event -> EventType.isRowMutation(event.getHeader().getEventType()));
        assertThat(data(events, QueryEventData.class))
                .noneMatch(query -> query.getSql().contains("packed"));
    }

    @Test
    void unpacksACompressedTransactionWholeAndWithoutTheCallersDecoders() throws Exception {
        EventDeserializer custom = deserializer();
        custom.setEventDataDeserializer(EventType.EXT_WRITE_ROWS, new NullEventDataDeserializer());
        assertThat(inserted(events("mysql/values", custom)))
                .as("rows outside a compressed transaction")
                .isEmpty();

        List<TransactionPayloadEventData> payloads =
                data(events("mysql/compressed", custom), TransactionPayloadEventData.class);

        assertThat(payloads).hasSize(1);
        List<Event> inside = payloads.get(0).getUncompressedEvents();
        assertThat(inside)
                .filteredOn(event -> EventType.isRowMutation(event.getHeader().getEventType()))
                .hasSize(3);
        assertThat(inserted(inside))
                .as("rows that the library's own decoder read")
                .hasSize(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mariadb/sessions", "mysql/sessions"})
    void hidesAStatementsModeAndCharacterSet(String recording) throws Exception {
        assertThat(QueryEventData.class.getMethods())
                .extracting(Method::getName)
                .noneMatch(name -> name.matches("(?i).*(mode|charset|collation|status).*"));
        assertThat(data(events(recording), QueryEventData.class))
                .extracting(QueryEventData::getSql)
                .contains("CREATE TABLE menu (caf\uFFFD INT)");
    }

    /** Streams the server's events to a listener, until the server hangs up. */
    private static void stream(ReplayServer server, BinaryLogClient.EventListener listener) throws IOException {
        server.hangsUp = true;
        BinaryLogClient client =
                new BinaryLogClient(server.node().host(), server.node().port(), "flow", "secret");
        client.setBinlogFilename(ReplayServer.FILE);
        client.setKeepAlive(false);
        client.registerEventListener(listener);
        client.connect();
    }

    @Test
    void goesOnPastRowsOnWhichTheListenerFailed() throws Exception {
        List<Event> taken = new ArrayList<>();
        try (ReplayServer server = new ReplayServer("mysql/values")) {
            stream(server, event -> {
                if (event.getData() instanceof WriteRowsEventData) {
                    throw new IllegalStateException("The rows cannot be stored");
                }
                taken.add(event);
            });
        }

        assertThat(data(taken, XidEventData.class))
                .as("the commits of the three inserts")
                .hasSize(3);
    }

    @Test
    void goesOnPastAnEventThatItCannotDecode() throws Exception {
        List<Event> taken = new ArrayList<>();
        try (Replay replay = new Replay("mysql/values")) {
            List<byte[]> events = replay.server.events;
            events.remove(events.stream()
                    .filter(event -> event[ReplayServer.TYPE_OFFSET] == TABLE_MAP)
                    .findFirst()
                    .orElseThrow());
            stream(replay.server, taken::add);

            assertThatThrownBy(replay::readAll)
                    .isInstanceOf(CaptureException.class)
                    .hasMessageContaining("has rows of no table");
        }

        assertThat(data(taken, XidEventData.class)).hasSize(3);
        assertThat(inserted(taken)).as("of four rows").hasSize(2);
    }

    @Test
    void returnsNormallyWhenTheConnectionIsCutInsideATransaction() throws Exception {
        List<Event> taken = new ArrayList<>();
        try (Replay replay = new Replay("mysql/values")) {
            replay.server.events.remove(replay.server.events.size() - 1);
            stream(replay.server, taken::add);

            assertThatThrownBy(replay::readAll).isInstanceOf(SQLException.class).hasMessageContaining("broke");
        }

        assertThat(inserted(taken)).hasSize(4);
        assertThat(data(taken, XidEventData.class)).hasSize(2);
    }

    @Test
    void sendsThePasswordInClearTextIfTheServerAsks() throws Exception {
        try (Replay replay = new Replay("mysql/values")) {
            replay.server.asksForClearText = true;
            assertThatThrownBy(replay::readAll).hasMessageContaining("asks for the password in clear text");
            assertThat(replay.server.clearText).isEmpty();

            stream(replay.server, event -> {});
            assertThat(replay.server.clearText).isEqualTo("secret");
        }
    }
}
