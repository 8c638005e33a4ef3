package io.hivesync.mysql.capture;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.hivesync.mysql.Node;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.util.Daemons;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.zip.CRC32;

/**
 * Stands in for MariaDB or MySQL on a loopback port. It sends a recorded binlog to whoever asks for one, and gives fixed
 * answers to the queries that a reader makes first. Its catalog is empty. It reports a binlog end that no reader reaches,
 * so capture never acts on a background read.
 */
public final class ReplayServer implements AutoCloseable {
    static final String FILE = "binlog.000001";
    static final int TYPE_OFFSET = 4;

    private static final int HEADER_LENGTH = 19;
    private static final int LENGTH_OFFSET = 9;
    private static final int ROTATE = 4;
    private static final int HEARTBEAT = 27;
    private static final int COM_QUERY = 0x03;
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final byte[] OK = {0, 0, 0, 2, 0, 0, 0};
    private static final byte[] EOF = {(byte) 0xfe, 0, 0, 2, 0};

    /** The events of the recording, which a test may change before it connects. */
    final List<byte[]> events = new ArrayList<>();
    /** Tells whether the connection is cut after the last event. Otherwise heartbeats follow. */
    volatile boolean hangsUp;
    /** Tells whether a client is asked to send its password in clear text. */
    volatile boolean asksForClearText;

    volatile String clearText = "";

    private final boolean mariaDb;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    /** Takes the name of a recording, such as {@code mariadb/values}. */
    public ReplayServer(String recording) throws IOException {
        mariaDb = recording.startsWith("mariadb/");
        ByteBuffer file = ByteBuffer.wrap(resource(recording + ".binlog")).order(ByteOrder.LITTLE_ENDIAN);
        // The file begins with four magic bytes, and ends with the rotation to a file that was not recorded.
        for (file.position(4); file.get(file.position() + TYPE_OFFSET) != ROTATE; ) {
            events.add(Bytes.take(file, file.getInt(file.position() + LENGTH_OFFSET)));
        }
        Daemons.start("replay", this::accept);
    }

    static byte[] resource(String name) throws IOException {
        return Resources.toByteArray(Resources.getResource("binlogs/" + name));
    }

