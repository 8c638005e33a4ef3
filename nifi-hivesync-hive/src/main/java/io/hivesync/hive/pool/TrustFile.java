package io.hivesync.hive.pool;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;

/**
 * Hands certificates to the driver as a file, which is the only form that it takes. The user's own truststore would need its
 * password in the URL, and a password there cannot hold a semicolon.
 */
record TrustFile(Path file) implements Closeable {
    private static final String TYPE = "JKS";

    static TrustFile of(List<X509Certificate> authorities) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(TYPE);
        store.load(null, null);
        for (X509Certificate authority : authorities) {
            store.setCertificateEntry(String.valueOf(store.size()), authority);
        }
        Path file = Files.createTempFile("hivesync-trust", ".jks");
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, new char[0]);
        }
        return new TrustFile(file);
    }

    HiveUrl addTo(HiveUrl url) {
        return url.without("trustStorePassword")
                .without("trustStoreType")
                .withDefault("trustStoreType", TYPE)
                .withDefault("sslTrustStore", file.toString());
    }

    @Override
    public void close() throws IOException {
        Files.deleteIfExists(file);
    }
}
