package io.hivesync.hive.acid;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.hadoop.metastore.Metastore;
import java.io.IOException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.orc.TypeDescription;

/** Turns the cells of a table's partition columns into the text that Hive names a partition by. */
public final class Partitioning {
    // These are the limits of common file systems, and of the metastore's column for a partition's name.
    private static final int LONGEST_FOLDER = 255;
    private static final int LONGEST_NAME = 767;

    private final Table table;
    private final TypeDescription columns = TypeDescription.createStruct();
    private final String absent;
    private final Pattern allowed;

    public Partitioning(Metastore metastore, AcidTable acid) throws IOException {
        table = acid.description();
        for (FieldSchema key : table.getPartitionKeys()) {
            if (key.getType().matches("binary|interval.*|.* zone")) {
                throw new UnfitTable("is partitioned by the " + key.getType() + " column " + key.getName());
            }
            columns.addField(key.getName(), TypeDescription.fromString(key.getType()));
        }
        boolean partitioned = table.getPartitionKeysSize() > 0;
        absent = partitioned ? Partitions.defaultValue(metastore) : "";
        String pattern = partitioned ? Partitions.allowedValues(metastore) : "";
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
            case TIMESTAMP ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME
                        .format((LocalDateTime) cell)
                        .replace('T', ' ');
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
