package io.hivesync.hive.pool;

import io.hivesync.hadoop.files.HadoopSite;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.conf.Configuration;

/** Fills in what a URL leaves open from files such as hive-site.xml. */
public record SiteFiles(Configuration site) {
    // Only these settings are passed on. A site file mostly holds the server's own, and HiveServer2 refuses a session
    // that sets a restricted one.
    private static final List<String> SESSION_SETTINGS = List.of(
            "tez.queue.name",
            "mapreduce.job.queuename",
            "hive.execution.engine",
            "hive.tez.container.size",
            "hive.exec.reducers.max",
            "hive.exec.reducers.bytes.per.reducer",
            "hive.exec.dynamic.partition",
            "hive.exec.dynamic.partition.mode",
            "hive.exec.max.dynamic.partitions",
            "hive.exec.max.dynamic.partitions.pernode");

    /** Reads a comma list of files, or throws an {@link IllegalArgumentException} that names the bad one. */
    public static SiteFiles read(String commaList) {
        Configuration site = new Configuration(false);
        HadoopSite.addFiles(site, commaList);
        return new SiteFiles(site);
    }

    /** Returns the URL with ports, transport, discovery and session settings added where it gives none. */
    public HiveUrl complete(HiveUrl typed) {
        HiveUrl url = typed;
        if (namesQuorum(url) && is("hive.server2.support.dynamic.service.discovery", "true")) {
            url = url.withDefault("serviceDiscoveryMode", "zooKeeper");
        }
        url = url.usesDiscovery() ? discovered(url) : direct(url);
        for (String name : SESSION_SETTINGS) {
            if (!value(name, "").isEmpty()) {
                url = url.withDefaultSetting(name, value(name, ""));
            }
        }
        return url;
    }

    // Each server publishes its own transport and security in ZooKeeper.
    private HiveUrl discovered(HiveUrl typed) {
        HiveUrl url = typed.withDefaultPort(zooKeeperPort());
        if ("zooKeeperHA".equalsIgnoreCase(url.parameters().get("serviceDiscoveryMode"))) {
            throw new IllegalArgumentException(
                    "The built-in driver lacks serviceDiscoveryMode=zooKeeperHA. Name the active HiveServer2 or a"
                            + " load balancer in the URL, or use NiFi's DBCPConnectionPool with your distribution's driver.");
        }
        String namespace = value("hive.server2.zookeeper.namespace", "");
        return namespace.isEmpty() ? url : url.withDefault("zooKeeperNamespace", namespace);
    }

    private HiveUrl direct(HiveUrl typed) {
        if (typed.hosts().size() > 1) {
            throw new IllegalArgumentException("The URL names several hosts. If they are ZooKeeper's, add"
                    + " ;serviceDiscoveryMode=zooKeeper after the database. Otherwise name one HiveServer2.");
        }
        HiveUrl url = typed;
        if (is("hive.server2.transport.mode", "http")) {
            url = url.withDefault("transportMode", "http");
        }
        if (is("hive.server2.use.SSL", "true")) {
            url = url.withDefault("ssl", "true");
        }
        if (is("hive.server2.authentication", "NOSASL")) {
            url = url.withDefault("auth", "noSasl");
        }
        String principal = value("hive.server2.authentication.kerberos.principal", "");
        if (value("hive.server2.authentication", "").matches("(?i).*KERBEROS.*") && !principal.isEmpty()) {
            url = url.withDefault("principal", principal);
        }
        return url.usesHttp()
                ? url.withDefault("httpPath", value("hive.server2.thrift.http.path", "cliservice"))
                        .withDefaultPort(port("hive.server2.thrift.http.port", "10001"))
                : url.withDefaultPort(port("hive.server2.thrift.port", "10000"));
    }

    // A bare host that also runs ZooKeeper is as likely to mean HiveServer2, so one host counts only with its port.
    private boolean namesQuorum(HiveUrl url) {
        List<String> quorum = site.getTrimmedStringCollection("hive.zookeeper.quorum").stream()
                .map(host -> HiveUrl.withPort(host, zooKeeperPort()).toLowerCase(Locale.ROOT))
                .toList();
        HiveUrl named = url.hosts().size() > 1 ? url.withDefaultPort(zooKeeperPort()) : url;
        return named.hosts().stream().allMatch(host -> quorum.contains(host.toLowerCase(Locale.ROOT)));
    }

    private String zooKeeperPort() {
        return port("hive.zookeeper.client.port", "2181");
    }

    private String port(String name, String fallback) {
        String port = value(name, fallback);
        if (!port.matches("\\d{1,5}")) {
            throw new IllegalArgumentException(name + " is \"" + port + "\" in the files. Set it to a port number.");
        }
        return port;
    }

    private boolean is(String name, String expected) {
        return value(name, "").equalsIgnoreCase(expected);
    }

    private String value(String name, String fallback) {
        String value = site.getTrimmed(name, "");
        return value.isEmpty() ? fallback : value;
    }
}
