package io.hivesync.mysql.capture.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.base.Utf8;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableName;
import io.hivesync.mysql.CaptureException;
import io.hivesync.mysql.FilePosition;
import io.hivesync.mysql.binlog.Landmarks;
import io.hivesync.mysql.binlog.Position;
import io.hivesync.mysql.rules.RuledColumns;
import io.hivesync.mysql.schema.SourceTable;
import io.hivesync.util.Json;
import io.hivesync.util.Redaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Converts a {@link CaptureState} to and from NiFi's state map. The position stays readable in NiFi's state view.
 * Tables are compressed JSON, cut into pieces, because ZooKeeper's provider takes 64 KB a value and 1 MB in all.
 */
public final class StateCodec {
    /** This entry says why capture as a whole is stopped. It is absent while capture runs. */
    public static final String ERROR = "error";

    static final String TRANSACTION = "transaction";

    private static final String FORMAT = "2";

    private static final int PIECE_LENGTH = 60_000;

    // This much room is left for ZooKeeper's request around the data, and for an error that is added later.
    private static final int RESERVE = 4 << 10;

    private final long limit;
    private final StateBlocks<Shape> shapes = shapeBlocks(comment -> comment);
    private final StateBlocks<Shape> bareShapes = shapeBlocks(ColumnComments::asPlaceholder);
    private final StateBlocks<TableProgress> progress = new StateBlocks<>(Json::tree);

    /** The part of a table's state that rarely changes, which is most of it. */
    record Shape(@Nullable SourceTable shape, @Nullable TableDefinition definition, RuledColumns ruled) {}

    /** The part of a table's state that changes often. Its generation is stored as "life", without the definition. */
    record TableProgress(
            TableName name,
            CaptureState.@Nullable StoredGeneration life,
            Set<CaptureState.Flag> marks,
            String problem) {}

    record Rest(CaptureState.Notes notes, CaptureState.EventCount events, Landmarks landmarks) {}

    /** A state that would be larger than the limit is encoded without column comments. */
    StateCodec(long limit) {
        this.limit = limit;
    }

    private static StateBlocks<Shape> shapeBlocks(UnaryOperator<String> comments) {
        return new StateBlocks<>(block -> PackedColumns.pack(Json.tree(block), comments));
    }

    /** Returns the bytes that NiFi's ZooKeeper provider writes for a state. */
    public static long sizeOf(Map<String, String> stored) {
        long bytes = 5;
        for (Map.Entry<String, String> entry : stored.entrySet()) {
            bytes += 6 + Utf8.encodedLength(entry.getKey()) + Utf8.encodedLength(entry.getValue());
        }
        return bytes;
    }

    boolean fits(Map<String, String> stored) {
        return sizeOf(stored) + RESERVE <= limit;
    }

    synchronized Map<String, String> encode(CaptureState state) {
        Map<String, String> stored = new TreeMap<>();
        stored.put("format", FORMAT);
        stored.put("source", state.source());
        stored.put("epoch", Long.toString(state.epoch()));
        stored.put(TRANSACTION, Long.toString(state.transaction()));
        stored.put("batch", Long.toString(state.batch()));
        Position position = state.position();
        stored.put("binlog.server", position.serverId());
        stored.put("binlog.file", position.file().file());
        stored.put("binlog.offset", Long.toString(position.file().offset()));
        if (position.gtids() != null) {
            stored.put("binlog.gtids", position.gtids());
        }

        List<Shape> allShapes = new ArrayList<>();
        List<TableProgress> allProgress = new ArrayList<>();
        for (CaptureState.Table table : state.tables()) {
            CaptureState.StoredGeneration generation = table.generation();
            allShapes.add(new Shape(table.shape(), generation == null ? null : generation.definition(), table.ruled()));
            allProgress.add(
                    new TableProgress(table.name(), withDefinition(generation, null), table.flags(), table.problem()));
        }
        putPieces(stored, "tables", progress.print(allProgress));
        putPieces(stored, "notes", Json.compress(new Rest(state.notes(), state.events(), state.landmarks())));
        Map<String, String> whole = new TreeMap<>(stored);
        putPieces(whole, "shapes", shapes.print(allShapes));
        if (fits(whole)) {
            return whole;
        }
        putPieces(stored, "shapes", bareShapes.print(allShapes));
        return stored;
    }

