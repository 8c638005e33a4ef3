package io.hivesync.hadoop.files;

import java.io.IOException;
import java.nio.file.Files;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Writes local files without checksum files, and without the chmod process that Hadoop's own class starts for each file. */
final class PlainLocalFiles extends RawLocalFileSystem {
    @Override
    public void setPermission(Path path, FsPermission permission) throws IOException {
        java.nio.file.Path file = pathToFile(path).toPath();
        // A folder keeps the set-group-id bit that it inherited, as it does under chmod.
        int inherited = (int) Files.getAttribute(file, "unix:mode") & 02000;
        Files.setAttribute(file, "unix:mode", permission.toShort() | inherited);
    }
}
