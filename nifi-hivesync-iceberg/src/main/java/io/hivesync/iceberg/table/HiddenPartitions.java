package io.hivesync.iceberg.table;

import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.lake.table.TableShape;
import io.hivesync.model.Names;
import io.hivesync.store.StoreException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.UnboundTerm;
import org.apache.iceberg.expressions.UnboundTransform;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;

/** Turns the partitions and buckets of Table Rules into Iceberg's hidden partitioning. */
public final class HiddenPartitions {
    private static final String BUCKET = Names.OWN_PREFIX + "bucket";

    /** One field of a partition spec. */
    private record Field(String name, int source, String transform) {}

    private HiddenPartitions() {}

    private static Map<String, UnboundTerm<?>> termsOf(TableShape shape) throws StoreException {
        Map<String, UnboundTerm<?>> terms = new LinkedHashMap<>();
        for (TableShape.Partition partition : shape.partitions()) {
            Types.NestedField column = shape.schema().asStruct().field(partition.column());
            Transform<Object, ?> transform =
                    switch (partition.unit()) {
                        case VALUE -> Transforms.identity();
                        case YEAR -> Transforms.year();
                        case MONTH -> Transforms.month();
                        case DAY -> Transforms.day();
                        case HOUR -> Transforms.hour();
                    };
            if (!transform.canTransform(column.type())) {
                throw StoreException.permanent(
                        "Iceberg cannot partition by " + partition.unit().label() + " of " + column.name()
                                + ", whose type is " + column.type() + ". Change partition-by in Table Rules.");
            }
            terms.put(partition.name(), Expressions.transform(column.name(), transform));
        }
        if (shape.buckets() > 0) {
            terms.put(BUCKET, Expressions.bucket(shape.key().get(0), shape.buckets()));
        }
        return terms;
    }

    /** Returns the spec of a new table. */
    public static PartitionSpec specOf(TableShape shape) throws StoreException {
        TableMetadata unpartitioned =
                TableMetadata.newTableMetadata(shape.schema(), PartitionSpec.unpartitioned(), "nowhere", Map.of());
        Table trial = Draft.detached(unpartitioned);
        follow(trial, shape);
        return trial.spec();
    }

    /** Gives the table the shape's partitions, for the files that are written from now on. */
    static void follow(Table draft, TableShape shape) throws StoreException {
        Map<String, UnboundTerm<?>> terms = termsOf(shape);
        List<Field> wanted = terms.entrySet().stream()
                .map(term -> new Field(
                        term.getKey(),
                        shape.schema()
                                .asStruct()
                                .field(term.getValue().ref().name())
                                .fieldId(),
                        ((UnboundTransform<?, ?>) term.getValue()).transform().toString()))
                .toList();
        List<Field> present = draft.spec().fields().stream()
                .map(field -> new Field(
                        field.name(), field.sourceId(), field.transform().toString()))
                .toList();
        if (!wanted.equals(present)) {
            clear(draft);
            UpdatePartitionSpec update = draft.updateSpec();
            terms.forEach(update::addField);
            update.commit();
        }
    }

    static void clear(Table draft) {
        if (!draft.spec().fields().isEmpty()) {
            UpdatePartitionSpec update = draft.updateSpec();
            draft.spec().fields().forEach(field -> update.removeField(field.name()));
            update.commit();
        }
    }
}
