package io.hivesync.hadoop.kerberos;

import java.io.IOException;
import org.apache.hadoop.security.UserGroupInformation;

/** The user that a component acts as towards Hive, the metastore and HDFS. */
public interface Identity {
    /** The account that runs NiFi, with no Kerberos login. */
    Identity LOCAL = new Identity() {
        @Override
        public <T, E extends Exception> T run(Action<T, E> action) throws E {
            return action.run();
        }

        @Override
        public void keepValid() {}

        @Override
        public String shortName() throws IOException {
            return UserGroupInformation.getLoginUser().getShortUserName();
        }

        @Override
        public String explainRefusalBy(String serverPrincipal) {
            return KerberosFailure.NO_LOGIN;
        }
    };

    /** Work that opens a connection or signs a request. */
    interface Action<T, E extends Exception> {
        T run() throws E;
    }

    /** Runs an action on this thread, with a valid ticket. */
    <T, E extends Exception> T run(Action<T, E> action) throws E, KerberosException;

    /** Renews the login if it is due. Call it before each use of a client that was made under {@link #run} and reconnects by itself. */
    void keepValid() throws KerberosException;

    /** Returns the principal's name without its host and realm. */
    String shortName() throws IOException;

    /** Finds the cause and the remedy of a failed handshake, since Thrift reports no cause. */
    String explainRefusalBy(String serverPrincipal);
}
