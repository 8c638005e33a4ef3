package io.hivesync.hive.acid;

import io.hivesync.hadoop.metastore.Metastore;
import io.hivesync.hadoop.metastore.MetastoreFeatures;
import io.hivesync.model.HiveName;
import java.io.IOException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.hadoop.fs.FileChecksum;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.metastore.api.InsertEventRequestData;
import org.apache.hadoop.hive.metastore.api.WriteNotificationLogRequest;

/** Tells the metastore's listeners which files a transaction has written, as Hive does. Replication copies only those. */
final class WriteEvents {
    /** A table, or one partition of it. */
    record Place(AcidTable folder, List<String> partition, long writeId) {}

    private final Queue<Map.Entry<Place, Path>> files = new ConcurrentLinkedQueue<>();

    /** Any thread may call it. */
    void add(Place place, Path file) {
        files.add(Map.entry(place, file));
    }

    /** Call it when all files are closed. */
    void send(Metastore metastore, long transaction) throws IOException {
        if (files.isEmpty() || !metastore.features().listeners()) {
            return;
        }
        Map<Path, WriteNotificationLogRequest> byFolder = new LinkedHashMap<>();
        for (Map.Entry<Place, Path> written : files) {
            AcidTable folder = written.getKey().folder();
            Path file = written.getValue();
            InsertEventRequestData event = byFolder.computeIfAbsent(
                            folder.folder(), any -> requestFor(written.getKey(), transaction))
                    .getFileInfo();
            // By the checksum, replication finds a file that a compaction has replaced. The local file system has none.
            FileChecksum checksum = folder.fileSystem().getFileChecksum(file);
            event.addToFilesAdded(file.toString());
            event.addToFilesAddedChecksum(
                    checksum == null ? "" : HexFormat.of().formatHex(checksum.getBytes(), 0, checksum.getLength()));
            event.addToSubDirectoryList(file.getParent().getName());
        }
        for (WriteNotificationLogRequest request : byFolder.values()) {
            // Apache's Hive 3.1 lacks this call, and its own writes send no such event either.
            metastore.askOnce(
                    client -> MetastoreFeatures.has(client, same -> same.add_write_notification_log(request)));
        }
    }

    private static WriteNotificationLogRequest requestFor(Place place, long transaction) {
        InsertEventRequestData event = new InsertEventRequestData();
        event.setReplace(true);
        HiveName table = place.folder().name();
        WriteNotificationLogRequest request =
                new WriteNotificationLogRequest(transaction, place.writeId(), table.database(), table.table(), event);
        request.setPartitionVals(place.partition().isEmpty() ? null : place.partition());
        return request;
    }
}
