package io.hivesync.mysql;

/** A place in one server's binlog. */
public record FilePosition(String file, long offset) {
    public boolean hasReached(FilePosition other) {
        return file.equals(other.file) ? offset >= other.offset : fileNumber() > other.fileNumber();
    }

    // The suffix is compared as a number, since it grows past six digits.
    private long fileNumber() {
        return Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
