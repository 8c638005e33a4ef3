package io.hivesync.iceberg.upkeep;

import io.hivesync.iceberg.catalog.Draft;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.iceberg.catalog.TableHandle;
import io.hivesync.lake.write.Tombstones;
import io.hivesync.store.StoreException;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestReader;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileInfo;

/** Finds the files that HiveSync wrote for a table and that nothing refers to, as after a crash before a commit. */
final class Orphans {
    /** No commit takes so long, so a file of this age is not waiting for one. */
    static final Duration AGE = Duration.ofDays(3);

    private static final int MOST = 100_000;

    private Orphans() {}

    /** Returns those that were made before this time. One that is younger than {@link #AGE} may still be committed. */
    static Collection<FileInfo> of(TableHandle handle, Instant madeBefore) throws StoreException {
        return Lake.CALLS.call("look for orphans of " + handle.name(), () -> {
            Map<String, FileInfo> old = Draft.ownFilesOf(handle.seen())
                    .filter(file -> file.createdAtMillis() < madeBefore.toEpochMilli())
                    .limit(MOST)
                    .collect(Collectors.toMap(
                            file -> Draft.nameOf(file.location()), file -> file, (one, other) -> one, HashMap::new));
            if (!old.isEmpty()) {
                forEachUsed(handle.read().table(), location -> old.remove(Draft.nameOf(location)));
            }
            return old.values();
        });
    }

    private static void forEachUsed(Table table, Consumer<String> used) throws IOException {
        Tombstones.fileOf(table.properties()).ifPresent(used);
        Set<String> manifests = new HashSet<>();
        for (Snapshot snapshot : table.snapshots()) {
            used.accept(snapshot.manifestListLocation());
            for (ManifestFile manifest : snapshot.allManifests(table.io())) {
                if (manifests.add(manifest.path())) {
                    used.accept(manifest.path());
                    try (ManifestReader<? extends ContentFile<?>> files = manifest.content() == ManifestContent.DATA
                            ? ManifestFiles.read(manifest, table.io(), table.specs())
                            : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
                        files.forEach(file -> used.accept(file.location()));
                    }
                }
            }
        }
    }
}
