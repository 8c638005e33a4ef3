package io.hivesync.lake.layout;

import com.google.common.base.Strings;
import io.hivesync.columns.ColumnNaming;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.Names;
import io.hivesync.model.PartitionSpelling;
import io.hivesync.model.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Names and types a source's columns for one table. That table stores its naming, since a later table may get another.
 *
 * @param partitionValues null where no folder is named by a text of the source
 */
public record LakeColumns(ColumnNaming naming, @Nullable PartitionSpelling partitionValues) {
    private static final String PARTITION_VALUES = "hivesync.partition.values";
    private static final String NAMING = "hivesync.column.naming";

    public LakeColumns(ColumnNaming naming) {
        this(naming, null);
    }

    /** Throws an {@link IllegalArgumentException} if a property was changed by hand. */
    public static LakeColumns of(Map<String, String> properties) {
        String values = properties.get(PARTITION_VALUES);
        return new LakeColumns(
                ColumnNaming.valueOf(properties.getOrDefault(NAMING, ColumnNaming.COMPACTABLE.name())),
                values == null ? null : PartitionSpelling.valueOf(values));
    }

    public Map<String, String> toProperties() {
        return partitionValues == null
                ? Map.of(NAMING, naming.name())
                : Map.of(NAMING, naming.name(), PARTITION_VALUES, partitionValues.name());
    }

    String commentOf(TableDefinition definition) {
        return partitionValues == null ? definition.comment() : partitionValues.commentOf(definition);
    }

    /** Returns the name of each column, in the source's order. */
    public List<String> namesOf(TableDefinition definition) {
        return naming.namesOf(definition);
    }

    /** Returns the name that a source's column has unless another column has it first. */
    public String nameOf(String column) {
        return namesOf(TableDefinition.of(List.of(Column.of(1, column, ColumnType.TEXT)), List.of()))
                .get(0);
    }

    /** Returns the schema of a new mirror. */
    public Schema schemaOf(TableDefinition definition) {
        List<Types.NestedField> fields = new ArrayList<>();
        List<String> names = namesOf(definition);
        for (Column column : definition.columns()) {
            fields.add(Types.NestedField.optional(
                    fields.size() + 1,
                    names.get(fields.size()),
                    LakeValues.typeOf(column),
                    Strings.emptyToNull(column.comment())));
        }
        int id = fields.size();
        Type text = Types.StringType.get();
        fields.add(Types.NestedField.optional(
                id + 1,
                Names.RESCUED,
                Types.MapType.ofOptional(id + 4, id + 5, text, text),
                "Values that their column cannot hold"));
        fields.add(Types.NestedField.optional(id + 2, Names.SEQUENCE, text, "The change that wrote this row"));
        if (definition.needsKeyColumn()) {
            fields.add(Types.NestedField.optional(id + 3, Names.KEY, text, "The identity of this row in the source"));
        }
        return new Schema(fields);
    }
}
