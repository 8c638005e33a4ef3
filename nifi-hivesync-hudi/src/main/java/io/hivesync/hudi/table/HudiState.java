package io.hivesync.hudi.table;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import io.hivesync.hudi.files.FileGroup;
import io.hivesync.hudi.files.GroupReader;
import io.hivesync.hudi.files.HudiShape;
import io.hivesync.hudi.timeline.HudiFolder;
import io.hivesync.hudi.timeline.Timeline;
import io.hivesync.lake.table.LakeScans;
import io.hivesync.lake.table.RowFile;
import io.hivesync.lake.table.TableState;
import io.hivesync.lake.table.TableUse;
import io.hivesync.model.HiveName;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.InclusiveMetricsEvaluator;
import org.apache.iceberg.types.Types;

/** A Hudi table after one commit. Each commit of HiveSync's stores the table's properties and shape with its rows. */
class HudiState implements TableState {
    private static final String SHAPE = "hivesync.hudi.shape";
    /** With an instant after it, this property names the folder that the table has left at that time. */
    static final String FORMER_FOLDER = "hivesync.hudi.folder.until.";

    private static final String OWN = "hivesync.";

    final LakeScans scans;
    HudiFolder folder;
    Map<String, String> properties;
    HudiShape shape;
    private final Supplier<Map<String, FileGroup>> groups;

    HudiState(
            LakeScans scans,
            HudiFolder folder,
            Map<String, String> properties,
            HudiShape shape,
            Supplier<Map<String, FileGroup>> groups) {
        this.scans = scans;
        this.folder = folder;
        this.properties = properties;
        this.shape = shape;
        this.groups = groups;
    }

    /** Lists no file until one is asked for. */
    static HudiState of(HiveName name, Timeline timeline, LakeScans scans) throws StoreException, IOException {
        Map<String, String> stored = timeline.newestMetadataWith(SHAPE)
                .orElseThrow(() -> StoreException.permanent(
                        "No commit of " + name + " says which table it is, as after many commits of another"
                                + " program. Drop the table to have it copied again."));
        return new HudiState(
                scans,
                timeline.folder(),
                Map.copyOf(Maps.filterKeys(
                        stored, key -> !key.equals(SHAPE) && (key.startsWith(OWN) || key.equals("comment")))),
                HudiShape.parse(requireNonNull(stored.get(SHAPE))),
                Suppliers.memoize(timeline::groups));
    }

    Map<String, FileGroup> groups() {
        return groups.get();
    }

    Map<String, String> toMetadata() {
        Map<String, String> metadata = new HashMap<>(properties);
        metadata.put(SHAPE, shape.print());
        return metadata;
    }

    /** Returns the folders that the table has left and that may still be there, by the names of their properties. */
    Map<String, String> formerFolders() {
        return Maps.filterKeys(properties, key -> key.startsWith(FORMER_FOLDER));
    }

    Supplier<Map<String, FileGroup>> listing() {
        return groups;
    }

    Set<String> partitions() {
        return groups().values().stream().map(FileGroup::partition).collect(Collectors.toSet());
    }

    GroupReader reader() {
        return new GroupReader(folder.site(), scans, shape);
    }

    TableUse use() {
        return properties.containsKey(TableUse.HOUSEKEEPING_FORMAT) ? TableUse.HOUSEKEEPING : TableUse.MIRROR;
    }

    @Override
    public Map<String, String> properties() {
        return properties;
    }

    @Override
    public Schema schema() {
        return shape.schema();
    }

    @Override
    public String location() {
        return folder.location();
    }

    @Override
    public List<RowFile> files(Expression filter, String... bounded) {
        GroupReader reader = reader();
        InclusiveMetricsEvaluator bounds = new InclusiveMetricsEvaluator(schema(), filter);
        return groups().values().stream()
                .<RowFile>flatMap(group -> reader.partsOf(group).stream())
                .filter(file -> bounds.eval(file.data()))
                .toList();
    }

    @Override
    public InputStream openPrivate(String name) throws IOException {
        Path file = folder.privateFile(name);
        return folder.site().fileSystem(file).open(file);
    }

    @Override
    public List<Types.NestedField> pastColumns() {
        return shape.pastColumns();
    }

    @Override
    public Set<Integer> arrangingColumns() {
        return shape.table().partitions().stream()
                .map(partition -> schema().asStruct().field(partition.column()).fieldId())
                .collect(Collectors.toSet());
    }
}
