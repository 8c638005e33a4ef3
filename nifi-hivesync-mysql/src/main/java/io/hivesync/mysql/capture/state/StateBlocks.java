package io.hivesync.mysql.capture.state;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.hivesync.util.Compressed;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Prints a long list as blocks of compressed JSON, and compresses only those that have changed since last time. */
final class StateBlocks<T> {
    private static final int PER_BLOCK = 200;
    private static final String SEPARATOR = ",";

    interface Reader<T> {
        List<T> read(InputStream json) throws IOException;
    }

    private record Block<T>(List<T> items, String text) {}

    private final Function<List<T>, JsonNode> toJson;
    private List<Block<T>> last = List.of();

    StateBlocks(Function<List<T>, JsonNode> toJson) {
        this.toJson = toJson;
    }

    String print(List<T> all) {
        List<Block<T>> blocks = new ArrayList<>();
        for (List<T> items : Lists.partition(all, PER_BLOCK)) {
            Block<T> old = blocks.size() < last.size() ? last.get(blocks.size()) : null;
            blocks.add(new Block<>(
                    items,
                    old != null && old.items().equals(items)
                            ? old.text()
                            : Compressed.of(toJson.apply(items).toString())));
        }
        last = blocks;
        return blocks.stream().map(Block::text).collect(joining(SEPARATOR));
    }

    static <T> List<T> parse(String text, Reader<T> reader) throws IOException {
        List<T> all = new ArrayList<>();
        for (String block : Splitter.on(SEPARATOR).omitEmptyStrings().split(text)) {
            all.addAll(reader.read(Compressed.open(block)));
        }
        return all;
    }
}
