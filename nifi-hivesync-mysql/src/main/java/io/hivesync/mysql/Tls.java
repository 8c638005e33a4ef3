package io.hivesync.mysql;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * How connections to the source are encrypted.
 *
 * @param trust the authorities that the server's certificate must come from; null for the JVM's, where it is checked
 * @param identity the client's certificate, if it has one
 */
public record Tls(Mode mode, @Nullable Keys trust, @Nullable Keys identity) {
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

    /** Certificates or a private key. The drivers take them only as a file. */
    public sealed interface Keys {
        /** Returns them as a file, and adds that to the list if it is to be deleted after use. */
        Store stored(List<Path> temporary) throws IOException, GeneralSecurityException;
    }

    /** Keys that are in memory. Their file is readable by its owner alone, and its password is never stored. */
    public record Entries(List<? extends KeyStore.Entry> entries) implements Keys {
        @Override
        public Store stored(List<Path> temporary) throws IOException, GeneralSecurityException {
            String password = UUID.randomUUID().toString();
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (KeyStore.Entry entry : entries) {
                boolean secret = entry instanceof KeyStore.PrivateKeyEntry;
                store.setEntry(
                        String.valueOf(store.size()),
                        entry,
                        secret ? new KeyStore.PasswordProtection(password.toCharArray()) : null);
            }
            Path file = Files.createTempFile("hivesync-keys", ".p12");
            temporary.add(file);
            try (OutputStream out = Files.newOutputStream(file)) {
                store.store(out, password.toCharArray());
            }
            return new Store(file, store.getType(), password, password);
        }

        @Override
        public String toString() {
            return entries.size() + " keys";
        }
    }

    /** A Java key store. */
    public record Store(Path file, String type, String password, String keyPassword) implements Keys {
        @Override
        public Store stored(List<Path> temporary) {
            return this;
        }

        @Override
        public String toString() {
            return file.toString();
        }
    }
}
