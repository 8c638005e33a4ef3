package io.hivesync.mysql;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A made-up server that offers no TLS and asks for the password as it is. */
class ClearTextTest {
    private static final String PASSWORD = "never-on-the-wire";
    private static final String GREETING =
            "\n8.4.0\0\1\0\0\00012345678\0\377\367\377\2\0\377\301\25\0\0\0\0\0\0\0\0\0\000123456789012\0";

    private final StringBuffer heard = new StringBuffer();

    @ParameterizedTest
    @CsvSource({
        "mysql_clear_password, mysql_clear_password",
        "mysql_native_password, mysql_clear_password",
        "mysql_native_password, dialog"
    })
    void aPasswordIsNotSentInTheClear(String first, String then) throws Exception {
        assertThat(refusal(Tls.PREFERRED, first, then)).contains("asks for the password in clear text");
        assertThat(heard.toString()).doesNotContain(PASSWORD);
    }

    @Test
    void aTruststoreForbidsGoingOnWithoutTls() throws Exception {
        Path authorities = Path.of(System.getProperty("java.home"), "lib", "security", "cacerts");
        Tls trusting = new Tls(Tls.Mode.PREFERRED, new Tls.Store(authorities, "JKS", "changeit", ""), null);

        assertThat(refusal(trusting, "mysql_native_password", "dialog")).contains("it offers no TLS");
        assertThat(heard.toString()).isEmpty();
    }

    private String refusal(Tls tls, String first, String then) throws Exception {
        Thread answering;
        SQLException refusal;
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            answering = new Thread(() -> serve(server, first, then));
            answering.start();
            SourceSettings settings = new SourceSettings(
                    List.of(new Node("127.0.0.1", server.getLocalPort())),
                    "ann",
                    PASSWORD,
                    Duration.ofSeconds(10),
                    OptionalLong.empty(),
                    tls,
                    Optional.empty(),
                    SourceSettings.USUAL_LARGEST_ROW);
            refusal = assertThrows(SQLException.class, () -> SourceServer.connect(settings));
        }
        answering.join();
        assertThat(Sql.isLoginRefused(refusal)).as(refusal.getMessage()).isTrue();
        return refusal.getMessage();
    }

    private void serve(ServerSocket server, String first, String then) {
        while (!server.isClosed()) {
            try (Socket client = server.accept()) {
                send(client, 0, GREETING + first + "\0");
                receive(client);
                send(client, 2, "\376" + then + "\0");
                receive(client);
            } catch (IOException e) {
                // The client has hung up, or the test is over.
            }
        }
    }

    private static void send(Socket client, int sequence, String body) throws IOException {
        client.getOutputStream().write(((char) body.length() + "\0\0" + (char) sequence + body).getBytes(ISO_8859_1));
    }

    private void receive(Socket client) throws IOException {
        ByteBuffer header = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        new DataInputStream(client.getInputStream()).readFully(header.array());
        heard.append(new String(client.getInputStream().readNBytes(header.getShort()), ISO_8859_1));
    }
}
