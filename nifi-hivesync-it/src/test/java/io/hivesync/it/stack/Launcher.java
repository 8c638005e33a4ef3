package io.hivesync.it.stack;

import io.hivesync.sandbox.Stack;
import io.hivesync.sandbox.cli.Main;
import io.hivesync.sandbox.host.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Runs the command in a JVM of its own, as ./hivesync does, against the tests' stack. */
public record Launcher(Stack stack, Path scratch) {
    public record Outcome(int status, String out, String err) {}

    public Outcome run(String input, String... arguments) throws IOException {
        ProcessBuilder command = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Dhivesync.checkout=" + Stack.checkout(),
                Main.class.getName());
        command.command().addAll(List.of(arguments));
        command.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        command.environment().put("HIVESYNC_HOME", stack.folder().toString());
        // Each makes the JVM print a notice.
        command.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        Path out = scratch.resolve("out");
        Path err = scratch.resolve("err");
        int status = Programs.exitStatus(command.redirectInput(
                        Files.writeString(scratch.resolve("in"), input).toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start());
        return new Outcome(status, Files.readString(out), Files.readString(err));
    }
}
