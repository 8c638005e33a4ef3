package io.hivesync.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RedactionTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '^',
            value = {
                "cannot recognize input near 'a' 'MARK' ')' in value row | cannot recognize input near ...",
                "Wrong arguments ''MARK'': no method for (MARK) | Wrong arguments ...",
                "For input string: \"MARK\" | For input string: ...",
                "Error while processing row (tag=0) {\"key\":MARK} | Error while processing row ...",
                "cannot cast _UTF-16LE's MARK' | cannot cast _UTF-16LE ...",
                "partition values=[MARK] | partition values= ...",
                "source partition [p=MARK] does not exist | source partition [p= ...",
                "Partition dt=MARK already exists | Partition dt= ...",
                "File /w/t/city=MARK, MARK/day=MARK/delta_1 is gone | File /w/t/city=.../day=.../delta_1 is gone",
                "Denied: inode=\"/w/t/city=MARK\":hive:drwx | Denied: inode=\"/w/t/city=...\":hive:drwx",
                "Uri: jdbc:hive2://h:1/d;password=MARK MARK;ssl=true: refused | Uri: jdbc:hive2://h:1/d;password=...;ssl=true: refused",
                "Uri: jdbc:hive2://h/d;trustStorePassword=MARK: refused | Uri: jdbc:hive2://h/d;trustStorePassword=...: refused",
                "at s3a://key:MARK@bucket/a | at s3a://key:...@bucket/a",
                "Table not found 'orders', and it can't be made | Table not found 'orders', and it can't be made"
            })
    void keepsNamesAndLeavesOutValues(String message, String safe) {
        assertThat(Redaction.firstLine(message + "\nMARK")).isEqualTo(safe);
    }

    @Test
    void onlyFaultsOfItsOwnAndOfTheSystemKeepTheirMessages() {
        Throwable foreign = catchThrowable(() -> Long.parseLong("MARK"));

        assertThat(Redaction.describe(new IllegalArgumentException("is too long", foreign)))
                .isEqualTo("is too long");
        assertThat(Redaction.describe(foreign)).isEqualTo("java.lang.NumberFormatException");
        assertThat(Redaction.describe(new IOException(foreign))).isEqualTo("java.lang.NumberFormatException");
        assertThat(Redaction.describe(catchThrowable(() -> Files.readString(Path.of("/no/city=MARK/file")))))
                .isEqualTo("java.nio.file.NoSuchFileException: /no/city=.../file");
    }

    @Test
    void aStandInShowsWhereAFaultAroseAndNotWhatItQuoted() {
        Throwable fault = catchThrowable(
                () -> CompletableFuture.runAsync(() -> LocalDate.parse("MARK")).join());

        assertThat(Throwables.getStackTraceAsString(Redaction.standIn(fault)))
                .contains("DateTimeParseException", "LocalDate.parse")
                .doesNotContain("MARK");
    }
}
