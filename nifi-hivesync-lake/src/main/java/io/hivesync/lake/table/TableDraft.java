package io.hivesync.lake.table;

import io.hivesync.store.MergePlan;
import io.hivesync.store.RowEdits;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.io.function.IOConsumer;
import org.apache.iceberg.StructLike;

/** Changes to a table that no reader sees until all of them are committed at once. As a state, it shows those made so far. */
public interface TableDraft extends TableState {
    /** Gives rows in the table's columns to a sink. They may be read from the files that they replace. */
    interface Rows {
        Rows NONE = sink -> {};

        void forEach(Consumer<StructLike> sink) throws StoreException, IOException;
    }

    /** Returns the table as it is now, which can be read until its rows have been replaced. */
    TableState frozen();

    /** Returns the highest field id that the table has ever had. */
    int lastColumnId();

    /** Returns whether the files do not read right in the new shape, so that the caller must {@link #replaceAll} rows. */
    boolean reshape(TableShape shape) throws StoreException, IOException;

    void setProperties(Map<String, String> changed, Set<String> removed);

    /** Deletes and adds rows. Each thread that writes asks for an encoder of its own. */
    void edit(
            Removals removed,
            List<RowEdits.Added<RowFile.Place>> added,
            Supplier<Function<MergePlan.Shaped, StructLike>> encoders)
            throws StoreException, IOException;

    default void delete(Removals removed) throws StoreException, IOException {
        edit(removed, List.of(), () -> row -> {
            throw new IllegalStateException("A delete adds no row.");
        });
    }

    /** Deletes the rows of some files, and adds others. */
    void replace(Collection<RowFile> files, Rows rows) throws StoreException, IOException;

    default void append(Rows rows) throws StoreException, IOException {
        replace(List.of(), rows);
    }

    void replaceAll(Rows rows) throws StoreException, IOException;

    /** Writes a file that only HiveSync reads, and returns its location. */
    String writePrivate(String suffix, IOConsumer<OutputStream> content) throws IOException;

    /** Has a private file deleted once the draft is committed. */
    void deletePrivate(String location);

    /** Notes how far the source has come with this commit. It comes before the commit's rows. */
    void reach(MergePlan.Reach reach);

    /** Notes that the table has stood still for a new copy, and so has not had the source's states since. */
    default void noteGap() {}

    /** Returns what a commit says of the source, for people who look at a table's history. */
    static Map<String, String> summaryOf(MergePlan.Reach reach) {
        return Map.of(
                "hivesync.source.position", reach.watermark().settled().toString(),
                "hivesync.source.time",
                        Instant.ofEpochMilli(reach.watermark().sourceTime()).toString());
    }
}
