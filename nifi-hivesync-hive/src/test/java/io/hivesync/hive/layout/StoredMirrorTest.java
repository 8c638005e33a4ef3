package io.hivesync.hive.layout;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.HiveName;
import io.hivesync.testing.StoredJson;
import io.hivesync.util.Compressed;
import io.hivesync.util.Json;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Pins the table properties of a mirror. {@link StoredJson} says what a failure means. */
class StoredMirrorTest {
    private static final String TARGET =
            "%7B%22table%22:%7B%22database%22:%22lake%22%2C%22table%22:%22sales%22%7D%2C%22mode%22:%22MIRROR%22%2C%22shards%22:false%2C%22existing%22:false%7D";
    private static final Map<String, String> OWNER = Map.ofEntries(
            entry("hivesync.format", "1"),
            entry("hivesync.flow", "main+flow"),
            entry("hivesync.time.zone", "Europe/Berlin"),
            entry("hivesync.source", "db1:3306"),
            entry("hivesync.source.database", "shop"),
            entry("hivesync.source.table", "orders"),
            entry("hivesync.target", TARGET),
            entry("hivesync.own.folder", "true"),
            entry("hivesync.table.created", StoredJson.SEQUENCE_TEXT),
            entry("hivesync.table.named", StoredJson.SEQUENCE_TEXT),
            entry("hivesync.table.first.database", "shop"),
            entry("hivesync.table.first.name", "orders"),
            entry("hivesync.table.first.named", StoredJson.SEQUENCE_TEXT),
            entry("hivesync.table.first.target", TARGET));
    private static final String LAYOUT = StoredJson.compact("""
            {"table":%s,"dropped":[%s],"order":[2,-1,-2,-3],"spelling":"READABLE"}""", StoredJson.DEFINITION, StoredJson.COLUMN);

    @Test
    void whoseItIs() throws Exception {
        Map<String, String> properties = new HashMap<>(OWNER);
        properties.put("hivesync.layout", Compressed.of(LAYOUT));

        MirrorTable table =
                MirrorTable.of(new HiveName("lake", "sales"), properties).orElseThrow();

        assertThat(table.owner().table()).isEqualTo(StoredJson.tableId());
        assertThat(table.owner().toProperties()).isEqualTo(OWNER);
        assertThat(Json.print(table.layout())).isEqualTo(LAYOUT);
    }

    @Test
    void itsLayoutAndTheOneThatItIsChangingTo() {
        MirrorLayout layout = StoredJson.read(LAYOUT, MirrorLayout.class);

        assertThat(MirrorTable.at(layout))
                .isEqualTo(Map.of("hivesync.layout", Compressed.of(LAYOUT), "hivesync.layout.next", "none"));
        assertThat(MirrorTable.headingFor(layout)).isEqualTo(Map.of("hivesync.layout.next", Compressed.of(LAYOUT)));
        assertThat(StoredJson.enumsIn(layout))
                .containsExactlyInAnyOrder(
                        StoredJson.COLUMN_TYPES,
                        StoredJson.PARTITION_UNITS,
                        "PLAIN READABLE COMPACTABLE LATIN1 AVRO AVRO_LATIN1");
    }
}
