package io.hivesync.it.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.hivesync.sandbox.canvas.Group;
import io.hivesync.sandbox.canvas.Service;
import io.hivesync.sandbox.download.MavenArtifacts;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.nifi.NifiLine;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.commons.lang3.Validate;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.security.krb.KerberosKeytabUser;

/** Gives a real NiFi a Kerberos user service and an SSL context service. NiFi 2 gets its own of the latter. */
final class ServicesNar {
    private static final String MANIFEST = """
            Manifest-Version: 1.0
            Nar-Group: io.hivesync.sandbox
            Nar-Id: security-services
            Nar-Version: 1
            Nar-Dependency-Group: org.apache.nifi
            Nar-Dependency-Id: nifi-standard-services-api-nar
            Nar-Dependency-Version: %s
            """;

    private ServicesNar() {}

    /** Takes a folder from which NiFi loads NARs. */
    static void install(Path folder, NifiLine line) throws IOException {
        Files.createDirectories(folder);
        List<String> services = new ArrayList<>(List.of(KeytabService.class.getName()));
        if (line == NifiLine.ONE) {
            services.add(TruststoreService.class.getName());
        } else {
            MavenArtifacts.copy(Resources.read(ServicesNar.class, "/ssl-context.pom.xml"), folder);
        }
        write(folder.resolve("security-services.nar"), line, services);
    }

    static Service createSslContext(Group group, NifiLine line, Path truststore) throws IOException {
        return line == NifiLine.ONE
                ? group.createService(TruststoreService.class.getName(), Map.of("Truststore", truststore.toString()))
                : group.createService(
                        "org.apache.nifi.ssl.StandardSSLContextService",
                        Map.of(
                                "Truststore Filename",
                                truststore.toString(),
                                "Truststore Password",
                                TruststoreService.PASSWORD,
                                "Truststore Type",
                                "JKS"));
    }

    private static void write(Path file, NifiLine line, List<String> services) throws IOException {
        ByteArrayOutputStream classes = new ByteArrayOutputStream();
        try (JarOutputStream jar = new JarOutputStream(classes)) {
            add(
                    jar,
                    "META-INF/services/" + ControllerService.class.getName(),
                    String.join("\n", services).getBytes(UTF_8));
            for (String type : services) {
                String name = type.replace('.', '/') + ".class";
                try (InputStream code = ServicesNar.class.getResourceAsStream("/" + name)) {
                    add(jar, name, code.readAllBytes());
                }
            }
        }

        try (JarOutputStream nar = new JarOutputStream(Files.newOutputStream(file))) {
            // NiFi makes no folder that has no entry.
            add(nar, "META-INF/", new byte[0]);
            add(nar, "META-INF/MANIFEST.MF", MANIFEST.formatted(line.version()).getBytes(UTF_8));
            add(nar, "META-INF/bundled-dependencies/", new byte[0]);
            add(nar, "META-INF/bundled-dependencies/services.jar", classes.toByteArray());
            for (Class<?> library : List.of(KerberosKeytabUser.class, Validate.class)) {
                try (InputStream jar = library.getProtectionDomain()
                        .getCodeSource()
                        .getLocation()
                        .openStream()) {
                    add(nar, "META-INF/bundled-dependencies/" + library.getSimpleName() + ".jar", jar.readAllBytes());
                }
            }
        }
    }

    private static void add(JarOutputStream jar, String name, byte[] content) throws IOException {
        jar.putNextEntry(new JarEntry(name));
        jar.write(content);
    }
}
