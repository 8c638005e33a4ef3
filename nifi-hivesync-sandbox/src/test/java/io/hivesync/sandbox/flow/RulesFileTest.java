package io.hivesync.sandbox.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RulesFileTest {
    private static final String RULES = "- table: café\n  exclude: [ssn]\n";

    @TempDir
    Path folder;

    private RulesFile read(String text, String charset) throws IOException {
        return RulesFile.read(Files.write(folder.resolve("rules.yaml"), text.getBytes(charset)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkAndWindowsLineEndsMakeNoDifference(String charset) throws IOException {
        assertThat(read("\ufeff" + RULES.replace("\n", "\r\n"), charset).valueFor(Flow.MIRROR))
                .isEqualTo(RULES);
    }

    @Test
    void aFileThatCannotBeUsedIsNamedWithTheCause() {
        assertThatThrownBy(() -> RulesFile.read(folder.resolve("absent"))).hasMessageContainingAll("no file", "absent");
        assertThatThrownBy(() -> RulesFile.read(folder)).hasMessageContaining("no folder");
        assertThatThrownBy(() -> read(RULES, "ISO-8859-1")).hasMessageContainingAll("rules.yaml", "UTF-8");
        assertThatThrownBy(() -> read(RULES + "  exlude: pin", "UTF-8"))
                .hasMessageContainingAll("rules.yaml", "line 3", "exlude");
        assertThatThrownBy(() -> read(RULES, "UTF-8").valueFor(Flow.CLASSIC)).hasMessageContaining("classic");
    }

    @Test
    void theChangeLogFlowKeepsItsLogs() throws IOException {
        assertThat(read("# Private\n---\n\n  - exclude: ssn\n", "UTF-8").valueFor(Flow.CHANGE_LOG))
                .isEqualTo("# Private\n---\n\n  - mode: change-log\n  - exclude: ssn\n");
        assertThat(read("", "UTF-8").valueFor(Flow.CHANGE_LOG)).isEqualTo("- mode: change-log\n");
        String own = "- {table: a, mode: change-log}";
        assertThat(read(own, "UTF-8").valueFor(Flow.CHANGE_LOG)).isEqualTo(own);
        assertThatThrownBy(() -> read("exclude:\n  - ssn", "UTF-8").valueFor(Flow.CHANGE_LOG))
                .hasMessageContaining("mode: change-log");
    }
}
