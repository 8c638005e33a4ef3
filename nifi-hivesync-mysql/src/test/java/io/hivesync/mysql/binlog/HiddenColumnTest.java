package io.hivesync.mysql.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.model.Row;
import io.hivesync.mysql.catalog.RowCodec;
import io.hivesync.mysql.catalog.RowLayout;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.mysql.schema.Storage;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Alibaba Cloud RDS gives a table without a key a row id, which only row events show. These events are made up to match. */
class HiddenColumnTest {
    private static final String TABLE_ID_AND_FLAGS = "010000000000" + "0100";

    private static Event event(int type, String body) {
        byte[] bytes = HexFormat.of().parseHex("00".repeat(Event.HEADER_LENGTH) + body);
        bytes[4] = (byte) type;
        return new Event(bytes, 0, bytes.length);
    }

    @Test
    void aHiddenLastColumnIsReadPast() throws SQLException {
        SourceType integer = new SourceType("int", false, 0, 0, "", "", List.of());
        SourceColumn column =
                new SourceColumn(1, "n", integer, true, SourceColumn.Filling.GIVEN, "", null, null, false);
        RowCodec codec = new RowCodec(
                new SourceTable(1, 1, List.of(column), List.of(), List.of(), "utf8mb4", "", Storage.UNKNOWN),
                List.of(),
                null);
        // d.t, with an INT and a BIGINT.
        List<Field> fields = TableMap.of(
                        event(19, TABLE_ID_AND_FLAGS + "016400" + "017400" + "02" + "0308" + "00" + "01"))
                .fields();
        RowImages images = new RowsEvent(event(
                        30,
                        TABLE_ID_AND_FLAGS + "0200" + "02" + "03"
                                + "00" + "07000000" + "0100000000000000"
                                + "01" + "0200000000000000"))
                .images();

        // Only the catalog can say that the further field is the last one.
        assertThat(RowLayout.of(codec, fields)).isEqualTo(new RowLayout(fields, -1, false));
        assertThat(images.areWhole()).isTrue();
        assertThat(List.of(codec.fromBinlog(images.rows(), fields), codec.fromBinlog(images.rows(), fields)))
                .containsExactly(Row.of(7), Row.of((Object) null));
        assertThat(images.rows().hasRemaining()).isFalse();
    }
}
