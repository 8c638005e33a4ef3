package io.hivesync.it.stack;

import static org.assertj.core.api.Assertions.assertThat;

import io.hivesync.it.stack.Launcher.Outcome;
import io.hivesync.it.support.Disruptive;
import io.hivesync.it.support.LocalStack;
import io.hivesync.sandbox.Stack;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the command in a JVM of its own, as the launcher does, against the tests' stack. */
@ExtendWith(LocalStack.class)
@Disruptive
class CommandLineIT {
    private final Stack stack;

    @TempDir
    Path scratch;

    CommandLineIT(Stack stack) {
        this.stack = stack;
    }

    @Test
    void mysqlPassesArgumentsInputAndStatusThrough() throws IOException {
        assertThat(run("SELECT '茶', DATABASE();", "mysql", "-N", "sys")).isEqualTo(new Outcome(0, "茶\tsys\n", ""));
        assertThat(run("", "mysql", "-e", "nonsense").status()).isEqualTo(1);
    }

    @Test
    void hivePrintsOnlyRowsAndStopsAtAnError() throws IOException {
        assertThat(run("SELECT 'a;茶', NULL; -- b;\nSELECT 2", "hive")).isEqualTo(new Outcome(0, "a;茶\tNULL\n2\n", ""));

        Outcome failed = run("SELECT * FROM no_such_table; SELECT 2;", "hive");
        assertThat(failed.status()).isEqualTo(1);
        assertThat(failed.out()).isEmpty();
        assertThat(failed.err()).contains("no_such_table");
    }

    @Test
    void verifyExitsWithOneOnADifference() throws IOException {
        stack.mysql().run("CREATE DATABASE cli_verify");
        try {
            assertThat(run("", "verify", "cli_verify").status()).isZero();
            stack.mysql().run("CREATE TABLE cli_verify.t (n INT)");

            Outcome outcome = run("", "verify", "cli_verify");
            assertThat(outcome.status()).isEqualTo(1);
            assertThat(outcome.out()).contains("cli_verify.t: Hive has no table");
        } finally {
            stack.mysql().run("DROP DATABASE cli_verify");
        }
    }

    @Test
    void aKilledServerComesBackOnItsPort() throws IOException {
        String address = stack.mysql().address();

        assertThat(run("", "kill", "mysql").status()).isZero();
        assertThat(run("", "status").out()).contains("mysql  stopped");
        assertThat(run("", "mysql").err()).contains("mysql is not running");

        stack.mysql().start();
        assertThat(run("", "up", "--no-flow").out()).contains("mysql  running  " + address);
    }

    @ParameterizedTest
    @CsvSource({
        "--flow, other, Choose one of",
        "--hive, 1, Choose one of",
        "--write-path, other, Choose one of",
        "--source, postgres, Choose one of",
        "--source, mysql-8.0, down --purge"
    })
    void upRefusesWhatItCannotDo(String option, String value, String remedy) throws IOException {
        boolean isCurrent = value.equals(stack.mysql().source().toString());

        Outcome outcome = run("", "up", "--no-flow", option, isCurrent ? "mariadb" : value);

        assertThat(outcome.status()).isEqualTo(1);
        assertThat(outcome.err()).contains(remedy);
    }

    private Outcome run(String input, String... arguments) throws IOException {
        return new Launcher(stack, scratch).run(input, arguments);
    }
}
