package io.hivesync.hiveql.script;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.hivesync.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScriptTest {
    private static final List<String> TRAPS =
            List.of(";", "?", "'", "\"", "`", "\\", "--", "/*", "*/", "\n", "\r\n", " ", "GO", "$$", "é", "😀");

    private static List<String> split(String script, String delimiter) throws StoreException {
        return Script.split(script, delimiter, Map.of()).stream()
                .map(ScriptStatement::text)
                .toList();
    }

    @Test
    void randomScriptsComeApartAsTheyWerePutTogether() throws StoreException {
        for (int seed = 0; seed < 3000; seed++) {
            Random random = new Random(seed);
            String delimiter = List.of(";", "$$", "GO").get(random.nextInt(3));
            StringBuilder script = new StringBuilder();
            Map<String, String> attributes = new HashMap<>();
            List<String> expected = new ArrayList<>();
            for (int statements = random.nextInt(5); statements > 0; statements--) {
                script.append(comment(random)).append("SELECT");
                StringBuilder bound = new StringBuilder("SELECT");
                for (int pieces = random.nextInt(6); pieces > 0; pieces--) {
                    String gap = " " + comment(random);
                    String piece = piece(random);
                    script.append(gap).append(piece);
                    bound.append(gap).append(piece.equals("?") ? " " + addParameter(attributes) + " " : piece);
                }
                script.append(' ').append(comment(random)).append(delimiter).append(' ');
                expected.add(bound.toString());
            }

            List<String> actual = new ArrayList<>();
            for (ScriptStatement statement : Script.split(script.toString(), delimiter, attributes)) {
                actual.add(statement.bind(Map.of()));
            }

            assertThat(actual).as("seed %d", seed).isEqualTo(expected);
        }
    }

    private static int addParameter(Map<String, String> attributes) {
        int number = attributes.size() / 2 + 1;
        attributes.put("hiveql.args." + number + ".type", "4");
        attributes.put("hiveql.args." + number + ".value", String.valueOf(number));
        return number;
    }

    private static String piece(Random random) {
        String text = traps(random);
        return switch (random.nextInt(5)) {
            case 0 -> "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
            case 1 -> '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
            case 2 -> "`a" + text.replace("`", "``") + "`";
            case 3 -> "GOODS-1.5/CARGO";
            default -> "?";
        };
    }

    private static String comment(Random random) {
        return switch (random.nextInt(4)) {
            case 0 -> "--" + traps(random).replaceAll("[\r\n]", "") + "\r\n";
            case 1 -> "/* " + traps(random).replace("*", "") + " */";
            default -> "";
        };
    }

    private static String traps(Random random) {
        StringBuilder text = new StringBuilder();
        random.ints(random.nextInt(6), 0, TRAPS.size()).forEach(trap -> text.append(TRAPS.get(trap)));
        return text.toString();
    }

    @Test
    void aCommandKeepsItsPathsAndUrls() throws StoreException {
        assertThat(split("ADD JAR ivy://a:b:1?transitive=false; SET p=/data/*; SELECT 1", ";"))
                .containsExactly("ADD JAR ivy://a:b:1?transitive=false", "SET p=/data/*", "SELECT 1");
    }

    @Test
    void aLineEndMayBeTheDelimiter() throws StoreException {
        assertThat(split("SELECT 1; -- one\r\n\r\nSELECT 'a\nb'\n", "\n")).containsExactly("SELECT 1", "SELECT 'a\nb'");
    }

    @ParameterizedTest
    @ValueSource(strings = {"'O'Neil'", "'ends in \\'", "`name", "/* note"})
    void whatIsNeverClosedIsRefusedWithItsLine(String rest) {
        assertThatThrownBy(() -> split("SELECT\n" + rest, ";")).hasMessageContaining("on line 2 is never closed");
    }

    @Test
    void bytesOfAnotherCharacterSetAreRefused() {
        assertThatThrownBy(() -> Script.decode("'é'".getBytes(ISO_8859_1), UTF_8))
                .hasMessageContaining("Character Set");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "INSERT OVERWRITE TABLE t VALUES (1)",
                "INSERT INTO t SELECT 1",
                "INSERT INTO t VALUES (1) UNION SELECT 2",
                "INSERT INTO t VALUES (1,)",
                "INSERT INTO `${db}`.t VALUES (1)",
                "DELETE FROM t",
                "DELETE FROM t WHERE id = 1 OR id = 2",
                "DELETE FROM t WHERE id = 1 + 1",
                "DELETE FROM t WHERE id >= 1"
            })
    void otherShapesAreLeftToHive(String sql) throws StoreException {
        assertThat(Script.split(sql, ";", Map.of()).get(0).asRows()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"'it''s'", "'\\101'", "'${x}'", "1L", "DATE '2024-1-5'", "now()", "DEFAULT"})
    void anOddLiteralCountsAsAnExpression(String literal) throws StoreException {
        ScriptStatement insert = Script.split("INSERT INTO t VALUES (" + literal + ")", ";", Map.of())
                .get(0);

        assertThat(insert.asRows().orElseThrow().rows()).containsExactly(List.of(new Operand.Expression()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    insert overwrite table d.A select extract(day from x) from b, `c` y join d.e on 1=1 | b,c,d.e | d.a
                    with w as (select * from a) insert into t select * from w lateral view explode(x) v as p, q | a | t
                    merge into t using s on 1=1 when matched then update set a=1, b=2 | s | t
                    delete from t where a in (select a from u); update v set a='from x' | u | t,v
                    create table if not exists t like s; load data inpath 'x' into table u | s | t,u
                    """)
    void namesTheTablesThatAreReadAndWritten(String script, String inputs, String outputs) throws StoreException {
        TableUse use = TableUse.of(Script.split(script, ";", Map.of()));

        assertThat(String.join(",", use.inputs())).isEqualTo(inputs);
        assertThat(String.join(",", use.outputs())).isEqualTo(outputs);
    }
}
