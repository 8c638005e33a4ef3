package io.hivesync.hadoop.metastore;

import static java.util.stream.Collectors.joining;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.model.HiveName;
import io.hivesync.util.Clock;
import io.hivesync.util.Daemons;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.metastore.DefaultMetaStoreFilterHookImpl;
import org.apache.hadoop.hive.metastore.HiveMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.AbortTxnRequest;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.ClientCapabilities;
import org.apache.hadoop.hive.metastore.api.ClientCapability;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.MetaException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.hadoop.hive.metastore.api.UnlockRequest;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf.ConfVars;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TCompactProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/** Pools connections to a metastore. Hive's client only opens them: its own calls work with Hive 4 alone, so requests use Thrift directly. */
public final class Metastore implements AutoCloseable {
    private static final String USUAL_TIMEOUT = "60s";
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:thrift://)?([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");
    private static final String USUAL_PORT = "9083";

    public interface Query<T> {
        T on(ThriftHiveMetastore.Iface client) throws TException;
    }

    public interface Command {
        void on(ThriftHiveMetastore.Iface client) throws TException;
    }

    private record Link(HiveMetaStoreClient owner, ThriftHiveMetastore.Iface client) {}

    private final Configuration configuration;
    private final Identity identity;
    private final Clock clock;
    private final Deque<Link> idle = new ConcurrentLinkedDeque<>();
    private final ScheduledExecutorService heartbeats =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("heartbeat"));
    private volatile @Nullable MetastoreFeatures features;
    private volatile boolean closed;

    /** Takes the metastore's URIs as the user typed them. If they are blank, the site's files must name the metastore. */
    public Metastore(Configuration site, String uris, Identity identity, Clock clock) {
        this.clock = clock;
        this.identity = identity;
        configuration = new Configuration(site);
        MetastoreConf.setVar(configuration, ConfVars.THRIFT_URIS, urisOf(site, uris));
        // A filter hook in the site's files is meant for HiveServer2, and its class is not in the NAR.
        MetastoreConf.setVar(configuration, ConfVars.FILTER_HOOK, DefaultMetaStoreFilterHookImpl.class.getName());
        configuration.setIfUnset(ConfVars.CLIENT_SOCKET_TIMEOUT.getHiveName(), USUAL_TIMEOUT);
        // The sink backs off by itself, so the client need not retry.
        MetastoreConf.setLongVar(configuration, ConfVars.THRIFT_CONNECTION_RETRIES, 1);
        MetastoreConf.setTimeVar(configuration, ConfVars.CLIENT_CONNECT_RETRY_DELAY, 0, TimeUnit.SECONDS);
    }

    /** Reads the addresses that the user typed, or else those in the site's files. Throws an {@link IllegalArgumentException} if there is no address or one is malformed. */
    public static String urisOf(Configuration site, String typed) {
        if (!typed.isBlank()) {
            return Stream.of(typed.strip().split("[,;\\s]+"))
                    .map(Metastore::complete)
                    .collect(joining(","));
        }
        String configured = MetastoreConf.getVar(site, ConfVars.THRIFT_URIS);
        if (configured.isBlank()) {
            throw new IllegalArgumentException("No metastore is named. Set Metastore URI, such as"
                    + " thrift://metastore.example.com:9083, or give a hive-site.xml that has hive.metastore.uris.");
        }
        return configured.replaceAll("\\s", "");
    }

    private static String complete(String typed) {
        Matcher address = ADDRESS.matcher(typed);
        if (!address.matches()) {
            throw new IllegalArgumentException("Metastore URI is no address of a metastore. Write it as in"
                    + " thrift://metastore.example.com:9083. It is not HiveServer2's JDBC URL.");
        }
        return "thrift://" + address.group(1) + ":" + Objects.requireNonNullElse(address.group(2), USUAL_PORT);
    }

    public Clock clock() {
        return clock;
    }

    public String address() {
        return MetastoreConf.getVar(configuration, ConfVars.THRIFT_URIS);
    }

    /**
     * Sends a request that does no harm if it is repeated. The server may have closed an idle connection, and the request then goes
     * again over a new one. The cause of a failure is the metastore's own exception.
     */
    public <T> T ask(Query<T> query) throws IOException {
        requireOpen();
        return askEvenIfClosed(query);
    }

    /** Sends a request that must not arrive twice. Call {@link #dropDeadConnections} first if the connections may have been idle. */
    public <T> T askOnce(Query<T> query) throws IOException {
        requireOpen();
        Link used = idle.pollFirst();
        return ask(used == null ? connect() : used, query);
    }

    /** Sends a harmless request, which replaces the idle connections if the server has closed them. */
    public void dropDeadConnections() throws IOException {
        setting("hive.exec.default.partition.name", "");
    }

    public String setting(String name, String absent) throws IOException {
        return ask(client -> client.get_config_value(name, absent));
    }

    /** Aborts a transaction. This works after {@link #close} too, or the transaction's locks would stay until it timed out. */
    public void abort(long transaction) throws IOException {
        askEvenIfClosed(client -> {
            client.abort_txn(new AbortTxnRequest(transaction));
            return true;
        });
    }

    /** Ends a lock that belongs to no transaction. This works after {@link #close} too. */
    public void unlock(long lock) throws IOException {
        askEvenIfClosed(client -> {
            client.unlock(new UnlockRequest(lock));
            return true;
        });
    }

    private void requireOpen() throws MetastoreException {
        if (closed) {
            throw new MetastoreException(
                    "The Direct Write Service was disabled. Enable it, and start the processor again.", null);
        }
    }

    private <T> T askEvenIfClosed(Query<T> query) throws IOException {
        Link used = idle.pollFirst();
        if (used != null) {
            try {
                return ask(used, query);
            } catch (MetastoreException e) {
                if (!(e.getCause() instanceof TTransportException)) {
                    throw e;
                }
            }
        }
        return ask(connect(), query);
    }

    private <T> T ask(Link link, Query<T> query) throws MetastoreException {
        try {
            T answer = query.on(link.client());
            idle.addFirst(link);
            if (closed) {
                closeIdle();
            }
            return answer;
        } catch (TException e) {
            link.owner().close();
            if (e instanceof TTransportException) {
                // The metastore may be starting again with other settings.
                features = null;
                closeIdle();
            }
            throw new MetastoreException(
                    "The metastore at " + address() + " failed: " + firstLine(e) + securityHint(e), e);
        }
    }

    public void tell(Command command) throws IOException {
        ask(client -> {
            command.on(client);
            return true;
        });
    }

    public MetastoreFeatures features() throws IOException {
        MetastoreFeatures known = features;
        if (known == null) {
            known = ask(MetastoreFeatures::of);
            features = known;
        }
        return known;
    }

    public Table table(HiveName name) throws IOException {
        return ask(tableQuery(name));
    }

    public Optional<Table> find(HiveName name) throws IOException {
        return ask(client -> {
            try {
                return Optional.of(tableQuery(name).on(client));
            } catch (NoSuchObjectException e) {
                return Optional.empty();
            }
        });
    }

    public static Query<Table> tableQuery(HiveName name) {
        GetTableRequest request = new GetTableRequest(name.database(), name.table());
        request.setCapabilities(new ClientCapabilities(List.of(ClientCapability.INSERT_ONLY_TABLES)));
        return client -> client.get_table_req(request).getTable();
    }

    /** Returns a request that replaces a table's entry, and changes no statistics. */
    public static Query<Boolean> alteration(HiveName name, Table entry) {
        return alteration(name, entry, withoutNewStatistics());
    }

    /** Returns one that also gives the partitions the entry's columns, by which Hive reads them. */
    public static Query<Boolean> cascadingAlteration(HiveName name, Table entry) {
        return alteration(
                name,
                entry,
                new EnvironmentContext(Map.of(
                        StatsSetupConst.DO_NOT_UPDATE_STATS,
                        StatsSetupConst.TRUE,
                        StatsSetupConst.CASCADE,
                        StatsSetupConst.TRUE)));
    }

    private static Query<Boolean> alteration(HiveName name, Table entry, EnvironmentContext context) {
        return client -> {
            // Hive 4 sends this field, and so does HDP's Hive 3, which refuses the older request for an ACID table.
            if (entry.isSetWriteId()) {
                AlterTableRequest request = alterRequest(name, entry);
                request.setEnvironmentContext(context);
                client.alter_table_req(request);
            } else {
                client.alter_table_with_environment_context(name.database(), name.table(), entry, context);
            }
            return true;
        };
    }

    /** Returns the newer form of that request. */
    public static AlterTableRequest alterRequest(HiveName name, Table entry) {
        AlterTableRequest request = new AlterTableRequest(name.database(), name.table(), entry);
        request.setEnvironmentContext(withoutNewStatistics());
        return request;
    }

    /** Returns the context of an ALTER for which the metastore lists no files. */
    public static EnvironmentContext withoutNewStatistics() {
        return new EnvironmentContext(Map.of(StatsSetupConst.DO_NOT_UPDATE_STATS, StatsSetupConst.TRUE));
    }

    public Future<?> repeat(Runnable heartbeat, Duration interval) {
        return heartbeats.scheduleWithFixedDelay(
                heartbeat, interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private Link connect() throws IOException {
        try {
            HiveMetaStoreClient owner = identity.run(() -> new HiveMetaStoreClient(configuration, null, false));
            TTransport transport = owner.getTTransport();
            boolean compact = MetastoreConf.getBoolVar(configuration, ConfVars.USE_THRIFT_COMPACT_PROTOCOL);
            TProtocol protocol = compact ? new TCompactProtocol(transport) : new TBinaryProtocol(transport);
            return new Link(owner, new ThriftHiveMetastore.Client(protocol));
        } catch (MetaException e) {
            throw new MetastoreException("Cannot connect to the metastore at " + address() + ". " + remedy(e), e);
        }
    }

    // Hive's client keeps the cause only as text.
    private String remedy(MetaException e) throws IOException {
        String text = String.valueOf(e.getMessage());
        String principal = MetastoreConf.getVar(configuration, ConfVars.KERBEROS_PRINCIPAL);
        if (text.contains("GSS initiate")) {
            String host = URI.create(address().split(",", -1)[0]).getHost();
            return identity.explainRefusalBy(SecurityUtil.getServerPrincipal(principal, host));
        }
        if (text.contains("common protection layer")) {
            return "It asks for another hadoop.rpc.protection. Give the cluster's core-site.xml.";
        }
        return "Check that it runs, and that Metastore URI or hive-site.xml names it. " + firstLine(e);
    }

    // A metastore that asks for Kerberos hangs up on a client that does not offer it.
    private String securityHint(TException e) {
        return e instanceof TTransportException && !MetastoreConf.getBoolVar(configuration, ConfVars.USE_THRIFT_SASL)
                ? ". If it asks for Kerberos, give its hive-site.xml and set \"Kerberos User Service\"."
                : "";
    }

    /** Returns the user that SHOW TRANSACTIONS and SHOW LOCKS list for these connections. */
    public String user() throws IOException {
        return identity.shortName();
    }

    private static String firstLine(TException e) {
        return Redaction.firstLine(Objects.toString(e.getMessage(), e.toString()));
    }

    private void closeIdle() {
        for (Link link = idle.pollFirst(); link != null; link = idle.pollFirst()) {
            link.owner().close();
        }
    }

    @Override
    public void close() {
        closed = true;
        heartbeats.shutdownNow();
        closeIdle();
    }
}
