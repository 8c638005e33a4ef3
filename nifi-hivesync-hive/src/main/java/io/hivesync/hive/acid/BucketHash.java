package io.hivesync.hive.acid;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.hadoop.hive.common.type.Date;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveVarchar;
import org.apache.hadoop.hive.common.type.Timestamp;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspectorUtils;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Says which bucket a row belongs in, by Hive's own hash functions. */
public final class BucketHash {
    // A ROW__ID has twelve bits for the bucket.
    private static final int MOST = 4096;

    private interface Hash {
        int of(Object cell);

        default int orZero(@Nullable Object cell) {
            return cell == null ? 0 : of(cell);
        }
    }

    private final int count;
    private final List<Integer> places = new ArrayList<>();
    private final List<Hash> hashes = new ArrayList<>();

    public BucketHash(AcidTable table) throws UnfitTable {
        StorageDescriptor storage = table.description().getSd();
        count = Math.max(storage.getNumBuckets(), 1);
        if (count > MOST) {
            throw new UnfitTable("has more than " + MOST + " buckets");
        }
        int version = "2".equals(table.properties().get("bucketing_version")) ? 2 : 1;
        for (String name : count > 1 ? storage.getBucketCols() : List.<String>of()) {
            int place = table.row().getFieldNames().indexOf(name.toLowerCase(Locale.ROOT));
            if (place < 0) {
                throw new UnfitTable("is clustered by " + name + ", which is none of its columns");
            }
            places.add(place);
            hashes.add(hash(table.row().getChildren().get(place), version));
        }
    }

    /** Returns the bucket of a row of {@link Cells}. */
    public int of(List<?> row) {
        int hash = 0;
        for (int i = 0; i < places.size(); i++) {
            hash = 31 * hash + hashes.get(i).orZero(row.get(places.get(i)));
        }
        return ObjectInspectorUtils.getBucketNumber(hash, count);
    }

    // Hive's inspectors for nested types need JDK internals that NiFi does not open.
    private static Hash hash(TypeDescription type, int version) throws UnfitTable {
        if (type.getCategory().isPrimitive()) {
            return scalar(type, version);
        }
        List<Hash> parts = new ArrayList<>();
        for (TypeDescription child : type.getChildren()) {
            // Hive hashes a map's values the old way in either version.
            boolean isMapValue = type.getCategory() == TypeDescription.Category.MAP && !parts.isEmpty();
            parts.add(hash(child, isMapValue ? 1 : version));
        }
        return switch (type.getCategory()) {
            case MAP ->
                cell -> ((Map<?, ?>) cell)
                        .entrySet().stream()
                                .mapToInt(entry -> parts.get(0).orZero(entry.getKey())
                                        ^ parts.get(1).orZero(entry.getValue()))
                                .sum();
            case UNION -> cell -> parts.get(((Cells.Tagged) cell).tag()).of(((Cells.Tagged) cell).value());
            default ->
                cell -> {
                    List<?> members = (List<?>) cell;
                    int hash = 0;
                    for (int i = 0; i < members.size(); i++) {
                        hash = 31 * hash
                                + parts.get(Math.min(i, parts.size() - 1)).orZero(members.get(i));
                    }
                    return hash;
                };
        };
    }

    @SuppressWarnings("deprecation")
    private static Hash scalar(TypeDescription type, int version) throws UnfitTable {
        if (version == 1 && type.getCategory() == TypeDescription.Category.TIMESTAMP) {
            throw new UnfitTable(
                    "is clustered by a TIMESTAMP with bucketing_version 1, whose hash depends on the zone of Hive's JVM");
        }
        if (version == 2 && type.getCategory() == TypeDescription.Category.BINARY) {
            throw new UnfitTable(
                    "is clustered by a BINARY with bucketing_version 2, whose hash depends on earlier rows");
        }
        ObjectInspector[] inspector = {
            TypeInfoUtils.getStandardJavaObjectInspectorFromTypeInfo(
                    TypeInfoUtils.getTypeInfoFromTypeString(type.toString()))
        };
        return cell -> {
            Object[] key = {inHiveForm(type, cell)};
            return version == 1
                    ? ObjectInspectorUtils.getBucketHashCodeOld(key, inspector)
                    : ObjectInspectorUtils.getBucketHashCode(key, inspector);
        };
    }

    private static Object inHiveForm(TypeDescription type, Object cell) {
        return switch (type.getCategory()) {
            case BYTE -> ((Long) cell).byteValue();
            case SHORT -> ((Long) cell).shortValue();
            case INT -> ((Long) cell).intValue();
            case CHAR -> new HiveChar((String) cell, type.getMaxLength());
            case VARCHAR -> new HiveVarchar((String) cell, type.getMaxLength());
            case DATE -> Date.ofEpochDay((int) ((LocalDate) cell).toEpochDay());
            case TIMESTAMP -> {
                Instant time = ((LocalDateTime) cell).toInstant(ZoneOffset.UTC);
                yield Timestamp.ofEpochSecond(time.getEpochSecond(), time.getNano());
            }
            default -> cell;
        };
    }
}
