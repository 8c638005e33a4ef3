package io.hivesync.store;

import io.hivesync.model.ColumnType;
import io.hivesync.model.Row;
import io.hivesync.model.RowKey;
import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Reads the present rows of a flow's tables, for verification and for the cascades of foreign keys. Those of a change log follow from its entries. It changes nothing, and any thread may call
 * it. Each call reads one committed state of a table. If the table is replaced or altered during a call, the call throws a
 * retryable exception and never answers from another table.
 */
public interface MirrorReader {
    /**
     * One end of a foreign key.
     *
     * @param columns indexes into the definition's columns
     * @param batch the number of the newest batch that capture has sent
     */
    record End(TableId generation, TableDefinition definition, List<Integer> columns, long batch) {}

    /** Returns whether the sink has applied this batch and all before it, and has purged the rows that they replace. */
    boolean hasApplied(TableId generation, long batch) throws StoreException;

    /** Returns a generation's status entries. All entries are read at the first call. */
    List<StatusEntry> status(TableId generation) throws StoreException;

    /** Returns empty if no table has this generation's rows and this definition's columns. */
    Optional<MirrorRows> find(TableId generation, TableDefinition definition) throws StoreException;

    /**
     * Returns the {@link RowKey}s of the rows that hold one of these values and are older than that value's sequence, or
     * were last written by a cascade. The values are as {@link ColumnType#print} gives them. Text also
     * matches if it differs only in the case of ASCII letters or in trailing spaces. A missing table is a permanent failure.
     */
    List<String> referring(End child, Map<List<String>, Sequence> values, int most) throws StoreException;

    /** Returns the keys of the child's rows whose value no row of the parent has exactly. A NULL refers to nothing. */
    List<String> orphans(End child, End parent, int most) throws StoreException;

    /** Returns the whole rows that have these keys. It fails for good if they exceed a limit of {@link ChildSearch}. */
    Map<String, Row> rows(End table, List<String> keys) throws StoreException;

    /** Ends the queries that are running, and makes later ones fail. It may block if a server hangs. */
    void cancel();
}
