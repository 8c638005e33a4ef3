package io.hivesync.it.security;

import java.io.File;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.processor.exception.ProcessException;
import org.apache.nifi.security.util.TlsConfiguration;
import org.apache.nifi.ssl.SSLContextService;

/** Stands in for NiFi's StandardSSLContextService with a truststore alone. */
@SuppressWarnings("deprecation")
public final class TruststoreService extends AbstractControllerService implements SSLContextService {
    static final String PASSWORD = "store;s3cret";

    private static final PropertyDescriptor FILE = new PropertyDescriptor.Builder()
            .name("Truststore")
            .addValidator(Validator.VALID)
            .build();

    private volatile String file;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(FILE);
    }

    @OnEnabled
    public void read(ConfigurationContext context) {
        file = context.getProperty(FILE).getValue();
    }

    @Override
    public X509TrustManager createTrustManager() {
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(KeyStore.getInstance(new File(file), PASSWORD.toCharArray()));
            return (X509TrustManager) trust.getTrustManagers()[0];
        } catch (IOException | GeneralSecurityException e) {
            throw new ProcessException(e);
        }
    }

    @Override
    public boolean isTrustStoreConfigured() {
        return true;
    }

    @Override
    public String getTrustStoreFile() {
        return file;
    }

    @Override
    public String getTrustStoreType() {
        return "JKS";
    }

    @Override
    public String getTrustStorePassword() {
        return PASSWORD;
    }

    @Override
    public boolean isKeyStoreConfigured() {
        return false;
    }

    @Override
    public String getKeyStoreFile() {
        return null;
    }

    @Override
    public String getKeyStoreType() {
        return null;
    }

    @Override
    public String getKeyStorePassword() {
        return null;
    }

    @Override
    public String getKeyPassword() {
        return null;
    }

    @Override
    public String getSslAlgorithm() {
        return "TLS";
    }

    @Override
    public TlsConfiguration createTlsConfiguration() {
        throw new UnsupportedOperationException();
    }

    @Override
    public SSLContext createContext() {
        throw new UnsupportedOperationException();
    }

    @Override
    public SSLContext createSSLContext(org.apache.nifi.security.util.ClientAuth clientAuth) {
        throw new UnsupportedOperationException();
    }

    @Override
    public SSLContext createSSLContext(ClientAuth clientAuth) {
        throw new UnsupportedOperationException();
    }
}
