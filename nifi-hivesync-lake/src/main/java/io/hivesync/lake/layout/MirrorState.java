package io.hivesync.lake.layout;

import com.google.common.collect.Sets;
import io.hivesync.hadoop.metastore.Ownership;
import io.hivesync.lake.table.TableDraft;
import io.hivesync.lake.table.TableState;
import io.hivesync.model.HiveName;
import io.hivesync.model.TableDefinition;
import io.hivesync.store.StoreException;
import io.hivesync.util.Json;
import java.io.IOException;
import java.time.DateTimeException;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;

/**
 * What a mirror's properties say. They change in the same commit as its rows.
 *
 * @param sealedFor the mirror into which this new copy is being put. It takes no more rows from then on.
 */
public record MirrorState(
        Ownership owner,
        LakeColumns columns,
        TableDefinition definition,
        @Nullable HiveName sealedFor) {
    private static final String DEFINITION = "hivesync.definition";
    private static final String SEALED = "hivesync.sealed.for";

    /** Returns nothing for a table that HiveSync did not make. */
    public static Optional<MirrorState> of(HiveName name, TableState table) throws StoreException {
        Map<String, String> properties = table.properties();
        try {
            Ownership owner = Ownership.of(name, properties).orElse(null);
            if (owner == null) {
                return Optional.empty();
            }
            String sealed = properties.get(SEALED);
            return Optional.of(new MirrorState(
                    owner,
                    LakeColumns.of(properties),
                    Json.decompress(properties.getOrDefault(DEFINITION, ""), TableDefinition.class),
                    sealed == null ? null : HiveName.parse(sealed)));
        } catch (IOException | IllegalArgumentException | DateTimeException e) {
            throw StoreException.permanent("The hivesync.* properties of " + name
                    + " were changed by hand. Set them back, or drop the table to have it copied again.");
        }
    }

    public Map<String, String> toProperties() {
        Map<String, String> properties = new TreeMap<>(owner.toProperties());
        properties.putAll(columns.toProperties());
        properties.put(DEFINITION, Json.compress(definition));
        String comment = columns.commentOf(definition);
        if (!comment.isEmpty()) {
            properties.put("comment", comment);
        }
        if (sealedFor != null) {
            properties.put(SEALED, sealedFor.toString());
        }
        return properties;
    }

    /** Stores this state in place of the one that the table has. */
    public void store(TableDraft draft, MirrorState earlier) {
        Map<String, String> now = toProperties();
        draft.setProperties(now, Sets.difference(earlier.toProperties().keySet(), now.keySet()));
    }

    /** Refuses a table whose columns someone has changed. */
    public LakeLayout layoutIn(HiveName name, Schema schema) throws StoreException {
        return LakeLayout.of(name, columns, definition, schema);
    }

    public MirrorState ownedBy(Ownership other) {
        return new MirrorState(other, columns, definition, sealedFor);
    }

    public MirrorState shaped(TableDefinition other) {
        return new MirrorState(owner, columns, other, sealedFor);
    }

    public MirrorState sealed(@Nullable HiveName mirror) {
        return new MirrorState(owner, columns, definition, mirror);
    }
}
