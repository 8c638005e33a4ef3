package io.hivesync.verify;

import io.hivesync.mysql.Sql;
import io.hivesync.mysql.value.SourceColumn;
import io.hivesync.mysql.value.SourceType;
import io.hivesync.store.ValueText;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/** Builds the SQL by which the source computes a column's {@link ValueText}. It gives NULL for a NULL. */
final class SourceText {
    // No server has a TIMESTAMP later than this.
    private static final Instant LAST_TIMESTAMP = Instant.ofEpochSecond(1L << 32);

    private SourceText() {}

    static String of(SourceColumn column, ZoneId zone) {
        String name = Sql.quote(column.name());
        SourceType type = column.type();
        return switch (type.columnType()) {
            // Adding 0 drops the leading zeros of ZEROFILL.
            case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT, DECIMAL ->
                withoutEndZeros(type.is("bit") ? "CAST(" + name + " AS UNSIGNED)" : name + " + 0", type);
            case FLOAT, DOUBLE -> real("(" + name + " * 1e0)");
            case DATE, DATETIME -> withoutEndZeros(name, type);
            case TIMESTAMP -> withoutEndZeros(inZone(name, zone.getRules()), type);
            case TEXT ->
                "SHA2(CONVERT(" + (type.is("time", "uuid", "inet4", "inet6") ? "CONCAT(" + name + ")" : name)
                        + " USING utf8mb4), 256)";
            case BINARY -> "SHA2(" + (type.largeBytes() > 0 ? name : "CAST(" + name + " AS BINARY)") + ", 256)";
        };
    }

    private static String withoutEndZeros(String value, SourceType type) {
        String text = "CONCAT(" + value + ")";
        return type.scale() == 0 ? text : "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM " + text + "))";
    }

    private static String real(String value) {
        String exponent = "CAST(GREATEST(FLOOR(LOG2(ABS(" + value + ")) - " + ValueText.LOG_SHIFT + "e0), "
                + ValueText.LOWEST_EXPONENT + ") AS SIGNED)";
        return "IF(" + value + " = 0, '0', CONCAT(CAST(" + value + " / POW(2, " + exponent + ") * "
                + (1L << ValueText.MANTISSA_BITS) + "e0 AS SIGNED), 'p', " + exponent + "))";
    }

    // The offsets come from the JVM's rules, which the sink uses too. The source's own time zone tables are often
    // empty.
    private static String inZone(String utc, ZoneRules zone) {
        if (zone.equals(ZoneOffset.UTC.getRules())) {
            return utc;
        }
        StringBuilder changes = new StringBuilder(", 0");
        StringBuilder offsets =
                new StringBuilder(", " + zone.getOffset(Instant.EPOCH).getTotalSeconds());
        for (ZoneOffsetTransition next = zone.nextTransition(Instant.EPOCH);
                next != null && next.getInstant().isBefore(LAST_TIMESTAMP);
                next = zone.nextTransition(next.getInstant())) {
            changes.append(", ").append(next.toEpochSecond());
            offsets.append(", ").append(next.getOffsetAfter().getTotalSeconds());
        }
        String seconds = "UNIX_TIMESTAMP(" + utc + ")";
        return "IF(" + seconds + " > 0, CONCAT(" + utc + " + INTERVAL CAST(ELT(INTERVAL(FLOOR(" + seconds + ")"
                + changes + ")" + offsets + ") AS SIGNED) SECOND), CONCAT(" + utc + "))";
    }
}
