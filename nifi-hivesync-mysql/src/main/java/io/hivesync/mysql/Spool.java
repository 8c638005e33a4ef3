package io.hivesync.mysql;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;

/**
 * Keeps byte strings in a temporary file. All are written first, and then read once in order. The file is gone after a
 * close or a crash.
 */
public final class Spool implements AutoCloseable {
    private static final int BUFFER = 1 << 16;
    private static final int NULL = -1;

    private final FileChannel file;
    private final DataOutputStream out;
    private @Nullable DataInputStream in;

    public Spool() throws IOException {
        file = FileChannel.open(Files.createTempFile("hivesync", null), READ, WRITE, DELETE_ON_CLOSE);
        out = new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER));
    }

    public void write(byte @Nullable [] bytes) throws IOException {
        if (bytes == null) {
            out.writeInt(NULL);
        } else {
            write(bytes, 0, bytes.length);
        }
    }

    public void write(byte[] bytes, int offset, int length) throws IOException {
        out.writeInt(length);
        out.write(bytes, offset, length);
    }

    public long length() throws IOException {
        out.flush();
        return file.position();
    }

    /** Discards what was written since {@link #length()} returned this length. */
    public void truncate(long length) throws IOException {
        out.flush();
        file.truncate(length);
    }

    public byte @Nullable [] read() throws IOException {
        if (in == null) {
            out.flush();
            in = new DataInputStream(new BufferedInputStream(Channels.newInputStream(file.position(0)), BUFFER));
        }
        int length = in.readInt();
        if (length == NULL) {
            return null;
        }
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
