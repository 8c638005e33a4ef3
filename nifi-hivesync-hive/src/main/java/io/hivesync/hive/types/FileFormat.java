package io.hivesync.hive.types;

import java.nio.charset.Charset;
import java.util.Map;
import java.util.Optional;

/**
 * Knows which values a table's files would not give back, above all in delimited text. Hive writes such values without an error.
 *
 * @param settings the SerDe's and the table's properties
 */
public record FileFormat(String serde, String inputFormat, Map<String, String> settings) {
    private static final int SECONDS_LENGTH = 19;

    /** Returns the reason why the value would be read back changed, if it would. */
    public Optional<String> danger(Value value) {
        if (value.kind() == Value.Kind.TIMESTAMP && value.text().length() > SECONDS_LENGTH + 1 + fractionDigits()) {
            return Optional.of("has a finer fraction of a second than the table's files keep");
        }
        boolean csv = serde.endsWith("OpenCSVSerde");
        if (!csv && !serde.matches(".*\\.(LazySimpleSerDe|MultiDelimitSerDe|ColumnarSerDe)")) {
            return Optional.empty();
        }
        if (value.isNull()) {
            return csv ? Optional.of("is NULL, which the CSV SerDe reads back as text") : Optional.empty();
        }
        String text = value.text();
        boolean escapes = settings.containsKey("escape.delim") && !serde.endsWith("MultiDelimitSerDe");
        if (inputFormat.endsWith("TextInputFormat")
                && (text.contains("\n") || text.contains("\r"))
                && !(escapes && "true".equalsIgnoreCase(settings.get("serialization.escape.crlf")))) {
            return Optional.of("holds a line end, which would split the row in a text file");
        }
        if (csv) {
            return text.contains(settings.getOrDefault("escapeChar", "\\"))
                    ? Optional.of("holds the CSV SerDe's escape character, which it would lose")
                    : Optional.empty();
        }
        if (!serde.endsWith("ColumnarSerDe")
                && text.contains(delimiter())
                && !(escapes && value.kind() == Value.Kind.TEXT)) {
            return Optional.of("holds the table's field delimiter, which would shift the row's other values");
        }
        if (isNullMarker(text) && !(escapes && text.contains(settings.getOrDefault("escape.delim", "")))) {
            return Optional.of("is the text by which the table's files spell NULL");
        }
        String encoding = settings.get("serialization.encoding");
        return encoding == null || Charset.forName(encoding).newEncoder().canEncode(text)
                ? Optional.empty()
                : Optional.of("has a character that the table's encoding, " + encoding + ", lacks");
    }

    /** Whether Hive skips lines of each file, those that an INSERT has written too. */
    boolean skipsLines() {
        return inputFormat.endsWith("TextInputFormat")
                && !(settings.getOrDefault("skip.header.line.count", "0").equals("0")
                        && settings.getOrDefault("skip.footer.line.count", "0").equals("0"));
    }

    private int fractionDigits() {
        return serde.endsWith("AvroSerDe") ? 3 : serde.endsWith("IcebergSerDe") ? 6 : 9;
    }

    // DESCRIBE pads its values, so a space comes as nothing.
    private String delimiter() {
        String setting = settings.getOrDefault("field.delim", settings.getOrDefault("serialization.format", "1"));
        if (setting.isEmpty()) {
            return " ";
        }
        if (serde.endsWith("MultiDelimitSerDe")) {
            return setting;
        }
        return setting.matches("\\d{1,3}") ? Character.toString(Integer.parseInt(setting)) : setting.substring(0, 1);
    }

    private boolean isNullMarker(String text) {
        return text.equals(settings.getOrDefault("serialization.null.format", "\\N"));
    }
}
