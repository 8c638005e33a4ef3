package io.hivesync.nifi.common;

import io.hivesync.hadoop.kerberos.Identity;
import io.hivesync.hadoop.kerberos.KerberosLogin;
import io.hivesync.util.Check;
import java.security.PrivilegedAction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.security.auth.Subject;
import org.apache.hadoop.security.authentication.util.SubjectUtil;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.components.PropertyValue;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.kerberos.KerberosUserService;
import org.apache.nifi.security.krb.KerberosUser;

/** Gives a component a Kerberos login of its own, from one of NiFi's Kerberos user services. */
public final class KerberosProperties {
    public static final PropertyDescriptor SERVICE = Descriptors.service(
                    "Kerberos User Service", KerberosUserService.class)
            .description(
                    "The principal to log in as, such as a KerberosKeytabUserService. Tickets are renewed as needed.")
            .build();

    private KerberosProperties() {}

    /** Returns an identity that logs in when it is first used. */
    public static Identity identity(PropertyContext context, PropertyDescriptor property, Consumer<String> warnings) {
        PropertyValue service = context.getProperty(property);
        return service.isSet()
                ? new KerberosLogin(() -> logIn(service.asControllerService(KerberosUserService.class)), warnings)
                : Identity.LOCAL;
    }

    /** Returns the steps of a Verify button. The login comes first if there is one, and the others run only if it works. */
    public static List<Check> verify(Identity identity, Supplier<List<Check>> others) {
        List<Check> checks = new ArrayList<>();
        if (identity instanceof KerberosLogin login) {
            checks.add(login.verify());
        }
        if (checks.stream().allMatch(check -> check.result() == Check.Result.PASSED)) {
            checks.addAll(others.get());
        }
        return checks;
    }

    // Each login makes a new user, because a user that renews itself destroys its ticket before it knows that the KDC
    // answers.
    private static Subject logIn(KerberosUserService service) {
        KerberosUser user = service.createKerberosUser();
        user.login();
        return user.doAs((PrivilegedAction<Subject>) SubjectUtil::current);
    }
}
