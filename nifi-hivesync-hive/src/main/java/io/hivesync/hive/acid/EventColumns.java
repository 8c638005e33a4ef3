package io.hivesync.hive.acid;

import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.StructColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** The columns that wrap each row of an ACID file. */
final class EventColumns {
    static final int OPERATION = 0;
    static final int ORIGINAL_WRITE = 1;
    static final int BUCKET = 2;
    static final int ROW_NUMBER = 3;
    static final int CURRENT_WRITE = 4;
    static final int ROW = 5;

    static final int INSERT = 0;
    static final int DELETE = 2;

    private EventColumns() {}

    static ColumnVector[] columns(VectorizedRowBatch events) {
        return ((StructColumnVector) events.cols[ROW]).fields;
    }
}
