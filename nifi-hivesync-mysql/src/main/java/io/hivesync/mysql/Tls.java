package io.hivesync.mysql;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * How connections to the source are encrypted.
 *
 * @param trust the authorities that the server's certificate must come from; null for the JVM's, where it is checked
 * @param identity the client's certificate, if it has one
 */
public record Tls(
        Mode mode, @Nullable Store trust, @Nullable Store identity) {
    public static final Tls PREFERRED = new Tls(Mode.PREFERRED, null, null);

    public enum Mode {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY
    }

    /** A user who gives a truststore wants the server checked, so the lenient modes then act as VERIFY_IDENTITY. */
    Mode effectiveMode() {
        return trust != null && (mode == Mode.PREFERRED || mode == Mode.REQUIRED) ? Mode.VERIFY_IDENTITY : mode;
    }

    /** Tells whether the server must show a trusted certificate before it gets the password. */
    public boolean checksServer() {
        return effectiveMode() == Mode.VERIFY_CA || effectiveMode() == Mode.VERIFY_IDENTITY;
    }

    /** A Java key store. */
    public record Store(Path file, String type, String password, String keyPassword) {
        @Override
        public String toString() {
            return file.toString();
        }
    }
}
