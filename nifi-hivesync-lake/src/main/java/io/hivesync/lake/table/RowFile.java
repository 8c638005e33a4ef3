package io.hivesync.lake.table;

import java.util.function.IntPredicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;

/** A file of rows, in one state of its table. The rows at a location never change, though more of them may get deleted. */
public interface RowFile {
    /** Takes a row and its position in its file. */
    interface Visitor {
        void visit(StructLike row, int position);
    }

    /** Where a row is. */
    record Place(RowFile file, int position) {}

    /** Returns its location, its number of rows, and the bounds of its columns. */
    DataFile data();

    default String location() {
        return data().location();
    }

    /** Reads which positions are deleted. */
    IntPredicate deleted();

    /** Visits each row, deleted or not. Columns are matched by their ids, and one that the file lacks is NULL. */
    void readAll(Schema columns, Visitor visitor);

    default void readLive(Schema columns, Visitor visitor) {
        IntPredicate deleted = deleted();
        readAll(columns, (row, position) -> {
            if (!deleted.test(position)) {
                visitor.visit(row, position);
            }
        });
    }
}
