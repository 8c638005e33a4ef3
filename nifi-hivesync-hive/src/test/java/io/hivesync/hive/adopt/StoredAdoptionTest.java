package io.hivesync.hive.adopt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.testing.StoredJson;
import java.net.URLDecoder;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins the table properties of an existing table that a flow has taken over. {@link StoredJson} says what a failure means. */
class StoredAdoptionTest {
    private static final String COLUMNS = StoredJson.compact("""
            {"since":%1$s,"life":%1$s,"shape":%2$s,"names":{"2":"amount"},"former":["tax"]}""", StoredJson.SEQUENCE, StoredJson.DEFINITION);

    @Test
    void itsProperties() {
        Adoption adoption = new Adoption(
                "mirror", "db1:3306/shop.orders", ZoneId.of("UTC"), StoredJson.read(COLUMNS, Adoption.Columns.class));

        Map<String, String> properties = new HashMap<>(adoption.toProperties());

        assertThat(StoredJson.uncompressed(URLDecoder.decode(properties.remove("hivesync.adopted"), UTF_8)))
                .isEqualTo(COLUMNS);
        assertThat(properties)
                .isEqualTo(Map.of(
                        "hivesync.format",
                        "1",
                        "hivesync.flow",
                        "mirror",
                        "hivesync.time.zone",
                        "UTC",
                        "hivesync.origin",
                        "db1:3306/shop.orders"));
    }
}