    static CaptureState.@Nullable StoredGeneration withDefinition(
            CaptureState.@Nullable StoredGeneration generation, @Nullable TableDefinition definition) {
        return generation == null
                ? null
                : new CaptureState.StoredGeneration(
                        generation.id(),
                        definition,
                        generation.selection(),
                        generation.chain(),
                        generation.rest(),
                        generation.others());
    }

    /** Returns nothing if capture has not yet stored a position. */
    public static Optional<CaptureState> decode(Map<String, String> stored) {
        if (!stored.containsKey("format")) {
            return Optional.empty();
        }
        if (!List.of(Format1Upgrade.NUMBER, FORMAT).contains(stored.get("format"))) {
            throw new CaptureException("The state has format " + stored.get("format")
                    + ", which a newer HiveSync wrote. Install that version again.");
        }
        try {
            return Optional.of(read(stored));
        } catch (IOException | IllegalArgumentException e) {
            throw new CaptureException(
                    "The state is damaged: " + Redaction.describe(e) + ". " + CaptureException.COPY_AGAIN);
        }
    }

    private static CaptureState read(Map<String, String> stored) throws IOException {
        List<Shape> allShapes = StateBlocks.parse(
                joined(stored, "shapes"),
                json -> List.of(Json.parse(PackedColumns.unpack(Json.parse(json, JsonNode.class)), Shape[].class)));
        List<TableProgress> allProgress =
                StateBlocks.parse(joined(stored, "tables"), json -> List.of(Json.parse(json, TableProgress[].class)));
        if (allShapes.size() != allProgress.size()) {
            throw new IllegalArgumentException("it has more or fewer shapes than tables");
        }
        List<CaptureState.Table> tables = new ArrayList<>();
        for (TableProgress table : allProgress) {
            Shape shape = allShapes.get(tables.size());
            CaptureState.StoredGeneration generation = withDefinition(table.life(), shape.definition());
            tables.add(new CaptureState.Table(
                    table.name(), shape.shape(), generation, table.marks(), shape.ruled(), table.problem()));
        }
        if (Format1Upgrade.NUMBER.equals(stored.get("format"))) {
            tables.replaceAll(Format1Upgrade::upgraded);
        }
        Rest rest = Json.decompress(joined(stored, "notes"), Rest.class);
        FilePosition file =
                new FilePosition(text(stored, "binlog.file"), Long.parseLong(text(stored, "binlog.offset")));
        return new CaptureState(
                text(stored, "source"),
                Long.parseLong(text(stored, "epoch")),
                Long.parseLong(text(stored, TRANSACTION)),
                Long.parseLong(text(stored, "batch")),
                new Position(file, stored.get("binlog.gtids"), text(stored, "binlog.server")),
                tables,
                rest.notes(),
                rest.events(),
                rest.landmarks());
    }

    private static String text(Map<String, String> stored, String key) {
        String value = stored.get(key);
        if (value == null) {
            throw new IllegalArgumentException("it has no " + key);
        }
        return value;
    }

    private static void putPieces(Map<String, String> stored, String key, String text) {
        int number = 0;
        for (String piece : Splitter.fixedLength(PIECE_LENGTH).split(text)) {
            stored.put(key + "." + number++, piece);
        }
    }

    private static String joined(Map<String, String> stored, String key) {
        StringBuilder text = new StringBuilder(text(stored, key + ".0"));
        for (int piece = 1; stored.containsKey(key + "." + piece); piece++) {
            text.append(stored.get(key + "." + piece));
        }
        return text.toString();
    }
}
