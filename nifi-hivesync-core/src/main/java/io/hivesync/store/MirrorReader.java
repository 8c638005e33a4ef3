package io.hivesync.store;

import io.hivesync.model.Sequence;
import io.hivesync.model.TableDefinition;
import io.hivesync.model.TableId;
import java.util.List;
import java.util.Map;

/** What capture asks of the mirrors, which alone still know the rows that a foreign key's cascade has changed. Any thread may ask. */
public interface MirrorReader {
    /**
     * One end of a foreign key.
     *
     * @param columns places in the definition
     * @param batch the number of the newest batch that has gone out
     */
    record End(TableId life, TableDefinition definition, List<Integer> columns, long batch) {}

    /** Whether the mirror has that batch and all before it. */
    boolean hasApplied(End table) throws StoreException;

    /**
     * The {@link RowKey}s of rows that hold one of these values, as {@link ColumnType#print} has them, and are older than its
     * sequence. Of text, that which differs only in the case of ASCII letters or in spaces at its end counts too.
     */
    List<String> referring(End child, Map<List<String>, Sequence> values, int most) throws StoreException;

    /** The keys of rows whose value no row of the parent has, letter for letter. */
    List<String> orphans(End child, End parent, int most) throws StoreException;
}
