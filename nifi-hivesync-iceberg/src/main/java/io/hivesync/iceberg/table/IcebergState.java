package io.hivesync.iceberg.table;

import io.hivesync.iceberg.files.IcebergScans;
import io.hivesync.iceberg.upkeep.DayTags;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableState;
import io.hivesync.store.MergePlan;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.types.Types;

/** An Iceberg table as a draft shows it. */
class IcebergState implements TableState {
    /** A data file with its delete files. */
    record ScannedFile(Table table, FileScanTask task, IcebergScans scans) implements RowFile {
        @Override
        public DataFile data() {
            return task.file();
        }

        @Override
        public IntPredicate deleted() {
            return scans.deletesOf(table, task)::isDeleted;
        }

        @Override
        public void readAll(Schema columns, Visitor visitor) {
            scans.readAll(table, task.file(), columns, visitor);
        }
    }

    final Table table;
    final IcebergScans scans;
    final DayTags tags;

    IcebergState(Table table, IcebergScans scans, DayTags tags) {
        this.table = table;
        this.scans = scans;
        this.tags = tags;
    }

    @Override
    public Map<String, String> properties() {
        return table.properties();
    }

    @Override
    public Schema schema() {
        return table.schema();
    }

    @Override
    public String location() {
        return table.location();
    }

    @Override
    public List<RowFile> files(Expression filter, String... bounded) throws StoreException, IOException {
        return scans.plan(table, filter, bounded).stream()
                .<RowFile>map(task -> new ScannedFile(table, task, scans))
                .toList();
    }

    @Override
    public InputStream openPrivate(String location) {
        return table.io().newInputFile(location).newStream();
    }

    @Override
    public List<Types.NestedField> pastColumns() {
        return new TreeMap<>(table.schemas())
                .values().stream().flatMap(schema -> schema.columns().stream()).toList();
    }

    @Override
    public Set<Integer> arrangingColumns() throws StoreException, IOException {
        return scans.plan(table).stream()
                .flatMap(file -> file.spec().fields().stream())
                .map(PartitionField::sourceId)
                .collect(Collectors.toSet());
    }

    @Override
    public boolean awaits(MergePlan.Reach reach) {
        return tags.areDue(table, reach);
    }
}
