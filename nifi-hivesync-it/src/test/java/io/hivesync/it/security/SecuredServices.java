package io.hivesync.it.security;

import static java.util.stream.Collectors.joining;

import io.hivesync.nifi.HiveConnectionPool;
import io.hivesync.nifi.HiveDirectWriteService;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.nifi.components.ConfigVerificationResult;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.controller.VerifiableControllerService;
import org.apache.nifi.reporting.InitializationException;
import org.apache.nifi.util.MockConfigurationContext;
import org.apache.nifi.util.NoOpProcessor;
import org.apache.nifi.util.TestRunner;
import org.apache.nifi.util.TestRunners;

/** The bundle's services under nifi-mock, set up for the secured servers. */
final class SecuredServices implements AutoCloseable {
    static final String KERBEROS = "Kerberos User Service";
    static final String TLS = "SSL Context Service";
    static final String URL = "Database Connection URL";
    static final String FILES = "Hive Configuration Resources";

    final TestRunner runner = TestRunners.newTestRunner(NoOpProcessor.class);

    private final SecuredServers servers;
    private final Deque<ControllerService> enabled = new ArrayDeque<>();
    private final Map<ControllerService, Map<PropertyDescriptor, String>> properties = new IdentityHashMap<>();

    SecuredServices(SecuredServers servers) {
        this.servers = servers;
    }

    String login(String principal) {
        return login(principal, servers.kdc.keytab(principal));
    }

    String login(String principal, Path keytab) {
        return enable(new KeytabService(), Map.of("Principal", principal, "Keytab", keytab.toString()))
                .getIdentifier();
    }

    String trust(String name) {
        return enable(
                        new TruststoreService(),
                        Map.of("Truststore", servers.truststore(name).toString()))
                .getIdentifier();
    }

    HiveConnectionPool pool(Map<String, String> properties) {
        return enable(new HiveConnectionPool(), properties);
    }

    HiveConnectionPool kerberosPool(String transport, String login) throws IOException {
        String url = servers.url(transport) + ";principal=" + SecuredServers.HIVE_PRINCIPAL;
        return pool(Map.of(URL, url, KERBEROS, login, TLS, trust("hive")));
    }

    HiveDirectWriteService direct(Map<String, String> properties) throws IOException {
        Map<String, String> all =
                new HashMap<>(Map.of("Metastore URI", servers.hive.metastoreUri(), FILES, servers.siteFiles()));
        all.putAll(properties);
        return enable(new HiveDirectWriteService(), all);
    }

    /** The explanations of Verify's steps that have this outcome. */
    <T extends ControllerService & VerifiableControllerService> String verify(
            T service, ConfigVerificationResult.Outcome outcome) {
        var lookup = runner.getProcessContext().getControllerServiceLookup();
        var context = new MockConfigurationContext(service, properties.get(service), lookup, null);
        return service.verify(context, runner.getLogger(), Map.of()).stream()
                .filter(step -> step.getOutcome() == outcome)
                .map(ConfigVerificationResult::getExplanation)
                .collect(joining("\n"));
    }

    private <T extends ControllerService> T enable(T service, Map<String, String> values) {
        try {
            runner.addControllerService(UUID.randomUUID().toString(), service, values);
        } catch (InitializationException e) {
            throw new IllegalStateException(e);
        }
        values.forEach((name, value) -> properties
                .computeIfAbsent(service, none -> new HashMap<>())
                .put(service.getPropertyDescriptor(name), value));
        runner.enableControllerService(service);
        enabled.push(service);
        return service;
    }

    @Override
    public void close() {
        enabled.forEach(runner::disableControllerService);
    }
}
