package io.hivesync.lake.write;

import io.hivesync.lake.layout.LakeLayout;
import io.hivesync.model.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Works out how a table's schema follows a new definition, and whether its files still read right then. */
record SchemaChange(Schema schema, boolean needsRewrite) {
    /**
     * @param columns the field that each column of the new definition continues, if any
     * @param lastId the highest field id that the table has ever had
     */
    static SchemaChange of(
            LakeLayout old, TableDefinition next, IntFunction<Types.@Nullable NestedField> columns, int lastId) {
        int id = lastId;
        List<Types.NestedField> fields = new ArrayList<>();
        boolean rewrites = false;
        for (Types.NestedField wanted : old.columns().schemaOf(next).columns()) {
            int place = fields.size();
            boolean ofSource = place < next.columns().size();
            Types.NestedField earlier = ofSource ? columns.apply(place) : old.field(wanted.name());
            if (earlier != null && !ofSource) {
                fields.add(earlier);
            } else if (earlier != null
                    && TypeUtil.isPromotionAllowed(earlier.type(), wanted.type().asPrimitiveType())) {
                fields.add(Types.NestedField.optional(earlier.fieldId(), wanted.name(), wanted.type(), wanted.doc()));
            } else {
                fields.add(Types.NestedField.optional(++id, wanted.name(), wanted.type(), wanted.doc()));
                // Format 3 has defaults, but Flink reads them as NULL.
                rewrites |= earlier != null
                        || !ofSource
                        || next.columns().get(place).initial() != null;
            }
        }
        Set<String> ours = Stream.concat(old.columns().schemaOf(old.definition()).columns().stream(), fields.stream())
                .map(Types.NestedField::name)
                .collect(Collectors.toSet());
        old.schema().columns().stream()
                .filter(field -> !ours.contains(field.name()))
                .forEach(fields::add);
        return new SchemaChange(new Schema(fields), rewrites);
    }
}
