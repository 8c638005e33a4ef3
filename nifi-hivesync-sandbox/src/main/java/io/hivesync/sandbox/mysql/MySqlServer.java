package io.hivesync.sandbox.mysql;

import io.hivesync.sandbox.host.Folders;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Programs;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.Server;
import io.hivesync.sandbox.host.Terminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** MariaDB or MySQL, with default settings but for a row-format binlog and utf8mb4. */
public final class MySqlServer extends Server {
    public static final String FLOW_USER = "hivesync";
    public static final String FLOW_PASSWORD = "hivesync";

    private List<String> extraOptions = List.of();

    public MySqlServer(Home home, Lifetime lifetime) {
        super("mysql", home, lifetime);
    }

    public SourceKind source() throws IOException {
        Optional<String> chosen = home.setting("source");
        return chosen.isPresent() ? SourceKind.named(chosen.get()) : SourceKind.preferred();
    }

    public int port() throws IOException {
        return home.port("mysql");
    }

    @Override
    public String address() throws IOException {
        return "127.0.0.1:" + port();
    }

    /** Connects as the administrator. */
    public Connection connect() throws IOException, SQLException {
        requireRunning();
        return DriverManager.getConnection("jdbc:mariadb://" + address() + "/", "root", "");
    }

    /** The stock client, as the administrator. */
    public ProcessBuilder client(List<String> arguments) throws IOException {
        requireRunning();
        ProcessBuilder client = SourcePrograms.obtain(source()).client();
        client.command().addAll(List.of("--protocol=tcp", "--host=127.0.0.1", "--port=" + port(), "--user=root"));
        client.command().add("--default-character-set=utf8mb4");
        client.command().addAll(arguments);
        // The user's password for some other server would be refused here.
        client.environment().remove("MYSQL_PWD");
        return client;
    }

    /** Pipes a script through the stock client in one session, and returns what it prints. */
    public String run(String script, String... arguments) throws IOException {
        Path file = Files.createTempFile("hivesync", ".sql");
        try {
            return run(Files.writeString(file, script), arguments);
        } finally {
            Files.delete(file);
        }
    }

    public String run(Path script, String... arguments) throws IOException {
        return Programs.run(client(List.of(arguments)).redirectInput(script.toFile()));
    }

    /** Restarts with options on top of the usual ones. An empty list brings the usual server back. */
    public void restart(List<String> options) throws IOException {
        stop();
        extraOptions = options;
        start();
    }

    @Override
    protected ProcessBuilder prepare() throws IOException {
        SourcePrograms programs = SourcePrograms.obtain(source());
        Path data = folder.resolve("data");
        if (!Files.exists(data)) {
            initialize(programs, data);
        }
        Resources.copy(MySqlServer.class, "accounts.sql", folder);
        ProcessBuilder server = programs.server();
        server.command()
                .addAll(List.of(
                        "--datadir=" + data,
                        // A server that starts deletes the temporary tables that it finds, and MariaDB crashes if one
                        // of its own goes.
                        "--tmpdir=" + Files.createDirectories(folder.resolve("tmp")),
                        "--user=" + System.getProperty("user.name"),
                        "--bind-address=127.0.0.1",
                        "--port=" + home.claimPort("mysql"),
                        // Relative to the data folder: a socket's whole path may have only 107 bytes.
                        "--socket=mysql.sock",
                        "--pid-file=mysql.pid",
                        "--init-file=" + folder.resolve("accounts.sql"),
                        "--character-set-server=utf8mb4",
                        "--log-bin=binlog",
                        "--binlog-format=ROW",
                        "--server-id=1"));
        server.command().addAll(extraOptions);
        return server;
    }

    /** Works under another name, so that an interrupted start leaves no half of a data folder. */
    private void initialize(SourcePrograms programs, Path data) throws IOException {
        Terminal.say("Creating the data folder of " + source());
        Path draft = Folders.recreate(folder.resolve("draft"));
        programs.initialize(draft);
        Files.move(draft, data);
    }

    @Override
    protected boolean isReady() throws IOException {
        try (Connection connection = connect()) {
            return connection.isValid(10);
        } catch (SQLException starting) {
            return false;
        }
    }
}
