package io.hivesync.mysql.capture.state;

import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The state that goes with a delivery. It is encoded only when asked for.
 *
 * @param due false if it may be left unstored, as long as the last one is stored when the processor stops
 * @param error why capture as a whole is stopped, or null
 */
public record Checkpoint(
        boolean due, @Nullable String transaction, @Nullable String error, Supplier<Map<String, String>> encoder) {
    public static Checkpoint of(Map<String, String> stored) {
        return new Checkpoint(true, stored.get(StateCodec.TRANSACTION), stored.get(StateCodec.ERROR), () -> stored);
    }

    /** Sets or clears the error. The result is due if the error differs from that of the checkpoint before. */
    public Checkpoint with(@Nullable String newError, Checkpoint before) {
        return new Checkpoint(due || !Objects.equals(newError, before.error), transaction, newError, encoder);
    }

    public Map<String, String> encode() {
        Map<String, String> stored = new TreeMap<>(encoder.get());
        stored.compute(StateCodec.ERROR, (key, old) -> error);
        return stored;
    }
}
