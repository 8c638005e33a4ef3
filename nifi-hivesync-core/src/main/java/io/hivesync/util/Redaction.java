package io.hivesync.util;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes row values and secrets out of text that others wrote, before it reaches a log or an attribute. Where it cannot tell a name
 * from a value, it leaves the text out.
 */
public final class Redaction {
    private static final String OWN_CODE = "io.hivesync.";
    private static final String CUT = "...";
    private static final int LONGEST_LINE = 600;
    private static final int MOST_CAUSES = 10;

    private static final Pattern SECRET =
            Pattern.compile("(?i)((?:password|pwd|secret|token|jwt)\\w*=).*?(?=[;&]|: |$)");
    private static final Pattern USER_INFO = Pattern.compile("(://[^/:@\\s]+:)[^/\\s]*@");
    private static final Pattern PARTITION_FOLDER = Pattern.compile("(/[\\w%]+=)[^/\"\\n]*");
    private static final Pattern NAME_OR_VALUE = Pattern.compile(
            "(?:(?i:not found|column reference|column name|function|table|database|column|state=|inode=) ?(['\"])[\\w.:/=-]*\\1"
                    + "|(?<=[a-z])'[st] )"
                    + "|(?<value>['\"{]|(?<=values[=:])\\[|(?<=(?i:partition)[ :=(\\[]{1,2}\\w{1,128}=)"
                    + "|(?<=(?i:partitionName)[:=])|(?<=processing (?:row|writable|vector batch)) )");

    private Redaction() {}

    /** Returns the first line of a server's or a library's message, up to the first thing in it that may be a value. */
    public static String firstLine(@Nullable String message) {
        String line = String.valueOf(message).lines().findFirst().orElse("");
        String start = line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + CUT : line;
        String text = withoutPartitionValues(withoutSecrets(start));
        Matcher found = NAME_OR_VALUE.matcher(text);
        while (found.find()) {
            if (found.group("value") != null) {
                return text.substring(0, found.start()).stripTrailing() + " " + CUT;
            }
        }
        return text;
    }

    /** Masks passwords and tokens in URLs. */
    public static String withoutSecrets(String text) {
        return USER_INFO.matcher(SECRET.matcher(text).replaceAll("$1" + CUT)).replaceAll("$1" + CUT + "@");
    }

    /** Masks the values in the names of partition folders, which come from rows. */
    public static String withoutPartitionValues(String text) {
        return PARTITION_FOLDER.matcher(text).replaceAll("$1" + CUT);
    }

    /**
     * Returns the message of an exception that HiveSync threw. Another's message may quote its input, so only the safe
     * part of that is returned.
     */
    public static String describe(Throwable fault) {
        if (isOwn(fault)) {
            return String.valueOf(fault.getMessage());
        }
        Throwable root = fault;
        for (int depth = 0; root.getCause() != null && depth < MOST_CAUSES; depth++) {
            root = root.getCause();
        }
        return line(root);
    }

    /**
     * Returns an exception to log in place of this one. It has the classes and the stack traces of all causes, and no
     * values.
     */
    public static RuntimeException standIn(Throwable fault) {
        return standIn(fault, MOST_CAUSES);
    }

    private static RuntimeException standIn(Throwable fault, int causesLeft) {
        Throwable cause = fault.getCause();
        RuntimeException standIn = new RuntimeException(
                line(fault), cause == null || causesLeft == 0 ? null : standIn(cause, causesLeft - 1));
        standIn.setStackTrace(fault.getStackTrace());
        return standIn;
    }

    private static String line(Throwable fault) {
        String type = fault.getClass().getName();
        if (isOwn(fault)) {
            return type + ": " + fault.getMessage();
        }
        boolean ofTheSystem = fault instanceof VirtualMachineError
                || fault instanceof LinkageError
                || fault instanceof NullPointerException
                || (fault instanceof IOException
                        && fault.getCause() == null
                        && type.matches("(javax?|org.apache.(hadoop|orc))\\..*"));
        return ofTheSystem && fault.getMessage() != null ? type + ": " + firstLine(fault.getMessage()) : type;
    }

    // An exception that only wraps its cause has that cause's message, and so does not count as ours.
    private static boolean isOwn(Throwable fault) {
        StackTraceElement[] trace = fault.getStackTrace();
        Throwable cause = fault.getCause();
        return trace.length > 0
                && trace[0].getClassName().startsWith(OWN_CODE)
                && fault.getMessage() != null
                && (cause == null || !cause.toString().equals(fault.getMessage()));
    }
}
