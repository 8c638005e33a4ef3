package io.hivesync.mysql.value;

import com.google.common.math.LongMath;
import io.hivesync.mysql.binlog.Bytes;
import io.hivesync.mysql.binlog.Field;
import io.hivesync.mysql.binlog.FieldType;
import java.nio.ByteBuffer;
import java.util.Locale;

/** Reads DATE, DATETIME, TIMESTAMP and TIME, in today's layouts and in those from before MySQL 5.6 and MariaDB 10.1. */
final class TemporalCodec implements ValueCodec {
    private static final long[] MICROS_PER_UNIT = {0, 10_000, 100, 1};

    private static final long MICROS_PER_SECOND = 1_000_000;
    // MariaDB adds 839 hours to an old TIME with a fraction, so that it never stores a negative one.
    private static final long OLD_TIME_OFFSET = 839L * 3600 * MICROS_PER_SECOND;

    private final Field layout;
    private final Field oldLayout;

    TemporalCodec(SourceType column) {
        String type = column.name().toUpperCase(Locale.ROOT);
        layout = new Field(FieldType.valueOf(type), 0, column.scale());
        oldLayout = type.equals("DATE") ? layout : new Field(FieldType.valueOf("OLD_" + type), 0, column.scale());
    }

    @Override
    public boolean matches(Field field) {
        return field.equals(layout) || field.type() == oldLayout.type();
    }

    // A table map does not say how many digits an old layout has after the point.
    @Override
    public Field complete(Field field) {
        return field.equals(layout) ? field : oldLayout;
    }

    @Override
    public Object fromBinlog(ByteBuffer row, int length, Field field) {
        return switch (field.type()) {
            case DATETIME ->
                TemporalText.packedDateTime(
                        TemporalText.pack(Bytes.bigEndian(row, 5) - (1L << 39), micros(row, field)), field.scale());
            case TIMESTAMP -> TemporalText.timestamp(Bytes.bigEndian(row, 4), micros(row, field), field.scale());
            case TIME -> time(Bytes.bigEndian(row, length) - (1L << (Byte.SIZE * length - 1)), field);
            case OLD_TIMESTAMP ->
                field.scale() == 0
                        ? TemporalText.timestamp(Bytes.littleEndian(row, length), 0, 0)
                        : TemporalText.timestamp(
                                Bytes.bigEndian(row, 4), oldMicros(row, length - 4, field), field.scale());
            case OLD_DATETIME ->
                field.scale() == 0
                        ? oldDateTime(row.getLong())
                        : oldDateTime(oldMicros(row, length, field), field.scale());
            case OLD_TIME ->
                field.scale() == 0
                        ? oldTime(Bytes.littleEndian(row, length) << 40 >> 40)
                        : oldTime(oldMicros(row, length, field) - OLD_TIME_OFFSET, field.scale());
            default -> date(Bytes.littleEndian(row, length));
        };
    }

    private static long micros(ByteBuffer row, Field field) {
        return Bytes.bigEndian(row, field.fractionBytes()) * MICROS_PER_UNIT[field.fractionBytes()];
    }

    // Fields and fraction together are one signed number, so the sign must come off before they are parted.
    private static String time(long stored, Field field) {
        int fractionBits = Byte.SIZE * field.fractionBytes();
        long size = Math.abs(stored);
        long micros = (size & ((1L << fractionBits) - 1)) * MICROS_PER_UNIT[field.fractionBytes()];
        return TemporalText.packedTime(
                Long.signum(stored) * TemporalText.pack(size >> fractionBits, micros), field.scale());
    }

    private static String date(long bits) {
        return TemporalText.date(bits >> 9, bits >> 5 & 15, bits & 31).toString();
    }

    private static String oldDateTime(long digits) {
        long date = digits / 1_000_000;
        return oldClock(
                TemporalText.date(date / 10_000, date / 100 % 100, date % 100).append(' '), digits % 1_000_000);
    }

    private static String oldTime(long digits) {
        return oldClock(new StringBuilder(digits < 0 ? "-" : ""), Math.abs(digits));
    }

    /** MariaDB's old layouts with a fraction count in units of their last digit. */
    private static long oldMicros(ByteBuffer row, int length, Field field) {
        return Bytes.bigEndian(row, length) * LongMath.pow(10, 6 - field.scale());
    }

    // The count takes every month to have 32 days and every year 13 months, which leaves room for zeros in a date.
    private static String oldDateTime(long micros, int scale) {
        long microsPerDay = 24 * 3600 * MICROS_PER_SECOND;
        long days = micros / microsPerDay;
        return clockOfMicros(
                TemporalText.date(days / 32 / 13, days / 32 % 13, days % 32).append(' '), micros % microsPerDay, scale);
    }

    private static String oldTime(long micros, int scale) {
        return clockOfMicros(new StringBuilder(micros < 0 ? "-" : ""), Math.abs(micros), scale);
    }

    private static String clockOfMicros(StringBuilder text, long micros, int scale) {
        long seconds = micros / MICROS_PER_SECOND;
        return TemporalText.clock(
                text, seconds / 3600, seconds / 60 % 60, seconds % 60, micros % MICROS_PER_SECOND, scale);
    }

    private static String oldClock(StringBuilder text, long digits) {
        return TemporalText.clock(text, digits / 10_000, digits / 100 % 100, digits % 100, 0, 0);
    }
}
