package io.hivesync.hive.pool;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Properties;
import org.apache.hive.jdbc.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HiveUrlTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:hive2://a:1,b:2/db;transportMode=http?tez.queue.name=etl#v=1",
                "\uFEFF jdbc:hive2:// a:1 , b : 2 / db ; transportMode = http ;\r\n ? tez.queue.name = etl # v=1\n",
                "JDBC:Hive2://a:1,b:2/db;TRANSPORTMODE=http?tez.queue.name=etl#v=1",
                "jdbc:hive2://a:1,b:2/db?hive.server2.transport.mode=http;tez.queue.name=etl#v=1"
            })
    void readsAUrlAsTyped(String typed) {
        assertThat(HiveUrl.parse(typed).forDriver())
                .isEqualTo("jdbc:hive2://a:1,b:2/db;transportMode=http?tez.queue.name=etl#v=1");
    }

    @Test
    void givesTheDriverEveryCharacterOfAValue() throws Exception {
        String url = HiveUrl.parse("jdbc:hive2://[::1]:1;sslTrustStore=C:\\my keys\\100%é.jks;auth=NOSASL")
                .forDriver();

        assertThat(Utils.extractURLComponents(url, new Properties()).getSessionVars())
                .containsEntry("sslTrustStore", "C:\\my keys\\100%é.jks")
                .containsEntry("auth", "noSasl");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:mysql://h/db?password=s3cret | does not start with jdbc:hive2://
            jdbc:hive://h:10000               | does not start with jdbc:hive2://
            jdbc:hive2://                     | names no host
            jdbc:hive2:///db;password=s3cret  | names no host
            jdbc:hive2://me:s3cret@h:10000    | not host or host:port
            jdbc:hive2://h:70000              | not host or host:port
            jdbc:hive2://h/db;s3cret          | not name=value
            jdbc:hive2://h/;ssl=true;ssl=no   | gives ssl two values
            """)
    void refusesWithTheCauseAndNoPassword(String typed, String cause) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> HiveUrl.parse(typed))
                .withMessageContaining(cause)
                .withMessageNotContaining("s3cret");
    }
}
