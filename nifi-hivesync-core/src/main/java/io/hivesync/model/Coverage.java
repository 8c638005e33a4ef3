package io.hivesync.model;

/**
 * A batch's place in its table's chain of batches, and what is true once every batch up to it is applied.
 *
 * @param previous the number of the batch before it, or 0 where it makes all earlier batches needless
 * @param settled every row up to this sequence is in this batch or an earlier one, or is needless
 * @param floor rows older than this are gone
 * @param sourceTime the source's clock, in epoch milliseconds, up to which capture had read
 * @param copied of the copy in progress, up to and with this batch
 */
public record Coverage(
        long previous, long number, Sequence settled, Sequence floor, Phase phase, long sourceTime, Copied copied) {
    /** Makes the coverage of a batch with no copy in progress. */
    public Coverage(long previous, long number, Sequence settled, Sequence floor, Phase phase, long sourceTime) {
        this(previous, number, settled, floor, phase, sourceTime, Copied.NOTHING);
    }

    /** Returns this coverage for a chain in which the batch follows another one. */
    public Coverage following(long batch) {
        return new Coverage(batch, number, settled, floor, phase, sourceTime, copied);
    }

    public Coverage {
        if (previous < 0 || number < previous) {
            throw new IllegalArgumentException("batch " + number + " cannot follow batch " + previous);
        }
    }
}
