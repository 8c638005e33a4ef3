package io.hivesync.hive.types;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.columns.ColumnNaming;
import io.hivesync.columns.Comments;
import io.hivesync.columns.Repertoire;
import io.hivesync.model.Column;
import io.hivesync.model.ColumnType;
import io.hivesync.model.TableDefinition;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.Charset;
import java.nio.charset.CharsetEncoder;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RepertoireTest {
    private static final int[] LETTERS = "aZ _'?é€šßжΩ订单😀\u0081".codePoints().toArray();

    private final CharsetEncoder latin1 = Charset.forName("windows-1252").newEncoder();

    private static String text(Random random, int longest) {
        int[] points = random.ints(1 + random.nextInt(longest), 0, LETTERS.length)
                .map(place -> LETTERS[place])
                .toArray();
        return new String(points, 0, points.length);
    }

    @Test
    void latin1IsWindows1252() {
        for (char letter = 0; letter < Character.MAX_VALUE; letter++) {
            assertThat(Repertoire.LATIN1.holds(String.valueOf(letter)))
                    .as("%x", (int) letter)
                    .isEqualTo(latin1.canEncode(letter));
        }
    }

    @Test
    void aCommentFitsTheMetastoreAndReadsBackAsItsBeginning() throws IOException {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            String comment = text(random, 300);

            String fitted = new Comments(Repertoire.LATIN1, Repertoire.LATIN1).ofColumn(comment);

            assertThat(latin1.canEncode(fitted)).as(fitted).isTrue();
            Properties reader = new Properties();
            reader.load(new StringReader("text=." + fitted));
            String read = reader.getProperty("text").substring(1);
            assertThat(comment).startsWith(read);
            assertThat(fitted.length()).isBetween(read.equals(comment) ? 1 : 244, 255);
        }
    }

    @Test
    void namesInLatin1AreDistinctAndChangeOnlyWhereTheyMust() {
        Random random = new Random(2);
        for (int i = 0; i < 500; i++) {
            TableDefinition table = TableDefinition.of(
                    IntStream.range(0, 8)
                            .mapToObj(id -> Column.of(id, text(random, 3), ColumnType.INT))
                            .toList(),
                    List.of());
            List<String> usual = ColumnNaming.COMPACTABLE.namesOf(table);

            List<String> names = ColumnNaming.LATIN1.namesOf(table);

            assertThat(names).doesNotHaveDuplicates().allMatch(latin1::canEncode);
            IntStream.range(0, names.size())
                    .filter(place -> latin1.canEncode(usual.get(place)))
                    .forEach(place -> assertThat(names.get(place)).isEqualTo(usual.get(place)));
        }
    }
}