    public Node node() {
        return new Node(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
    }

    private void accept() {
        try {
            while (true) {
                Socket socket = listener.accept();
                Daemons.start("replay session", () -> serve(socket));
            }
        } catch (IOException e) {
            // The server was closed.
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            Wire wire = new Wire(socket);
            logIn(wire);
            for (byte[] command = wire.read(); command[0] != 1; command = wire.read()) {
                if (command[0] == COM_BINLOG_DUMP) {
                    dump(wire);
                    return;
                }
                String sql = new String(command, 1, command.length - 1, UTF_8).toLowerCase(Locale.ROOT);
                if (command[0] == COM_QUERY && sql.matches("(?s)(select|show) .*")) {
                    wire.writeRows(answer(sql));
                } else {
                    wire.write(OK);
                }
            }
        } catch (IOException | InterruptedException e) {
            // The client has gone.
        }
    }

    private void logIn(Wire wire) throws IOException {
        // Protocol 10, the version, a connection id, a salt, and the flags for the 4.1 protocol with login plugins.
        String greeting = "\n" + version() + "\0\1\0\0\0saltsalt\0\1\u00a2\55\2\0\10\0\25" + "\0".repeat(10)
                + "saltsaltsalt\0mysql_native_password\0";
        wire.write(greeting.getBytes(StandardCharsets.ISO_8859_1));
        wire.read();
        if (asksForClearText) {
            wire.write("\u00femysql_clear_password\0".getBytes(StandardCharsets.ISO_8859_1));
            clearText = new String(wire.read(), UTF_8).replace("\0", "");
        }
        wire.write(OK);
    }

    private String version() {
        return mariaDb ? "10.11.19-MariaDB" : "8.4.2";
    }

    private List<List<String>> answer(String sql) {
        if (sql.equals("show global variables")) {
            return List.of(
                    List.of("version", version()),
                    List.of("lower_case_table_names", "0"),
                    List.of("server_id", "1"),
                    mariaDb ? List.of("gtid_binlog_pos", "") : List.of("server_uuid", "1"));
        }
        if (sql.startsWith("select code, convert(convert(bytes using `latin1`)")) {
            return IntStream.range(0, 256)
                    .mapToObj(code -> List.of("" + code, Character.toString(code)))
                    .toList();
        }
        if (sql.equals("select @@server_id")) {
            return List.of(List.of("1"));
        }
        Map<String, List<String>> byStart = Map.of(
                "select current_user()", List.of("flow@%", "1"),
                "show master status", List.of("binlog.000002", "4", "", "", ""),
                "show binary log status", List.of("binlog.000002", "4", "", "", ""),
                "show binary logs", List.of(FILE, "1000000"),
                "select binlog_gtid_pos", Collections.singletonList(null),
                "select @@global.binlog_checksum", List.of("CRC32", "1"),
                "show global variables like 'binlog_checksum'", List.of("binlog_checksum", "CRC32"),
                "select unix_timestamp()", List.of("0"),
                "select id, character_set_name", List.of("8", "latin1"),
                "select maxlen", List.of("1"));
        return byStart.entrySet().stream()
                .filter(known -> sql.startsWith(known.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    private void dump(Wire wire) throws IOException, InterruptedException {
        wire.writeEvent(madeUp(ROTATE, ("\4\0\0\0\0\0\0\0" + FILE).getBytes(UTF_8)));
        for (byte[] event : events) {
            wire.writeEvent(event);
        }
        while (!hangsUp) {
            wire.writeEvent(madeUp(HEARTBEAT, FILE.getBytes(UTF_8)));
            Thread.sleep(2);
        }
    }

    private static byte[] madeUp(int type, byte[] body) {
        int length = HEADER_LENGTH + body.length + Integer.BYTES;
        ByteBuffer event = ByteBuffer.allocate(length).order(ByteOrder.LITTLE_ENDIAN);
        event.put(TYPE_OFFSET, (byte) type).putInt(LENGTH_OFFSET, length).put(HEADER_LENGTH, body);
        CRC32 checksum = new CRC32();
        checksum.update(event.array(), 0, length - Integer.BYTES);
        return event.putInt(length - Integer.BYTES, (int) checksum.getValue()).array();
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    /** Frames the packets of one connection. No value in an answer is longer than 250 bytes. */
    private static final class Wire {
        private final DataInputStream in;
        private final OutputStream out;
        private int sequence;

        Wire(Socket socket) throws IOException {
            in = new DataInputStream(socket.getInputStream());
            out = socket.getOutputStream();
        }

        byte[] read() throws IOException {
            int header = Integer.reverseBytes(in.readInt());
            sequence = (header >>> 24) + 1;
            return in.readNBytes(header & 0xff_ffff);
        }

        void write(byte[] packet) throws IOException {
            ByteBuffer framed = ByteBuffer.allocate(4 + packet.length).order(ByteOrder.LITTLE_ENDIAN);
            out.write(
                    framed.putInt(packet.length | sequence++ << 24).put(packet).array());
        }

        void writeEvent(byte[] event) throws IOException {
            write(ByteBuffer.allocate(1 + event.length).put(1, event).array());
        }

        void writeRows(List<List<String>> rows) throws IOException {
            int columns = rows.isEmpty() ? 1 : rows.get(0).size();
            write(new byte[] {(byte) columns});
            for (int column = 0; column < columns; column++) {
                // Every column is a VARCHAR in utf8mb4 that is named c.
                write(HexFormat.of().parseHex("03646566" + "000000" + "01630163" + "0c2d00ff000000fd0000000000"));
            }
            write(EOF);
            for (List<String> row : rows) {
                ByteArrayOutputStream packet = new ByteArrayOutputStream();
                for (String value : row) {
                    byte[] bytes = value == null ? new byte[0] : value.getBytes(UTF_8);
                    packet.write(value == null ? 0xfb : bytes.length);
                    packet.write(bytes);
                }
                write(packet.toByteArray());
            }
            write(EOF);
        }
    }
}
