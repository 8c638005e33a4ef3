package io.hivesync.it.security;

import java.util.List;
import org.apache.nifi.annotation.lifecycle.OnEnabled;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.Validator;
import org.apache.nifi.controller.AbstractControllerService;
import org.apache.nifi.controller.ConfigurationContext;
import org.apache.nifi.kerberos.KerberosUserService;
import org.apache.nifi.security.krb.KerberosKeytabUser;
import org.apache.nifi.security.krb.KerberosUser;

/** Stands in for NiFi's KerberosKeytabUserService, which the stack does not have. The login is NiFi's own. */
public final class KeytabService extends AbstractControllerService implements KerberosUserService {
    private static final PropertyDescriptor PRINCIPAL = new PropertyDescriptor.Builder()
            .name("Principal")
            .addValidator(Validator.VALID)
            .build();
    private static final PropertyDescriptor KEYTAB = new PropertyDescriptor.Builder()
            .name("Keytab")
            .addValidator(Validator.VALID)
            .build();

    private volatile String principal;
    private volatile String keytab;

    @Override
    protected List<PropertyDescriptor> getSupportedPropertyDescriptors() {
        return List.of(PRINCIPAL, KEYTAB);
    }

    @OnEnabled
    public void read(ConfigurationContext context) {
        principal = context.getProperty(PRINCIPAL).getValue();
        keytab = context.getProperty(KEYTAB).getValue();
    }

    @Override
    public KerberosUser createKerberosUser() {
        return new KerberosKeytabUser(principal, keytab);
    }
}
