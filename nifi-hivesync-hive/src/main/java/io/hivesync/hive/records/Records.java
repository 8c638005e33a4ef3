package io.hivesync.hive.records;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One reading of some records. A value is a Boolean, a Number, a String, a byte[], a LocalDate, a LocalDateTime, an Instant,
 * a List or a Map.
 */
public interface Records extends AutoCloseable {
    /** Content that can be read more than once. */
    interface Source {
        Records open() throws BadRecords;
    }

    /** What must be as it was written. */
    enum Aspect {
        VALUE,
        SPELLING
    }

    /** The fields that the next record has, or null at the end. */
    @Nullable
    Map<?, ?> next() throws BadRecords;

    /** Of the record that was read last, from 1. */
    long number();

    /** Has a value of the last record checked against the content, by the end of the reading at the latest. */
    void confirm(Object value, Aspect aspect, String column);

    @Override
    void close();
}
