package io.hivesync.mysql.value;

import static io.hivesync.mysql.value.BinaryJson.insert;
import static io.hivesync.mysql.value.BinaryJson.remove;
import static io.hivesync.mysql.value.BinaryJson.replace;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonDiffTest {
    private static String apply(String before, byte[]... diffs) {
        return JsonDiff.apply(BinaryJson.of(before), ByteBuffer.wrap(BinaryJson.join(diffs)));
    }

    @Test
    void withNoDiffsPrintsAsAWholeValueDoes() {
        String text = "{\"\": [], \"a\": {}, \"b\\n\": [1, 2.5, \"é\\\"\", {\"c\": []}]}";

        assertThat(apply(text)).isEqualTo(text).isEqualTo(new JsonText(BinaryJson.of(text)).print());
    }

    @Test
    void eachDiffSeesTheOnesBeforeIt() {
        assertThat(apply(
                        "{\"a\": 1, \"b\": 2}",
                        replace("$.a", "{\"x\": [1]}"),
                        insert("$.a.x[1]", "\"y\""),
                        remove("$.b")))
                .isEqualTo("{\"a\": {\"x\": [1, \"y\"]}}");
    }

    @Test
    void keysGoByLengthInBytesAndThenByBytes() {
        assertThat(apply(
                        "{\"b\": 0, \"zz\": 0}",
                        insert("$.\"😀\"", "1"),
                        insert("$.\"\uff21a\"", "2"),
                        insert("$.é", "3"),
                        insert("$.aaa", "4"),
                        insert("$.B", "5"),
                        insert("$.\"\"", "6")))
                .isEqualTo("{\"\": 6, \"B\": 5, \"b\": 0, \"zz\": 0, \"é\": 3, \"aaa\": 4, \"\uff21a\": 2, \"😀\": 1}");
    }

    @Test
    void quotedKeysMayHoldAnything() {
        for (String key :
                List.of("\"a.b[0]\"", "\"a b\"", "\"\\\"\"", "\"\\\\\"", "\"\\n\\t\\u0001\"", "\"*\"", "\"1\"")) {
            assertThat(apply("{" + key + ": {" + key + ": 1}}", replace("$." + key + "." + key, "2")))
                    .isEqualTo("{" + key + ": {" + key + ": 2}}");
        }
    }

    @Test
    void changesArrays() {
        String before = "[1, 2, 3]";

        assertThat(apply(before, insert("$[1]", "9"))).isEqualTo("[1, 9, 2, 3]");
        assertThat(apply(before, insert("$[3]", "8"), insert("$[4294967295]", "9")))
                .isEqualTo("[1, 2, 3, 8, 9]");
        assertThat(apply(before, insert("$[last]", "8"), insert("$[last-7]", "9")))
                .isEqualTo("[9, 1, 2, 8, 3]");
        assertThat(apply(before, replace("$[last]", "8"), replace("$[last-2]", "9")))
                .isEqualTo("[9, 2, 8]");
        assertThat(apply(before, remove("$[0]"), remove("$[last]"))).isEqualTo("[2]");
    }

    @Test
    void refusesADiffThatDoesNotFit() {
        List.of(
                        replace("$.missing", "1"),
                        replace("$.a[1]", "1"),
                        replace("$[0]", "1"),
                        insert("$.a", "1"),
                        insert("$.a[0].b", "1"),
                        remove("$.a[last-1]"),
                        remove("$.a.b"),
                        remove("$"),
                        remove("$.*"),
                        remove("$.\"a"))
                .forEach(diff -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> apply("{\"a\": [1]}", diff))
                        .withMessageContaining("partial JSON"));
    }
}
