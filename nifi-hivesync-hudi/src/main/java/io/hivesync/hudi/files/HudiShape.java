package io.hivesync.hudi.files;

import io.hivesync.lake.table.TableShape;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.Types;

/**
 * A table's shape, as each of its commits stores it. Hudi's own schema has no ids, by which a renamed column could be told from a new
 * one.
 *
 * @param gone each field under the names and types that it no longer has, oldest first
 */
public record HudiShape(TableShape table, List<Types.NestedField> gone) {
    private record Stored(String schema, List<TableShape.Partition> partitions, List<String> key, List<String> gone) {}

    public static HudiShape parse(String text) throws IOException {
        Stored stored = Json.decompress(text, Stored.class);
        return new HudiShape(
                new TableShape(SchemaParser.fromJson(stored.schema()), stored.partitions(), 0, stored.key()),
                stored.gone().stream()
                        .map(field -> SchemaParser.fromJson(field).columns().get(0))
                        .toList());
    }

    /** Refuses a shape that Avro would. */
    public static void requireFit(TableShape shape) throws StoreException {
        for (TableShape.Partition partition : shape.partitions()) {
            if (Character.isDigit(partition.name().charAt(0))) {
                throw StoreException.permanent("Hudi cannot have a partition column named " + partition.name()
                        + ". In Table Rules, give it a name that starts with a letter, as in day(created) as dt.");
            }
        }
    }

    public String print() {
        return Json.compress(new Stored(
                SchemaParser.toJson(schema()),
                table.partitions(),
                table.key(),
                gone.stream()
                        .map(field -> SchemaParser.toJson(new Schema(field)))
                        .toList()));
    }

    public Schema schema() {
        return table.schema();
    }

    public List<String> partitionNames() {
        return table.partitions().stream().map(TableShape.Partition::name).toList();
    }

    public List<Types.NestedField> pastColumns() {
        return Stream.concat(gone.stream(), schema().columns().stream()).toList();
    }

    public int lastColumnId() {
        return gone.stream().mapToInt(Types.NestedField::fieldId).reduce(schema().highestFieldId(), Math::max);
    }

    public HudiShape followedBy(TableShape next) {
        return new HudiShape(next, Stream.concat(gone.stream(), changedBy(next)).toList());
    }

    private Stream<Types.NestedField> changedBy(TableShape next) {
        return schema().columns().stream().filter(field -> {
            Types.NestedField later = next.schema().findField(field.fieldId());
            return later == null
                    || !later.name().equals(field.name())
                    || !later.type().equals(field.type());
        });
    }

    public boolean keepsColumnsIn(TableShape next) {
        return changedBy(next).findAny().isEmpty();
    }

    /** Returns whether the next shape only adds, moves or describes columns. Engines match the files' columns by name. */
    public boolean filesSuit(TableShape next) {
        return keepsColumnsIn(next)
                && next.partitions().equals(table.partitions())
                && next.key().equals(table.key());
    }

    /** Returns those of the later columns that read right in the files of both shapes. They may be wider than they were. */
    public List<Types.NestedField> sharedWith(HudiShape later) {
        return later.schema().columns().stream()
                .filter(field -> field.name().equals(schema().findColumnName(field.fieldId())))
                .toList();
    }
}
