package io.hivesync.nifi.common;

import java.io.IOException;
import java.util.Map;

/** The version mark of the coordinator's state and of the sink's. */
public final class StateFormat {
    public static final String KEY = "format";

    private static final String CURRENT = "1";

    private StateFormat() {}

    /** A state that holds nothing else gets no mark. */
    public static void mark(Map<String, String> state) {
        state.remove(KEY);
        if (!state.isEmpty()) {
            state.put(KEY, CURRENT);
        }
    }

    public static Map<String, String> requireKnown(Map<String, String> state) throws IOException {
        String format = state.getOrDefault(KEY, CURRENT);
        if (!format.equals(CURRENT)) {
            throw new IOException(
                    "the state has format " + format + ", which a newer HiveSync wrote. Install that version again");
        }
        return state;
    }
}
