package io.hivesync.hudi.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.lake.table.TableShape;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowPlacesTest {
    private static final List<String> PIECES = List.of("", "a", ",", ":", "\\", ",b:", "b");

    private static String textOf(Random random) {
        return Stream.generate(() -> PIECES.get(random.nextInt(PIECES.size())))
                .limit(random.nextInt(4))
                .collect(joining());
    }

    @ParameterizedTest
    @ValueSource(strings = {"a", "a b"})
    void twoRowsGetTheSameRecordKeyOnlyIfTheirKeysAreEqual(String columns) {
        List<String> key = List.of(columns.split(" "));
        Schema schema = new Schema(
                Types.NestedField.optional(1, "a", Types.StringType.get()),
                Types.NestedField.optional(2, "b", Types.StringType.get()));
        RowPlaces places = new RowPlaces(new HudiShape(new TableShape(schema, List.of(), 0, key), List.of()));
        Random random = new Random(1);
        Map<String, List<Object>> seen = new HashMap<>();
        for (int trial = 0; trial < 20_000; trial++) {
            GenericRecord row = GenericRecord.create(schema);
            row.set(0, textOf(random));
            row.set(1, textOf(random));
            List<Object> values = key.stream().map(row::getField).toList();

            assertThat(places.keyOf(row)).isNotEmpty();
            assertThat(seen.computeIfAbsent(places.keyOf(row), any -> values)).isEqualTo(values);
        }
    }
}
