package io.hivesync.it.security;

import io.hivesync.it.support.Relay;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.hadoop.minikdc.MiniKdc;
import org.apache.kerby.kerberos.kerb.keytab.Keytab;
import org.apache.kerby.kerberos.kerb.keytab.KeytabEntry;
import org.apache.kerby.kerberos.kerb.type.KerberosTime;
import org.apache.kerby.kerberos.kerb.type.base.EncryptionKey;
import org.apache.kerby.kerberos.kerb.type.base.EncryptionType;
import org.apache.kerby.kerberos.kerb.type.base.PrincipalName;

/** A MiniKdc in this JVM. Clients reach it through a relay, so that it can be away for them alone. */
final class Kdc implements AutoCloseable {
    static final String REALM = "EXAMPLE.COM";
    static final String SETTINGS_PROPERTY = "java.security.krb5.conf";

    private final Path folder;
    private final MiniKdc kdc;
    private final Relay relay;

    Kdc(Path folder, String... principals) throws Exception {
        this.folder = Files.createDirectories(folder);
        Properties settings = MiniKdc.createConf();
        settings.setProperty(MiniKdc.KDC_BIND_ADDRESS, "127.0.0.1");
        settings.setProperty(MiniKdc.MIN_TICKET_LIFETIME, "1");
        kdc = new MiniKdc(settings, folder.toFile());
        kdc.start();
        relay = new Relay(kdc.getPort());
        for (String principal : principals) {
            kdc.createPrincipal(keytab(principal).toFile(), principal);
        }
    }

    Path keytab(String principal) {
        return folder.resolve(principal.split("/")[0] + ".keytab");
    }

    /** A keytab that names any principal, with a key that the KDC does not have. */
    Path outdatedKeytab(String principal) throws Exception {
        Keytab keytab = new Keytab();
        var type = EncryptionType.AES128_CTS_HMAC_SHA1_96;
        keytab.addEntry(new KeytabEntry(
                new PrincipalName(principal + "@" + REALM),
                KerberosTime.now(),
                1,
                new EncryptionKey(type, new byte[16])));
        Path file = folder.resolve("outdated-" + principal + ".keytab");
        keytab.store(file.toFile());
        return file;
    }

    Path serverSettings() throws IOException {
        return settings("servers", kdc.getPort(), Duration.ofHours(10));
    }

    /** A krb5.conf whose users get tickets of this lifetime. */
    Path clientSettings(Duration lifetime) throws IOException {
        return settings("clients-" + lifetime.toSeconds(), relay.port(), lifetime);
    }

    private Path settings(String name, int port, Duration lifetime) throws IOException {
        return Files.writeString(folder.resolve(name + ".conf"), """
                [libdefaults]
                  default_realm = %1$s
                  dns_lookup_kdc = false
                  udp_preference_limit = 1
                  ticket_lifetime = %3$ds
                [realms]
                  %1$s = {
                    kdc = 127.0.0.1:%2$d
                  }
                """.formatted(REALM, port, lifetime.toSeconds()));
    }

    void leave() {
        relay.dieAfter(0);
    }

    void comeBack() {
        relay.dieAfter(Integer.MAX_VALUE);
    }

    @Override
    public void close() throws IOException {
        relay.close();
        kdc.stop();
        System.clearProperty(SETTINGS_PROPERTY);
    }
}
