package io.hivesync.hive.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.kerberos.KerberosLogin;
import java.util.List;
import javax.security.auth.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HiveLoginTest {
    private static final String PRINCIPAL = ";principal=hive/_HOST@A.COM";

    private final HiveLogin password = new HiveLogin("ann", "s3cret", Identity.LOCAL, null);
    private final HiveLogin trusting = new HiveLogin("ann", "s3cret", Identity.LOCAL, List::of);
    private final HiveLogin kerberos = new HiveLogin("", "", new KerberosLogin(Subject::new, warning -> {}), null);

    @Test
    void sendsAPasswordAsClearTextOnlyWhereTheUserSaysSo() {
        assertThat(password.fit(url(";SSL = False"), url(";SSL = False")).usesTls())
                .isFalse();
        assertThatThrownBy(() -> password.fit(url(""), url(""))).hasMessageContaining("clear text");
        // As ZooKeeper publishes it.
        assertThatThrownBy(() -> password.fit(url(";ssl=false"), url(""))).hasMessageContaining("clear text");
    }

    @Test
    void aTruststoreTurnsTlsOn() {
        assertThat(trusting.withTls(url("")).usesTls()).isTrue();
        assertThat(password.withTls(url(";sslTrustStore=/a.jks")).usesTls()).isTrue();
        assertThatThrownBy(() -> trusting.withTls(url(";ssl=false"))).hasMessageContaining("Remove one");
        assertThatThrownBy(() -> trusting.withTls(url(";sslTrustStore=/a.jks"))).hasMessageContaining("Remove one");
    }

    @Test
    void aPasswordServesOnAServerThatAlsoHasKerberos() {
        HiveUrl both = url(";ssl=true" + PRINCIPAL);
        assertThat(password.fit(both, both).parameters()).containsOnlyKeys("ssl");
    }

    @Test
    void leavesOutTheKerberosModeThatFailsOnNewJavas() {
        HiveUrl copied = url(PRINCIPAL + ";auth=kerberos;kerberosauthtype=fromSubject");
        assertThat(kerberos.fit(copied, copied).parameters()).containsOnlyKeys("principal", "auth");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ;ssl=true                               | does not ask for Kerberos
            ;principal=hive/_HOST@A.COM;auth=noSasl | does not ask for Kerberos
            ;principal=nifi@A.COM                   | and not NiFi's
            """)
    void neverConnectsAnonymouslyInPlaceOfKerberos(String options, String reason) {
        assertThatThrownBy(() -> new HiveConnector(url(options), kerberos)).hasMessageContaining(reason);
    }

    private static HiveUrl url(String options) {
        return HiveUrl.parse("jdbc:hive2://h:1/default" + options);
    }
}
