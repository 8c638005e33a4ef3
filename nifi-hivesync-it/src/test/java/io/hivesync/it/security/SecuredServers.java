package io.hivesync.it.security;

import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.hdfs.HdfsServer;
import io.hivesync.sandbox.hive.HiveLine;
import io.hivesync.sandbox.hive.HiveServer;
import io.hivesync.sandbox.host.Home;
import io.hivesync.sandbox.host.Lifetime;
import io.hivesync.sandbox.host.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A KDC, an HDFS and a Hive 4 that keeps its tables there. All ask for Kerberos and encrypt. HiveServer2 has TLS on both transports,
 * with a certificate for 127.0.0.1 alone, and also takes one password. The users nifi and hive may write anywhere, and guest nowhere.
 */
final class SecuredServers implements AutoCloseable {
    static final String PASSWORD = "pass-s3cret";
    static final String HIVE_PRINCIPAL = "hive/_HOST@" + Kdc.REALM;

    private static final String STORE_PASSWORD = "keys-s3cret";

    final Kdc kdc;
    final HdfsServer hdfs;
    final HiveServer hive;

    private final Stack stack;
    private final Home home;

    SecuredServers() throws Exception {
        stack = new Stack(LocalStack.folder("secured"), Lifetime.THIS_JVM);
        stack.purge();
        stack.choose(HiveLine.FOUR);
        home = new Home(stack.folder());
        hdfs = stack.hdfs();
        hive = stack.hive();
        kdc = new Kdc(home.resolve("kdc"), "hdfs/localhost", "hive/localhost", "nifi", "guest");
        String kerberos = "-D" + Kdc.SETTINGS_PROPERTY + "=" + kdc.serverSettings();
        home.set("hdfs.jvm", kerberos);
        // Tez wants its local folders to belong to the principal, and Patches gives them to this user.
        home.set("hive.jvm", kerberos + " -Duser.name=hive");
        Map<String, String> site = hadoopSettings();
        hdfs.configure(site);
        hdfs.launch();
        site.putAll(hiveSettings(makeKeys("hive")));
        hive.restart(site, ";ssl=true;sslTrustStore=" + truststore("hive") + ";user=hive;password=" + PASSWORD);
        hdfs.awaitReady();
        // Makes the warehouse's folder.
        hive.run("CREATE DATABASE first_of_all");
    }

    private Map<String, String> hadoopSettings() {
        Map<String, String> site = new HashMap<>(Map.of(
                "hadoop.security.authentication", "kerberos",
                "hadoop.rpc.protection", "privacy",
                "dfs.data.transfer.protection", "privacy",
                "dfs.block.access.token.enable", "true",
                // The web pages need no certificate.
                "ignore.secure.ports.for.testing", "true",
                // A client logs in anew for nearly every call.
                "ipc.client.connection.maxidletime", "1000",
                "hadoop.user.group.static.mapping.overrides", "hive=supergroup;nifi=supergroup;guest=guests"));
        // As on any cluster, the metastore makes a database's folder in the name of the user who asks for it.
        site.putAll(Map.of("hadoop.proxyuser.hive.hosts", "*", "hadoop.proxyuser.hive.users", "nifi"));
        for (String role : List.of("dfs.namenode", "dfs.datanode")) {
            site.put(role + ".kerberos.principal", "hdfs/localhost@" + Kdc.REALM);
            site.put(role + ".keytab.file", kdc.keytab("hdfs").toString());
        }
        return site;
    }

    private Map<String, String> hiveSettings(Path keys) throws IOException {
        String principal = "hive/localhost@" + Kdc.REALM;
        String keytab = kdc.keytab("hive").toString();
        return Map.ofEntries(
                Map.entry("hive.server2.authentication", "KERBEROS,CUSTOM"),
                Map.entry("hive.server2.custom.authentication.class", "OnePassword"),
                Map.entry("hive.server2.authentication.kerberos.principal", principal),
                Map.entry("hive.server2.authentication.kerberos.keytab", keytab),
                Map.entry("hive.server2.use.SSL", "true"),
                Map.entry("hive.server2.keystore.path", keys.toString()),
                Map.entry("hive.server2.keystore.password", STORE_PASSWORD),
                Map.entry("hive.server2.transport.mode", "all"),
                Map.entry("hive.server2.thrift.http.port", String.valueOf(home.claimPort("hive-http"))),
                Map.entry("hive.metastore.sasl.enabled", "true"),
                Map.entry("hive.metastore.kerberos.principal", principal),
                Map.entry("hive.metastore.kerberos.keytab.file", keytab),
                Map.entry("hive.metastore.warehouse.dir", hdfs.address() + "/warehouse"),
                Map.entry("hive.metastore.warehouse.external.dir", hdfs.address() + "/external"),
                // Tez names it as the renewer of its HDFS tokens.
                Map.entry("yarn.resourcemanager.principal", principal),
                Map.entry("sandbox.password", PASSWORD));
    }

    /** Makes a key with a certificate for 127.0.0.1, and the {@link #truststore} of this name. */
    Path makeKeys(String name) throws Exception {
        Path keys = home.resolve(name + ".p12");
        String keytool = Path.of(System.getProperty("java.home"), "bin/keytool").toString();
        ProcessBuilder make = new ProcessBuilder(keytool, "-keystore", keys.toString(), "-storepass", STORE_PASSWORD);
        make.command()
                .addAll(
                        1,
                        List.of(
                                "-genkeypair",
                                "-alias",
                                name,
                                "-keyalg",
                                "EC",
                                "-dname",
                                "CN=" + name,
                                "-ext",
                                "san=ip:127.0.0.1"));
        Programs.run(make);
        KeyStore trusted = KeyStore.getInstance("JKS");
        trusted.load(null, null);
        trusted.setCertificateEntry(
                name,
                KeyStore.getInstance(keys.toFile(), STORE_PASSWORD.toCharArray())
                        .getCertificate(name));
        try (OutputStream out = Files.newOutputStream(truststore(name))) {
            trusted.store(out, TruststoreService.PASSWORD.toCharArray());
        }
        return keys;
    }

    Path truststore(String name) {
        return home.resolve(name + ".jks");
    }

    /** HiveServer2's URL, with no word of TLS or of a login. */
    String url(String transport) throws IOException {
        return transport.equals("http")
                ? "jdbc:hive2://127.0.0.1:" + home.port("hive-http") + "/default;transportMode=http;cookieAuth=false"
                : "jdbc:hive2://127.0.0.1:" + home.port("hive") + "/default";
    }

    /** Returns the site files that a client of the metastore and of HDFS needs. */
    String siteFiles() {
        return hive.siteFile() + "," + hdfs.siteFile();
    }

    @Override
    public void close() throws IOException {
        hive.kill();
        hdfs.kill();
        kdc.close();
    }
}
