package io.hivesync.store;

import io.hivesync.model.HiveName;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * The rows of one generation, as {@link MirrorReader#find} found them. A row's text is {@link ValueText#ofRow}, which the
 * source can compute too.
 */
public interface MirrorRows {
    /**
     * Equal rows of a mirror.
     *
     * @param identity the row's {@link RowKey}, or its text if the table has no key
     * @param repairable false for a row that someone inserted by hand, and that no change would replace
     */
    record Found(String identity, String text, long count, boolean repairable) {}

    HiveName name();

    /** Returns the zone of the table's TIMESTAMP values. */
    ZoneId zone();

    /**
     * Returns the checksum of each bucket that has rows. Rows whose key is NULL are in the bucket with no number. Beyond four
     * times {@link Buckets#MOST}, buckets may be left out.
     */
    Map<OptionalLong, Checksum> checksums(RowScope scope, Buckets buckets) throws StoreException;

    List<Found> read(RowScope scope) throws StoreException;

    /** Throws a retryable exception if the table has been replaced or altered since it was found. Call it after reading. */
    void requireUnchanged() throws StoreException;
}
