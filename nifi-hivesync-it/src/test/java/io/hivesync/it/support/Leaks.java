package io.hivesync.it.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.nifi.processor.Relationship;
import org.apache.nifi.util.MockComponentLog;
import org.apache.nifi.util.MockFlowFile;
import org.apache.nifi.util.TestRunner;

/** All that a processor under nifi-mock shows beside its FlowFiles' content. */
public final class Leaks {
    /** Stands in rows and passwords. */
    public static final String MARK = "zqmarkzq";

    private Leaks() {}

    /** Its log with stack traces, its provenance events, and the attributes of the FlowFiles that it has passed on. */
    public static String shownBy(TestRunner runner) {
        MockComponentLog log = runner.getLogger();
        StringBuilder shown = new StringBuilder();
        Stream.of(log.getDebugMessages(), log.getInfoMessages(), log.getWarnMessages(), log.getErrorMessages())
                .flatMap(List::stream)
                .forEach(message -> shown.append(message.getMsg())
                        .append(Arrays.toString(message.getArgs()))
                        .append(
                                message.getThrowable() == null
                                        ? ""
                                        : Throwables.getStackTraceAsString(message.getThrowable()))
                        .append('\n'));
        runner.getProvenanceEvents()
                .forEach(event -> shown.append(event.getTransitUri() + " " + event.getDetails() + "\n"));
        for (Relationship route : runner.getProcessor().getRelationships()) {
            for (MockFlowFile flowFile : runner.getFlowFilesForRelationship(route)) {
                Map<String, String> attributes = new TreeMap<>(flowFile.getAttributes());
                // The user's own.
                attributes.keySet().removeIf(name -> name.startsWith("hiveql.args."));
                shown.append(attributes).append('\n');
            }
        }
        return shown.toString();
    }

    /** Looks for the mark as it is, in hex, and in Base64 at each of its three alignments. */
    public static void assertNoneIn(String text) {
        List<String> spellings = new ArrayList<>(List.of(MARK, HexFormat.of().formatHex(MARK.getBytes(UTF_8))));
        for (int skipped = 0; skipped < 3; skipped++) {
            spellings.add(Base64.getEncoder()
                    .encodeToString(MARK.substring(skipped, skipped + 6).getBytes(UTF_8)));
        }
        spellings.forEach(spelling -> assertThat(text).doesNotContainIgnoringCase(spelling));
    }
}
