package io.hivesync.nifi.common;

import com.google.common.base.Throwables;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.controller.ControllerService;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.ssl.SSLContextService;

/** Reads an SSL context service. On NiFi 2 that may be any SSLContextProvider, such as the one for PEM files, which has no stores. */
public final class SslServices {
    private static final Class<? extends ControllerService> API = api();
    private static final List<String> KEY_TYPES = List.of("RSA", "EC", "EdDSA");

    private SslServices() {}

    private static Class<? extends ControllerService> api() {
        return Stream.<Class<?>>of(SSLContextService.class.getInterfaces())
                .filter(parent -> parent.getSimpleName().equals("SSLContextProvider"))
                .findFirst()
                .orElse(SSLContextService.class)
                .asSubclass(ControllerService.class);
    }

    public static PropertyDescriptor.Builder property() {
        return Descriptors.service("SSL Context Service", API);
    }

    /** Returns the certificates that the service trusts. An empty list means Java's own authorities. */
    public static List<X509Certificate> authorities(ControllerService service) {
        if (service instanceof SSLContextService stores && !stores.isTrustStoreConfigured()) {
            return List.of();
        }
        return List.of(((X509TrustManager) call(service, "createTrustManager")).getAcceptedIssuers());
    }

    /** Returns the client's key with its certificates, if a provider has one. */
    public static Optional<KeyStore.PrivateKeyEntry> identity(ControllerService provider) {
        return ((Optional<?>) call(provider, "createKeyManager"))
                .map(X509KeyManager.class::cast)
                .flatMap(keys -> Optional.ofNullable(
                                keys.chooseClientAlias(KEY_TYPES.toArray(String[]::new), null, null))
                        .map(alias -> new KeyStore.PrivateKeyEntry(
                                keys.getPrivateKey(alias), keys.getCertificateChain(alias))));
    }

    // The NAR is compiled against NiFi 1, which lacks the interface.
    private static Object call(ControllerService service, String method) {
        try {
            return API.getMethod(method).invoke(service);
        } catch (ReflectiveOperationException e) {
            throw new ProcessException(
                    "Cannot read the SSL Context Service: "
                            + Throwables.getRootCause(e).getMessage(),
                    e);
        }
    }
}
