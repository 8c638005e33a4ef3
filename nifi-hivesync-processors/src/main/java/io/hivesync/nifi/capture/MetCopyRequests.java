package io.hivesync.nifi.capture;

import io.hivesync.mysql.capture.state.CaptureState;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Finds the sinks' requests for copies that one capture has met, so that they can leave the coordinator's state. */
final class MetCopyRequests {
    private MetCopyRequests() {}

    /** Several captures may share a coordinator, so a key that this one does not know is not met merely for that. */
    static Map<String, Long> among(Map<String, Long> requests, CaptureState state) {
        Map<String, Long> copiedAfter = new HashMap<>();
        state.tables().stream()
                .map(CaptureState.Table::generation)
                .filter(Objects::nonNull)
                .flatMap(generation -> generation.chains().stream())
                .forEach(chain ->
                        copiedAfter.merge(chain.id().key(), chain.state().copiedAfter(), Math::max));
        Map<String, Long> met = new HashMap<>(requests);
        met.entrySet().removeIf(request -> {
            Long copied = copiedAfter.get(request.getKey());
            return copied == null
                    ? copiedAfter.keySet().stream().noneMatch(key -> replaces(key, request.getKey()))
                    : copied < request.getValue();
        });
        return met;
    }

    // A key is the digest of a table's name and a sequence. Its first two parts are that digest and the capture's
    // epoch.
    private static boolean replaces(String newer, String older) {
        int endOfEpoch = newer.indexOf('-', newer.indexOf('-') + 1);
        return newer.regionMatches(0, older, 0, endOfEpoch) && newer.compareTo(older) > 0;
    }
}
