package io.hivesync.lake.table;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.hivesync.model.PartitionSpelling;
import io.hivesync.model.Placement;
import java.util.List;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A table's columns, and how its rows are spread and known. A field keeps its id through a change of shape if it keeps its values.
 *
 * @param buckets 0 for none. They go by the key's first column.
 * @param key the columns in which no two rows are equal, if there are such
 */
public record TableShape(Schema schema, List<Partition> partitions, int buckets, List<String> key) {
    /**
     * A level of partitions, and the column that it follows.
     *
     * @param spelling null unless its values are text, in a format that names folders by them
     */
    public record Partition(
            String name,
            String column,
            Placement.Unit unit,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            PartitionSpelling spelling) {}
}
