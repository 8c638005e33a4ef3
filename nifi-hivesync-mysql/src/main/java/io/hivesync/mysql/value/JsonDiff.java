package io.hivesync.mysql.value;

import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.value.JsonPath.Cell;
import io.hivesync.mysql.value.JsonPath.Member;
import io.hivesync.mysql.value.JsonPath.Step;
import io.hivesync.mysql.value.JsonTree.ArrayNode;
import io.hivesync.mysql.value.JsonTree.ObjectNode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Applies the edits that MySQL logs in place of a whole JSON value under binlog_row_value_options = PARTIAL_JSON. */
public final class JsonDiff {
    private static final int REPLACE = 0;
    private static final int INSERT = 1;
    private static final int REMOVE = 2;

    private JsonDiff() {}

    /**
     * Returns the changed value as SELECT prints it.
     *
     * @param diffs exactly the diffs, without their length prefix; its position stays where it is
     * @throws IllegalArgumentException where the diffs do not fit the value
     */
    public static String apply(byte[] beforeBinaryJson, ByteBuffer diffs) {
        JsonTree document = new JsonText(beforeBinaryJson).tree();
        ByteBuffer in = diffs.duplicate().order(ByteOrder.LITTLE_ENDIAN);
        while (in.hasRemaining()) {
            int operation = Bytes.u8(in);
            List<Step> path = JsonPath.parse(Bytes.utf8(in, Bytes.packedInt(in)));
            JsonTree parent = document;
            for (Step step : path.subList(0, path.size() - 1)) {
                parent = child(parent, step);
            }
            Step last = path.get(path.size() - 1);
            switch (operation) {
                case REPLACE -> replace(parent, last, value(in));
                case INSERT -> insert(parent, last, value(in));
                case REMOVE -> remove(parent, last);
                default ->
                    throw new IllegalArgumentException("a partial JSON update has the unknown operation " + operation);
            }
        }
        StringBuilder text = new StringBuilder();
        document.print(text, 0);
        return text.toString();
    }

    private static JsonTree value(ByteBuffer in) {
        return new JsonText(Bytes.take(in, Bytes.packedInt(in))).tree();
    }

    private static JsonTree child(JsonTree parent, Step step) {
        JsonTree child = null;
        if (parent instanceof ObjectNode object && step instanceof Member key) {
            child = object.byKey().get(key.name());
        } else if (parent instanceof ArrayNode array && step instanceof Cell cell) {
            child = array.values().get(existing(array, cell));
        }
        if (child == null) {
            throw misfit();
        }
        return child;
    }

    private static void replace(JsonTree parent, Step step, JsonTree value) {
        if (parent instanceof ArrayNode array && step instanceof Cell cell) {
            array.values().set(existing(array, cell), value);
        } else {
            remove(parent, step);
            insert(parent, step, value);
        }
    }

    private static void insert(JsonTree parent, Step step, JsonTree value) {
        if (parent instanceof ArrayNode array && step instanceof Cell cell) {
            // A place outside the array means its nearer end.
            long index = Math.max(
                    0, Math.min(cell.indexIn(array.values()), array.values().size()));
            array.values().add((int) index, value);
        } else if (!(parent instanceof ObjectNode object && step instanceof Member key)
                || object.byKey().putIfAbsent(key.name(), value) != null) {
            throw misfit();
        }
    }

    private static void remove(JsonTree parent, Step step) {
        if (parent instanceof ArrayNode array && step instanceof Cell cell) {
            array.values().remove(existing(array, cell));
        } else if (!(parent instanceof ObjectNode object && step instanceof Member key)
                || object.byKey().remove(key.name()) == null) {
            throw misfit();
        }
    }

    private static int existing(ArrayNode array, Cell cell) {
        long index = cell.indexIn(array.values());
        if (index < 0 || index >= array.values().size()) {
            throw misfit();
        }
        return (int) index;
    }

    private static IllegalArgumentException misfit() {
        return new IllegalArgumentException("a partial JSON update does not fit the value before it");
    }
}
