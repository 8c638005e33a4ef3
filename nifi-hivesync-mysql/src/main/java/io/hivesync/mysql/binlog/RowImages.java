package io.hivesync.mysql.binlog;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * The rows of one event: an image of each, and for an update a second one.
 *
 * @param first the columns that the first image holds
 * @param second those of an update's second image
 * @param jsonEdits whether second images may hold edits in place of JSON values
 */
public record RowImages(ByteBuffer rows, int columns, BitSet first, BitSet second, boolean jsonEdits) {
    public boolean areWhole() {
        return !jsonEdits && first.nextClearBit(0) >= columns && second.nextClearBit(0) >= columns;
    }
}
