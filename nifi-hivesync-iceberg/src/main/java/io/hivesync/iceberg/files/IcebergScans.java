package io.hivesync.iceberg.files;

import com.google.common.collect.Lists;
import com.google.common.util.concurrent.MoreExecutors;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.RowFile;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.parquet.InternalReader;
import org.apache.iceberg.deletes.PositionDeleteIndex;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.parquet.Parquet;

/** Reads the files of Iceberg tables, for a sink or a reader that may be stopped. */
public record IcebergScans(LakeScans shared) {
    public void requireRunning() {
        shared.requireRunning();
    }

    /** Lists the data files that may have such rows, each with its delete files, and with the bounds of these columns. */
    public List<FileScanTask> plan(Table table, Expression filter, String... bounded)
            throws StoreException, IOException {
        requireRunning();
        TableScan scan =
                table.newScan().filter(filter).ignoreResiduals().planWith(MoreExecutors.newDirectExecutorService());
        try (CloseableIterable<FileScanTask> planned =
                (bounded.length == 0 ? scan : scan.includeColumnStats(List.of(bounded))).planFiles()) {
            List<FileScanTask> files = Lists.newArrayList(planned);
            for (FileScanTask file : files) {
                if (file.file().format() != FileFormat.PARQUET
                        || file.deletes().stream().anyMatch(one -> one.content() == FileContent.EQUALITY_DELETES)) {
                    throw StoreException.retryable(
                            "Another engine has written equality deletes or other files than Parquet to " + table.name()
                                    + ". Have it rewrite the table's files, as with OPTIMIZE.");
                }
            }
            return files;
        }
    }

    public List<FileScanTask> plan(Table table) throws StoreException, IOException {
        return plan(table, Expressions.alwaysTrue());
    }

    /** Returns the positions that these delete files remove from a data file. */
    public PositionDeleteIndex deletesOf(Table table, String dataFile, List<DeleteFile> deletes) {
        if (deletes.isEmpty()) {
            return PositionDeleteIndex.empty();
        }
        DeleteLoader loader =
                new BaseDeleteLoader(
                        file -> table.io().newInputFile(file.location(), file.fileSizeInBytes()),
                        MoreExecutors.newDirectExecutorService()) {
                    @Override
                    protected boolean canCache(long bytes) {
                        return true;
                    }

                    @Override
                    protected <V> V getOrLoad(String key, Supplier<V> reader, long bytes) {
                        return shared.cache().get(key, bytes, reader);
                    }
                };
        return loader.loadPositionDeletes(deletes, dataFile);
    }

    public PositionDeleteIndex deletesOf(Table table, FileScanTask file) {
        return deletesOf(table, file.file().location(), file.deletes());
    }

    /** Visits the rows of a file that are not deleted. */
    public void readLive(Table table, FileScanTask file, Schema columns, RowFile.Visitor visitor) {
        PositionDeleteIndex deleted = deletesOf(table, file);
        readAll(table, file.file(), columns, (row, position) -> {
            if (!deleted.isDeleted(position)) {
                visitor.visit(row, position);
            }
        });
    }

    /** Visits each row of a file, deleted or not. */
    public void readAll(Table table, DataFile file, Schema columns, RowFile.Visitor visitor) {
        try (CloseableIterable<StructLike> rows = Parquet.read(
                        table.io().newInputFile(file.location(), file.fileSizeInBytes()))
                .project(columns)
                .createReaderFunc(InternalReader.readerFunction())
                .build()) {
            int position = 0;
            for (StructLike row : rows) {
                requireRunning();
                visitor.visit(row, position++);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
