package io.hivesync.hudi.files;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.hivesync.lake.layout.LakeValues;
import io.hivesync.lake.table.TableShape;
import io.hivesync.model.PartitionNaming;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Gives each row Hudi's record key and partition path. */
public final class RowPlaces {
    private static final Pattern SPECIAL = Pattern.compile("[\\\\,]");

    private final List<Types.NestedField> columns;
    private final List<TableShape.Partition> partitions;
    private final List<PartitionNaming> namings;
    private final int[] partitionPositions;
    private final int[] keyPositions;

    public RowPlaces(HudiShape shape) {
        this.columns = shape.schema().columns();
        ToIntFunction<String> positionOf =
                name -> columns.indexOf(shape.schema().asStruct().field(name));
        this.partitions = shape.table().partitions();
        this.namings = partitions.stream()
                .map(one -> one.spelling() == null
                        ? PartitionNaming.of(one.unit())
                        : one.spelling().of(one.name(), partitions.size()))
                .toList();
        this.partitionPositions = partitions.stream()
                .map(TableShape.Partition::column)
                .mapToInt(positionOf)
                .toArray();
        this.keyPositions = shape.table().key().stream().mapToInt(positionOf).toArray();
    }

    public boolean hasPartitions() {
        return !partitions.isEmpty();
    }

    /** No value needs an escape. */
    public String partitionOf(StructLike row) {
        StringJoiner path = new StringJoiner("/");
        for (int level = 0; level < partitionPositions.length; level++) {
            TableShape.Partition partition = partitions.get(level);
            path.add(partition.name() + "=" + namings.get(level).valueOf(textOf(row, partitionPositions[level])));
        }
        return path.toString();
    }

    /** Returns the value of each level of a path. */
    public static List<String> valuesOf(String partition) {
        return Splitter.on('/')
                .omitEmptyStrings()
                .splitToStream(partition)
                .map(level -> level.substring(level.indexOf('=') + 1))
                .toList();
    }

    /** Spells a key as Hudi's own generators do, but so that no two rows get the same. It returns null for a row with no whole key. */
    @Nullable
    String keyOf(StructLike row) {
        if (keyPositions.length == 1) {
            String text = textOf(row, keyPositions[0]);
            return text == null || !(text.isEmpty() || text.startsWith("\\")) ? text : "\\" + text;
        }
        StringJoiner key = new StringJoiner(",");
        for (int position : keyPositions) {
            String text = textOf(row, position);
            if (text == null) {
                return null;
            }
            key.add(columns.get(position).name() + ":" + SPECIAL.matcher(text).replaceAll("\\\\$0"));
        }
        return Strings.emptyToNull(key.toString());
    }

    private @Nullable String textOf(StructLike row, int position) {
        Object value = row.get(position, Object.class);
        return value == null ? null : LakeValues.textOf(columns.get(position).type(), value);
    }
}
