package io.hivesync.lake.table;

import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;

/** A table at one moment. Use its files within {@link LakeCalls#call}. */
public interface TableState {
    Map<String, String> properties();

    Schema schema();

    /** Returns the table's folder. */
    String location();

    /** Lists the files that may have such rows, with the bounds of at least these columns. */
    List<RowFile> files(Expression filter, String... bounded) throws StoreException, IOException;

    default List<RowFile> files() throws StoreException, IOException {
        return files(Expressions.alwaysTrue());
    }

    /** Opens what {@link TableDraft#writePrivate} wrote. */
    InputStream openPrivate(String location) throws IOException;

    /** Returns each field under every name and type that it has had, oldest first. */
    List<Types.NestedField> pastColumns();

    /** Returns the ids of the fields by which any of its files is partitioned. */
    Set<Integer> arrangingColumns() throws StoreException, IOException;

    /** Returns whether the table needs a commit for coming so far, though no row changes. */
    default boolean awaits(MergePlan.Reach reach) {
        return false;
    }
}
