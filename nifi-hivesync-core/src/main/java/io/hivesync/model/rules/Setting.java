package io.hivesync.model.rules;

import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One thing that a rule can say of its tables.
 *
 * @param <T> the type of its value
 */
@SuppressWarnings("UnusedTypeParameter") // It types the values that a rule holds under this key.
public final class Setting<T> {
    public static final Setting<String> TARGET_DATABASE = new Setting<>();
    public static final Setting<String> TARGET_TABLE = new Setting<>();
    public static final Setting<List<String>> KEY = new Setting<>();
    public static final Setting<List<String>> EXCLUDE = new Setting<>();
    public static final Setting<List<String>> INCLUDE = new Setting<>();
    public static final Setting<Map<String, Mask>> MASK = new Setting<>();
    public static final Setting<Map<String, String>> RENAME = new Setting<>();
    public static final Setting<Condition> WHERE = new Setting<>();
    public static final Setting<List<PartitionRule>> PARTITIONS = new Setting<>();
    public static final Setting<Boolean> RESPELLS = new Setting<>();
    public static final Setting<Integer> BUCKETS = new Setting<>();
    public static final Setting<Boolean> SHARDS = new Setting<>();
    public static final Setting<Set<Rule.Mode>> MODES = new Setting<>();
    public static final Setting<Boolean> SOFT_DELETES = new Setting<>();
    public static final Setting<Boolean> PARQUET = new Setting<>();
    public static final Setting<Boolean> EXISTING = new Setting<>();
    public static final Setting<Boolean> COPY = new Setting<>();

    private Setting() {}
}
