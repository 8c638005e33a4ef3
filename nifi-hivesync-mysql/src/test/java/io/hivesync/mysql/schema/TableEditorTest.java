package io.hivesync.mysql.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.LocalDate;
import java.util.Locale;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which statements are taken to keep the old rows. The differential test shows on the servers that those do. */
class TableEditorTest {
    private static final long STRICT = 1 << 21;

    private static Optional<TableEditor.Result> apply(SourceTable table, String sql, long mode) {
        return FixedAnswers.apply(table, sql, new Session(true, mode, "d", true, true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            e ENUM('a','b')                          | MODIFY e ENUM('c','b','a')          | lax    | derived
            e ENUM('a','b')                          | MODIFY e ENUM('A','a','b')          | lax    | copied
            e ENUM('i')                              | MODIFY e ENUM('j','i')              | lax    | copied
            e ENUM('é')                              | MODIFY e ENUM('é','ü')              | lax    | copied
            e ENUM('é')                              | MODIFY e ENUM('é','ü')              | strict | derived
            e ENUM('a','A') COLLATE utf8mb4_bin      | MODIFY e ENUM('a','A')              | lax    | copied
            s SET('a','b')                           | MODIFY s SET('b','a')               | strict | copied
            a INT, b INT, g INT AS (a * 2)           | MODIFY b BIGINT                     | strict | derived
            a INT, b INT, g INT AS (a * 2)           | MODIFY a INT(5)                     | strict | copied
            a INT, b INT, g INT AS (a * 2)           | DROP a, ADD a INT                   | strict | copied
            a INT, b INT, g INT AS (`A` * 2)         | CHANGE a b INT, CHANGE b a INT      | strict | copied
            a INT, g INT AS (a * 2) STORED           | ADD n INT                           | strict | derived
            a INT, g DOUBLE AS (a / 3) STORED        | ADD n INT                           | strict | copied
            a INT, g DOUBLE AS (a / 3) STORED        | COMMENT 'x'                         | strict | derived
            a INT, g TEXT AS (FORMAT(a, 2)) STORED   | ADD INDEX (a)                       | strict | copied
            t TIMESTAMP, g DATE AS (DATE(t)) STORED  | FORCE                               | strict | copied
            t TIMESTAMP                              | MODIFY t TIMESTAMP(3)               | strict | copied
            f FLOAT                                  | ENGINE = MyISAM                     | strict | derived
            f FLOAT                                  | ENGINE = CSV                        | strict | copied
            f FLOAT                                  | STORAGE ENGINE rocksdb              | strict | copied
            y YEAR                                   | MODIFY y YEAR(2)                    | strict | copied
            a INT                                    | ADD n TINYINT DEFAULT (300)         | lax    | copied
            a INT                                    | ADD d DATE DEFAULT '2020-02-30'     | lax    | copied
            a INT                                    | ADD t TEXT DEFAULT ('x')            | lax    | derived
            a INT                                    | ADD t TEXT DEFAULT ('it''s')        | lax    | copied
            a INT                                    | ADD SYSTEM VERSIONING               | strict | derived
            `ılık` INT, `ilik` INT                   | MODIFY `ilik` BIGINT                | strict | derived
            """)
    void derivesOnlyWhatIsListed(String columns, String clauses, String mode, String expected) {
        long sqlMode = mode.equals("strict") ? STRICT : 0;
        SourceTable table = apply(SourceTable.empty("utf8mb4"), "CREATE TABLE t (" + columns + ")", 0)
                .orElseThrow()
                .table();

        TableEditor.Result result =
                apply(table, "ALTER TABLE t " + clauses, sqlMode).orElseThrow();

        assertThat(result.keepsValues() && result.knowsNewValues() ? "derived" : "copied")
                .isEqualTo(expected);
    }

    @Test
    void aDateIsOddJustWhereNoCalendarHasIt() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            int year = 1 + random.nextInt(9999);
            int month = random.nextInt(13);
            int day = random.nextBoolean() ? 28 + random.nextInt(4) : random.nextInt(32);
            String date = String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);

            assertThat(InvalidDates.isInvalid(date + (random.nextBoolean() ? "" : " 01:02:03")))
                    .as(date)
                    .isEqualTo(catchThrowable(() -> LocalDate.parse(date)) != null);
        }
        assertThat(InvalidDates.isInvalid("0000-00-00 00:00:00.000")).isFalse();
    }
}
