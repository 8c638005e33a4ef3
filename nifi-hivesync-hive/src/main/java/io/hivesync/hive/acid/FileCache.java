package io.hivesync.hive.acid;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import java.io.IOException;

/** Caches what was read from ACID files, which never change. The least recently used entry is evicted first, and read again when needed. */
public final class FileCache {
    private static final int WEIGHT_UNIT = 64;

    /** A value whose heap counts against the cache's limit. */
    interface Sized {
        long heapBytes();
    }

    /** Names a value of one type. */
    interface Key<T extends Sized> {}

    interface Loader<T> {
        T load() throws IOException;
    }

    private final Cache<Key<?>, Sized> values;

    FileCache(long heapBytes) {
        values = CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(heapBytes / WEIGHT_UNIT)
                .weigher((Key<?> key, Sized value) -> Math.toIntExact(4 + value.heapBytes() / WEIGHT_UNIT))
                .build();
    }

    // Only this method and put store values, and both tie a key to its type.
    @SuppressWarnings("unchecked")
    <T extends Sized> T get(Key<T> key, Loader<T> loader) throws IOException {
        Sized known = values.getIfPresent(key);
        if (known != null) {
            return (T) known;
        }
        T loaded = loader.load();
        values.put(key, loaded);
        return loaded;
    }

    /** Stores a value, or weighs it again after it has grown. */
    <T extends Sized> void put(Key<T> key, T value) {
        values.put(key, value);
    }
}
