package io.hivesync.hive.acid;

import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/**
 * Hive's ROW__ID.
 *
 * @param bucket the bucket property, which also holds a version and a statement
 */
public record RowId(long writeId, int bucket, long row) implements Comparable<RowId> {
    private static final int VERSION_SHIFT = 29;
    private static final int BUCKET_SHIFT = 16;
    private static final int BUCKET_MASK = 0xfff;

    static int bucketProperty(int bucketNumber, int statement) {
        return 1 << VERSION_SHIFT | bucketNumber << BUCKET_SHIFT | statement;
    }

    static RowId at(VectorizedRowBatch events, int position) {
        return new RowId(
                Vectors.number(events.cols[EventColumns.ORIGINAL_WRITE], position),
                (int) Vectors.number(events.cols[EventColumns.BUCKET], position),
                Vectors.number(events.cols[EventColumns.ROW_NUMBER], position));
    }

    /** Returns the number in the name of the row's file. Before Hive 3, the bucket property held only that number. */
    int bucketNumber() {
        return bucket >>> VERSION_SHIFT == 0 ? bucket : bucket >>> BUCKET_SHIFT & BUCKET_MASK;
    }

    RowId plus(int rows) {
        return new RowId(writeId, bucket, row + rows);
    }

    @Override
    public int compareTo(RowId other) {
        if (writeId != other.writeId) {
            return Long.compare(writeId, other.writeId);
        }
        return bucket != other.bucket ? Integer.compare(bucket, other.bucket) : Long.compare(row, other.row);
    }
}
