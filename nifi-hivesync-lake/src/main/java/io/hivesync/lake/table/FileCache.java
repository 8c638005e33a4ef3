package io.hivesync.lake.table;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.util.concurrent.UncheckedExecutionException;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** Keeps what was read from files, within a number of bytes. A file never changes, so nothing here gets old. */
public final class FileCache {
    private record Entry(Object value, long bytes) {}

    private static final int KILOBYTE = 1 << 10;

    private final Cache<String, Entry> entries;

    public FileCache(long bytes) {
        entries = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(bytes / KILOBYTE)
                .<String, Entry>weigher((key, entry) -> Math.toIntExact(entry.bytes() / KILOBYTE + 1))
                .build();
    }

    /** Each key must always stand for a value of one type. Of two threads that want it, only one reads it. */
    @SuppressWarnings("unchecked")
    public <T> T get(String key, long bytes, Supplier<T> reader) {
        try {
            return (T) entries.get(key, () -> new Entry(reader.get(), bytes)).value();
        } catch (ExecutionException e) {
            throw new UncheckedExecutionException(e);
        }
    }
}
