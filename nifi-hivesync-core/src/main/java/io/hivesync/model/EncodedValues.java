package io.hivesync.model;

import java.util.AbstractList;
import org.jspecify.annotations.Nullable;

/**
 * A row's values, left in the bytes that they came in. A round holds many rows, and objects for all their values would
 * cost more in garbage collection than the writing does. {@link #get} takes time in proportion to the index.
 */
public abstract class EncodedValues extends AbstractList<@Nullable Object> {
    /** Takes the values in order, with no object made for any. */
    public interface Visitor {
        void none(int column);

        /** A boolean is 0 or 1. */
        void integer(int column, long value);

        void real(int column, double value);

        /**
         * Takes a binary value as it is, and a value that is held as text in UTF-8. The bytes never change afterwards.
         */
        void bytes(int column, byte[] bytes, int start, int length);
    }

    public abstract void visit(Visitor visitor);
}
