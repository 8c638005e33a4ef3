package io.hivesync.iceberg.catalog;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.jspecify.annotations.Nullable;

/**
 * Changes to a table that no reader sees until all of them are committed at once. Unlike Iceberg's own transactions, a draft is
 * never replayed on a newer state of the table, where the positions and tombstones that it went by may be wrong.
 */
public final class Draft implements TableOperations {
    private static final int OWNER_DIGITS = 8;

    private final TableOperations committed;
    private final TableMetadata base;
    private final Table table;
    private final Queue<String> written = new ConcurrentLinkedQueue<>();
    private final List<String> replaced = new ArrayList<>();
    private volatile TableMetadata current;

    Draft(String name, TableOperations committed, TableMetadata base) {
        this.committed = committed;
        this.base = base;
        this.current = base;
        this.table = new BaseTable(this, name, report -> {});
    }

    /** Returns a table that is in no catalog and has no files, on which changes of its metadata can be worked out. */
    public static Table detached(TableMetadata metadata) {
        return new Draft("new table", new StaticTableOperations(metadata, null, null), metadata).table();
    }

    /** Returns how the name of each file begins that HiveSync writes for this table. */
    public static String prefixOf(Table table) {
        return "hivesync-" + table.uuid().toString().substring(0, OWNER_DIGITS) + "-";
    }

    /** Lists the files that HiveSync has written for a table. Another table may share its folder. */
    public static Stream<FileInfo> ownFilesOf(Table table) {
        String prefix = prefixOf(table);
        return Streams.stream(((SupportsPrefixOperations) table.io()).listPrefix(table.location() + "/"))
                .filter(file -> nameOf(file.location()).startsWith(prefix));
    }

    /** Returns the name of a file. Those of HiveSync's files are unique, while a file system may spell a location in several ways. */
    public static String nameOf(String location) {
        return location.substring(location.lastIndexOf('/') + 1);
    }

    /** Returns the table with the changes so far. Its own commits go into the draft. */
    public Table table() {
        return table;
    }

    /** Returns the table as it is now, whatever the draft does to it later. */
    public Table frozen() {
        return new Draft(table.name(), committed, current).table();
    }

    public OutputFile newDataFile(PartitionSpec spec, @Nullable StructLike partition, FileFormat format) {
        String name = format.addExtension(prefixOf(table) + UUID.randomUUID());
        LocationProvider places = locationProvider();
        String location = partition == null || spec.isUnpartitioned()
                ? places.newDataLocation(name)
                : places.newDataLocation(spec, partition, name);
        written.add(location);
        return io().newOutputFile(location);
    }

    /** Returns a file that only HiveSync reads. Engines that remove orphans pass over its folder, whose name begins with _. */
    public OutputFile newPrivateFile(String suffix) {
        String location = table.location() + "/_hivesync/" + prefixOf(table) + UUID.randomUUID() + "-" + suffix;
        written.add(location);
        return io().newOutputFile(location);
    }

    /** Has a private file deleted once the draft is committed. */
    public void replace(String privateFile) {
        replaced.add(privateFile);
    }

    @Override
    public String metadataFileLocation(String name) {
        String location = committed.temp(current).metadataFileLocation(prefixOf(table) + name);
        written.add(location);
        return location;
    }

    @Override
    public TableMetadata current() {
        return current;
    }

    @Override
    public TableMetadata refresh() {
        return current;
    }

    @Override
    public void commit(TableMetadata from, TableMetadata to) {
        current = to;
    }

    @Override
    public FileIO io() {
        return committed.io();
    }

    @Override
    public LocationProvider locationProvider() {
        return committed.temp(current).locationProvider();
    }

    /** A REST catalog compares only the snapshot that a commit replaces, so a change without a snapshot gets an empty one. */
    void publish() {
        if (base.equals(current)) {
            return;
        }
        if (Objects.equals(base.currentSnapshot(), current.currentSnapshot())
                && !base.properties().equals(current.properties())) {
            table.newFastAppend().commit();
        }
        committed.commit(base, current);
        CatalogUtil.deleteFiles(io(), replaced, "replaced");
    }

    /** Deletes the files of a draft that is sure never to be committed. */
    public void discard() {
        CatalogUtil.deleteFiles(io(), written, "uncommitted");
    }
}
