package io.hivesync.mysql.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Writes small documents and diffs in MySQL's binary forms. Keys stay in the order given. */
final class BinaryJson {
    private BinaryJson() {}

    static byte[] of(String json) {
        try {
            return typed(new ObjectMapper().readTree(json));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static byte[] replace(String path, String json) {
        return diff(0, path.getBytes(UTF_8), of(json));
    }

    static byte[] insert(String path, String json) {
        return diff(1, path.getBytes(UTF_8), of(json));
    }

    static byte[] remove(String path) {
        return diff(2, path.getBytes(UTF_8));
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Arrays.stream(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }

    private static byte[] diff(int operation, byte[]... parts) {
        ByteBuffer out = buffer().put((byte) operation);
        Arrays.stream(parts)
                .forEach(part ->
                        out.put((byte) 0xfc).putShort((short) part.length).put(part));
        return written(out);
    }

    private static byte[] typed(JsonNode node) {
        ByteBuffer out = buffer();
        if (node.isContainerNode()) {
            out.put((byte) (node.isObject() ? 0 : 2)).put(container(node));
        } else if (node.isTextual()) {
            byte[] text = node.asText().getBytes(UTF_8);
            out.put((byte) 12).put((byte) text.length).put(text);
        } else if (node.isDouble()) {
            out.put((byte) 11).putDouble(node.asDouble());
        } else {
            out.put((byte) 9).putLong(node.asLong());
        }
        return written(out);
    }

    private static byte[] container(JsonNode node) {
        List<String> keys = node.properties().stream().map(Map.Entry::getKey).toList();
        ByteBuffer head = buffer().putShort((short) node.size()).putShort((short) 0);
        int headLength = 4 + 4 * keys.size() + 3 * node.size();
        ByteBuffer data = buffer();
        for (String key : keys) {
            byte[] bytes = key.getBytes(UTF_8);
            head.putShort((short) (headLength + data.position())).putShort((short) bytes.length);
            data.put(bytes);
        }
        for (JsonNode value : node) {
            byte[] bytes = typed(value);
            head.put(bytes[0]).putShort((short) (headLength + data.position()));
            data.put(bytes, 1, bytes.length - 1);
        }
        return written(head.putShort(2, (short) (headLength + data.position())).put(written(data)));
    }

    private static ByteBuffer buffer() {
        return ByteBuffer.allocate(4096).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static byte[] written(ByteBuffer out) {
        return Arrays.copyOf(out.array(), out.position());
    }
}
