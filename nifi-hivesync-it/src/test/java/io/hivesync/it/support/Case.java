package io.hivesync.it.support;

import io.hivesync.sandbox.mysql.MySqlServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;

/**
 * A SQL script under cases/, whose tables must end equal in the mirror. -Dhivesync.case picks cases by a pattern of their names.
 * Comment lines in the script control how it runs:
 *
 * <ul>
 *   <li>{@code -- source:} lists the servers that it runs on, where {@code mysql} means any MySQL. The build's second run, on MySQL,
 *       takes only the cases that name a MySQL here, unless -Dhivesync.long is set.
 *   <li>{@code -- copies: none} says that the binlog alone must do, since a copy would hide a fault in reading it.
 *   <li>{@code -- about: capture} says that the case goes through to Hive only with -Dhivesync.long.
 *   <li>{@code -- warns:} gives words that capture must warn with. No other warning may come.
 *   <li>Each {@code -- @} line begins a new session, after the step that it names.
 * </ul>
 *
 * <p>A script under cases/alone/ has the server to itself, so it may purge binlogs, and change global settings and grants if it puts
 * them back. There {@code -- @purge} deletes all binlog files but the last, {@code -- @restart-source} restarts the server with the
 * options that follow on that line, and {@code -- @warning} waits until capture has warned with the words that follow.
 */
public record Case(String name, String script) {
    private static final Pattern DIRECTIVE = Pattern.compile("^(?=-- @)", Pattern.MULTILINE);
    private static final Pattern SOURCES = Pattern.compile("^-- source: (.*)$", Pattern.MULTILINE);
    private static final Pattern WARNS = Pattern.compile("^-- (?:warns:|@warning) (.*)$", Pattern.MULTILINE);
    public static final String WARNING = "warning ";
    private static final String RESTART_SOURCE = "restart-source";

    /** @param directive wait, stop, start, restart, restart-source, purge, warning or session; empty for the first part */
    public record Part(String directive, String sql) {}

    /** Carries out a directive on whatever captures the case. */
    public interface Director {
        void follow(String directive) throws Exception;
    }

    /** Returns the cases that can run side by side. */
    public static List<Case> all() throws Exception {
        return in("/cases");
    }

    /** Returns the cases that need the server to themselves. */
    static List<Case> alone() throws Exception {
        return in("/cases/alone");
    }

    private static List<Case> in(String folder) throws Exception {
        List<Case> cases = new ArrayList<>();
        try (Stream<Path> files =
                Files.list(Path.of(Case.class.getResource(folder).toURI()))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                cases.add(new Case(file.getFileName().toString().replace(".sql", ""), Files.readString(file)));
            }
        }
        cases.removeIf(one -> !one.name.matches(System.getProperty("hivesync.case", ".*")));
        if (LocalStack.SECOND_RUN && !LongTest.ENABLED) {
            cases.removeIf(one -> !one.namesMySql());
        }
        return cases;
    }

    private boolean namesMySql() {
        return SOURCES.matcher(script).results().anyMatch(line -> line.group(1).contains("mysql"));
    }

    public boolean runsOn(MySqlServer source) throws IOException {
        Matcher sources = SOURCES.matcher(script);
        String server = source.source().toString();
        return !sources.find()
                || Stream.of(sources.group(1).split(" "))
                        .anyMatch(named -> server.equals(named) || server.startsWith(named + "-"));
    }

    /** Returns the cases that are worth taking through to Hive. */
    public static List<Case> forHive() throws Exception {
        return all().stream()
                .filter(one -> LongTest.ENABLED || !one.script.contains("-- about: capture"))
                .toList();
    }

    public boolean needsNoCopy() {
        return script.contains("-- copies: none");
    }

    public boolean restartsSource() {
        return script.contains("-- @" + RESTART_SOURCE);
    }

    public List<String> warnings() {
        return WARNS.matcher(script).results().map(line -> line.group(1)).toList();
    }

    public List<Part> parts() {
        return Stream.of(DIRECTIVE.split(script))
                .map(part -> new Part(
                        part.startsWith("-- @")
                                ? part.lines()
                                        .findFirst()
                                        .orElseThrow()
                                        .substring(4)
                                        .strip()
                                : "",
                        part + "\nDO 0"))
                .toList();
    }

    /** Runs the script while the probe captures it, and returns when it has all. */
    public void run(Probe probe) throws Exception {
        probe.catchUp();
        for (Part part : parts()) {
            switch (part.directive()) {
                case "wait" -> probe.catchUp();
                case "stop", "restart" -> probe.close();
                default -> {}
            }
            probe.run(part.sql());
        }
        probe.catchUp();
    }

    /** Runs a case that has the server to itself, up to a last wait. */
    public void runAlone(MySqlServer source, String database, Director capture) throws Exception {
        for (Part part : parts()) {
            List<String> words = List.of(part.directive().split(" +"));
            if (words.get(0).equals(RESTART_SOURCE)) {
                source.restart(words.subList(1, words.size()));
            } else if (part.directive().equals("purge")) {
                Binlogs.purgeBeforeLast(source);
            } else {
                capture.follow(part.directive());
            }
            Sources.run(source, database, part.sql());
        }
        capture.follow("wait");
    }

    /** Has a case run and judged, and then brings the usual server back if the case gave it options or stopped halfway. */
    public void leavingUsual(MySqlServer source, Executable test) throws Throwable {
        boolean usual = false;
        try {
            test.execute();
            usual = !script.contains("-- @" + RESTART_SOURCE + " -");
        } finally {
            if (!usual) {
                source.restart(List.of());
            }
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
