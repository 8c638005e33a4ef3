package io.hivesync.hadoop.kerberos;

import java.io.IOException;

/** A failed login. Its message has the cause and the remedy. */
public final class KerberosException extends IOException {
    private static final long serialVersionUID = 1;

    KerberosException(String message) {
        super(message);
    }
}
