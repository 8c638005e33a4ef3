package io.hivesync.hudi.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Repertoire;
import io.hivesync.lake.layout.LakeColumns;
import io.hivesync.lake.table.TableShape;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hudi.common.model.HoodieRecord;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class AvroColumnsTest {
    private static final List<String> PIECES =
            List.of("a", "A", "2", "_", " ", "$", "-", "é", "订", "٣", "😀", "_hoodie_", "_hoodie_file_name", "_hs_seq");

    @ParameterizedTest
    @EnumSource(names = {"AVRO", "AVRO_LATIN1"})
    void avroTakesTheNamesOfAnyColumns(ColumnNaming naming) {
        Random random = new Random(1);
        for (int trial = 0; trial < 2_000; trial++) {
            List<Column> columns = new ArrayList<>();
            Stream.generate(() -> random.ints(1 + random.nextInt(3), 0, PIECES.size())
                            .mapToObj(PIECES::get)
                            .collect(joining()))
                    .distinct()
                    .limit(6)
                    .forEach(name -> columns.add(Column.of(columns.size() + 1, name, ColumnType.TEXT)));
            TableShape shape = new TableShape(
                    new LakeColumns(naming).schemaOf(TableDefinition.of(columns, List.of())), List.of(), 0, List.of());

            String written =
                    new AvroColumns(new HudiShape(shape, List.of())).written().toString();

            assertThat(new org.apache.avro.Schema.Parser().parse(written).getFields())
                    .as("%s", columns)
                    .map(field -> field.name())
                    .filteredOn(name -> name.startsWith("_hoodie_"))
                    .isEqualTo(HoodieRecord.HOODIE_META_COLUMNS);
            assertThat(naming == ColumnNaming.AVRO || Repertoire.LATIN1.holds(written))
                    .as(written)
                    .isTrue();
        }
    }
}
