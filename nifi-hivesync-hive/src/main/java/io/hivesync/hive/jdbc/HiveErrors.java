package io.hivesync.hive.jdbc;

import com.google.common.base.Throwables;
import io.hivesync.util.Redaction;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites Hive's errors for logs and attributes, without the statements, rows and partition values that they quote. */
public final class HiveErrors {
    private static final Set<String> NO_CONNECTION = Set.of("08001", "08004");
    private static final Pattern FAILED_JOB = Pattern.compile(
            "^.*?return code -?\\d+ from [\\w.]+\\.(Tez|MapRed|MapredLocal|Spark|Fetch)Task|^.*?Error evaluating|^java.io.IOException(?=: )");
    private static final Pattern CAUSE =
            Pattern.compile("\\b((?:\\w+\\.)+\\w+(?:Exception|Error))\\b(?:: (?!(?:\\w+\\.){2})(.*))?");

    // A job's error can hold any part of a row, with or without quotes, so only the messages of these exceptions are
    // shown.
    private static final Pattern CAUSE_WITHOUT_ROWS = Pattern.compile(
            ".*(OutOfMemory|ConstraintViolation|AccessControl|FileNotFound|QuotaExceeded|SafeMode|Standby|DiskError"
                    + "|Connect|SocketTimeout|UnknownHost|ClassNotFound|NoClassDefFound|SessionNotRunning)(Exception|Error)");
    private static final Pattern KNOWN_WORDS = Pattern.compile(
            "(?i)cannot serialize a non-null zero length binary field"
                    + "|Cardinality Violation in Merge statement|(too many|number of) dynamic partitions|No space left on device"
                    + "|Permission denied|Too many open files|beyond (the 'PHYSICAL'|physical) memory limit|unknown queue");

    private static final Pattern MANIFEST = Pattern.compile("(?<=Malformed ORC file )\\S+/-tmp\\.\\w+(?=/)");

    private HiveErrors() {}

    static String describe(SQLException fault) {
        String message = Objects.toString(fault.getMessage(), fault.getClass().getName());
        if (isOfConnecting(fault)) {
            return Redaction.withoutSecrets(message.lines().findFirst().orElse(""));
        }
        Matcher manifest = MANIFEST.matcher(message);
        if (manifest.find()) {
            return "Hive cannot read the table while the folder " + manifest.group()
                    + " is in it. If a write that was cut short has left that folder, delete it.";
        }
        Matcher job = FAILED_JOB.matcher(message);
        return job.find() ? job.group() + causeIn(message) : Redaction.firstLine(message);
    }

    /** Summarizes a job's error, with or without its stack trace, in words that follow "it failed". */
    static String causeIn(String error) {
        String root = "";
        for (Matcher cause = CAUSE.matcher(error); cause.find(); ) {
            String type = cause.group(1);
            boolean quoted =
                    cause.group(2) != null && CAUSE_WITHOUT_ROWS.matcher(type).matches();
            root = ", caused by " + type + (quoted ? ": " + Redaction.firstLine(cause.group(2)) : "");
        }
        Matcher known = KNOWN_WORDS.matcher(error);
        return root + (known.find() ? " (" + known.group() + ")" : "")
                + ". Hive's own log has the rest, which may quote a row.";
    }

    private static boolean isOfConnecting(Throwable fault) {
        return Throwables.getCausalChain(fault).stream()
                .anyMatch(cause ->
                        cause instanceof SQLException sql && NO_CONNECTION.contains(String.valueOf(sql.getSQLState())));
    }
}
