package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hive.types.ValueParser;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.orc.TypeDescription;

/** Turns the cells of a table's partition columns into the text that Hive names a partition by. */
public final class Partitioning {
    // These are the limits of common file systems, and of the metastore's column for a partition's name.
    private static final int LONGEST_FOLDER = 255;
    private static final int LONGEST_NAME = 767;

    private final AcidTable table;
    private final TypeDescription columns = TypeDescription.createStruct();
    // This value stands for NULL and for empty text.
    private final String absent;
    private final Pattern allowed;

    public Partitioning(AcidTable table) throws IOException {
        this.table = table;
        for (FieldSchema key : table.description().getPartitionKeys()) {
            if (key.getType().matches("binary|interval.*|.* zone")) {
                throw new UnfitTable("is partitioned by the " + key.getType() + " column " + key.getName());
            }
            columns.addField(key.getName(), TypeDescription.fromString(key.getType()));
        }
        Metastore metastore = table.metastore();
        boolean partitioned = !columns.getChildren().isEmpty();
        absent = partitioned ? metastore.setting("hive.exec.default.partition.name", "__HIVE_DEFAULT_PARTITION__") : "";
        String pattern = partitioned ? metastore.setting("hive.metastore.partition.name.whitelist.pattern", "") : "";
        allowed = Pattern.compile(pattern.isEmpty() ? "(?s).*" : pattern);
    }

    /** Returns a struct of the partition columns, which is empty if there are none. */
    public TypeDescription columns() {
        return columns;
    }

    /** Returns the partition's values for the {@link Cells} of the partition columns. */
    public List<String> values(List<?> cells) {
        List<String> values = new ArrayList<>(cells.size());
        for (Object cell : cells) {
            String text = cell == null ? "" : spell(columns.getChildren().get(values.size()), cell);
            values.add(text.isEmpty() ? absent : text);
        }
        return values;
    }

    private static String spell(TypeDescription type, Object cell) {
        return switch (type.getCategory()) {
            case TIMESTAMP -> ValueParser.print((LocalDateTime) cell);
            case CHAR -> new HiveChar((String) cell, type.getMaxLength()).getPaddedValue();
            default -> cell.toString();
        };
    }

    /** Returns the first column whose value no partition can have, because of its length or its characters. */
    public Optional<String> unfitColumn(List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            String name = Partitions.name(table, values.subList(0, i + 1));
            if (name.length() > LONGEST_NAME
                    || name.substring(name.lastIndexOf('/') + 1).getBytes(UTF_8).length > LONGEST_FOLDER
                    || values.get(i).indexOf(0) >= 0
                    || !allowed.matcher(values.get(i)).matches()) {
                return Optional.of(columns.getFieldNames().get(i));
            }
        }
        return Optional.empty();
    }
}
