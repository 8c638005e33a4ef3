package io.hivesync.it.support;

import io.hivesync.sandbox.host.Programs;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** An authority, and the certificates that it has issued to a client and to a server at 127.0.0.1 or in shop.test. */
public final class SourceCertificates {
    public static final String PASSWORD = "store;s3cret";
    public static final String TYPE = "JKS";

    private final Path folder;
    private final KeyStore keys;

    public SourceCertificates(Path folder) throws IOException, GeneralSecurityException {
        this.folder = folder;
        generate("authority", "-ext", "bc:c");
        generate("stranger", "-ext", "bc:c");
        generate("issued", "-signer", "authority", "-ext", "SAN=ip:127.0.0.1,dns:*.shop.test");
        keys = KeyStore.getInstance(folder.resolve("keys").toFile(), PASSWORD.toCharArray());
    }

    private void generate(String name, String... options) throws IOException {
        ProcessBuilder keytool = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        keytool.command().addAll(List.of("-genkeypair", "-alias", name, "-keyalg", "RSA", "-dname", "CN=" + name));
        keytool.command().addAll(List.of("-keystore", folder.resolve("keys").toString(), "-storepass", PASSWORD));
        keytool.command().addAll(List.of(options));
        Programs.run(keytool);
    }

    public List<String> serverOptions() throws IOException, GeneralSecurityException {
        return List.of(
                "--ssl-ca="
                        + pem(
                                "ca",
                                "CERTIFICATE",
                                keys.getCertificate("authority").getEncoded()),
                "--ssl-cert="
                        + pem(
                                "cert",
                                "CERTIFICATE",
                                keys.getCertificate("issued").getEncoded()),
                "--ssl-key="
                        + pem(
                                "key",
                                "PRIVATE KEY",
                                keys.getKey("issued", PASSWORD.toCharArray()).getEncoded()));
    }

    /** Returns the properties of NiFi 2's service for PEM files. It names the files that {@link #serverOptions} writes. */
    public Map<String, String> pemProperties() {
        return Map.of(
                "Private Key Source", "FILES",
                "Private Key Location", folder.resolve("key.pem").toString(),
                "Certificate Chain Location", folder.resolve("cert.pem").toString(),
                "Certificate Authorities", folder.resolve("ca.pem").toString());
    }

    /** Writes a truststore that trusts "authority", or "stranger", who has issued nothing. */
    public Path trustStore(String name) throws IOException, GeneralSecurityException {
        KeyStore store = empty();
        store.setCertificateEntry(name, keys.getCertificate(name));
        return write(name, store);
    }

    public Path clientKeyStore() throws IOException, GeneralSecurityException {
        KeyStore store = empty();
        char[] password = PASSWORD.toCharArray();
        store.setKeyEntry("client", keys.getKey("issued", password), password, keys.getCertificateChain("issued"));
        return write("client", store);
    }

    private static KeyStore empty() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(TYPE);
        store.load(null, null);
        return store;
    }

    private Path write(String name, KeyStore store) throws IOException, GeneralSecurityException {
        Path file = folder.resolve(name + " store.jks");
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, PASSWORD.toCharArray());
        }
        return file;
    }

    private Path pem(String name, String label, byte[] der) throws IOException {
        return Files.writeString(
                folder.resolve(name + ".pem"),
                "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(der) + "\n-----END " + label
                        + "-----\n");
    }
}
