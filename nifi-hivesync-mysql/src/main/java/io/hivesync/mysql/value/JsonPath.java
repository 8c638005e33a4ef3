package io.hivesync.mysql.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a path to one value of a JSON document, as MySQL prints it: {@code $.a."b c"[2][last-1]}. */
final class JsonPath {
    private static final JsonFactory JSON = new JsonFactory();
    private static final Pattern STEP = Pattern.compile("\\.(?<quoted>\"(?:[^\"\\\\]++|\\\\.)*+\")"
            + "|\\.(?<plain>[^.\\[\"*]++)"
            + "|\\[(?<index>\\d++)]"
            + "|\\[last(?:-(?<back>\\d++))?]");

    private JsonPath() {}

    sealed interface Step {}

    record Member(String name) implements Step {}

    record Cell(long distance, boolean fromLast) implements Step {
        /** The result may lie outside the array. */
        long indexIn(List<?> array) {
            return fromLast ? array.size() - 1 - distance : distance;
        }
    }

    /** Returns the path's steps, of which there must be at least one. */
    static List<Step> parse(String path) {
        if (!path.startsWith("$") || path.length() == 1) {
            throw malformed();
        }
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(path);
        for (int at = 1; at < path.length(); at = step.end()) {
            if (!step.region(at, path.length()).lookingAt()) {
                throw malformed();
            }
            steps.add(step(step));
        }
        return steps;
    }

    private static Step step(Matcher step) {
        if (step.group("quoted") != null) {
            return new Member(unquote(step.group("quoted")));
        }
        if (step.group("plain") != null) {
            return new Member(step.group("plain"));
        }
        if (step.group("index") != null) {
            return new Cell(Long.parseLong(step.group("index")), false);
        }
        return new Cell(step.group("back") == null ? 0 : Long.parseLong(step.group("back")), true);
    }

    private static String unquote(String quoted) {
        try (JsonParser parser = JSON.createParser(quoted)) {
            return parser.nextTextValue();
        } catch (IOException e) {
            throw malformed();
        }
    }

    // Keys are the user's data, so the message names none.
    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("a partial JSON update has a malformed path");
    }
}
