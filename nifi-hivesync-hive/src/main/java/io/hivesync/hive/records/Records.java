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

    /** Says whether a value or also its spelling must equal the content. */
    enum Aspect {
        VALUE,
        SPELLING
    }

    /** Returns the next record's fields, or null at the end. */
    @Nullable
    Map<?, ?> next() throws BadRecords;

    /** Returns the number of the record that was read last, counting from 1. */
    long number();

    /** Returns the refusal of a value in the record that was read last. */
    default BadRecords refusal(String column, String cause) {
        return new BadRecords(number(), column, cause);
    }

    /** Asks for a value of the last record to be checked against the content. The check happens by the end of the reading at the latest. */
    void confirm(Object value, Aspect aspect, String column);

    @Override
    void close();
}
