package io.hivesync.hive.acid;

import org.apache.hadoop.fs.Path;

/** A bucket file that is complete, and so never changes. */
public record AcidFile(Path path, long length, int rowsPerGroup) {}
