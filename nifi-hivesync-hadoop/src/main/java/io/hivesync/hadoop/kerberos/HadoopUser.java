package io.hivesync.hadoop.kerberos;

import java.io.IOException;
import java.security.PrivilegedAction;
import java.security.PrivilegedActionException;
import java.security.PrivilegedExceptionAction;
import java.util.Set;
import javax.security.auth.Subject;
import javax.security.auth.kerberos.KerberosPrincipal;
import javax.security.auth.kerberos.KerberosTicket;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.security.SaslRpcServer;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.authentication.util.SubjectUtil;

/**
 * A Kerberos principal as Hadoop and Hive see it. It never becomes Hadoop's login user, which all components share. An HDFS client
 * keeps the user that created it, so a new login replaces this user's tickets and keeps the user.
 */
final class HadoopUser {
    // The servers map names by their own rules. A client only needs some rule that fits every realm.
    private static final String ANY_REALM = "RULE:[1:$1] RULE:[2:$1]";

    private final UserGroupInformation user;
    private final Subject subject;

    @SuppressWarnings("LockOnNonEnclosingClassLiteral")
    HadoopUser(KerberosPrincipal principal) throws IOException {
        // Hadoop decides on its login user once. If Kerberos were on by then, it would ignore HADOOP_USER_NAME.
        UserGroupInformation.getLoginUser();
        Configuration secured = new Configuration();
        secured.set(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTHENTICATION, "kerberos");
        secured.set(CommonConfigurationKeysPublic.HADOOP_SECURITY_AUTH_TO_LOCAL, ANY_REALM);
        // Hive's driver resets the rules at each connection, under this lock.
        synchronized (UserGroupInformation.class) {
            UserGroupInformation.setConfiguration(secured);
            user = UserGroupInformation.createRemoteUser(principal.getName(), SaslRpcServer.AuthMethod.KERBEROS);
        }
        subject = user.doAs((PrivilegedAction<Subject>) SubjectUtil::current);
    }

    // Java takes the first ticket for the ticket-granting one, so no older ticket may stay before it.
    void replaceTickets(KerberosTicket granting) {
        Set<Object> credentials = subject.getPrivateCredentials();
        synchronized (credentials) {
            credentials.removeIf(KerberosTicket.class::isInstance);
            credentials.add(granting);
        }
    }

    @SuppressWarnings("unchecked")
    <T, E extends Exception> T run(Identity.Action<T, E> action) throws E {
        try {
            return SubjectUtil.doAs(subject, (PrivilegedExceptionAction<T>) action::run);
        } catch (PrivilegedActionException e) {
            throw (E) e.getException();
        }
    }

    String shortName() {
        return user.getShortUserName();
    }

    @Override
    public String toString() {
        return user.getUserName();
    }
}
