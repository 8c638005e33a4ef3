package io.hivesync.it.faults;

import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** Has some HDFS clusters refuse all writes until it is closed. */
final class SafeMode implements Closeable {
    private final List<String> addresses;

    SafeMode(List<String> addresses) throws IOException {
        this.addresses = addresses;
        set(SafeModeAction.ENTER);
    }

    private void set(SafeModeAction action) throws IOException {
        for (String address : addresses) {
            try (DistributedFileSystem hdfs = new DistributedFileSystem()) {
                hdfs.initialize(URI.create(address), new Configuration());
                hdfs.setSafeMode(action);
            }
        }
    }

    @Override
    public void close() throws IOException {
        set(SafeModeAction.LEAVE);
    }
}
