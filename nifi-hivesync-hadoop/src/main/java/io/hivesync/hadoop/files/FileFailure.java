package io.hivesync.hadoop.files;

import io.hivesync.hadoop.kerberos.KerberosException;
import io.hivesync.hadoop.kerberos.KerberosFailure;
import io.hivesync.util.Redaction;
import java.io.IOException;

/** Words a fault of a file system as a cause and a remedy. */
public final class FileFailure {
    private FileFailure() {}

    /** Takes the remedy for a lack of rights, which is the usual cause. */
    public static String of(IOException failure, String usualRemedy) {
        return failure instanceof KerberosException
                ? String.valueOf(failure.getMessage())
                : Redaction.firstLine(failure.getMessage()) + ". "
                        + KerberosFailure.remedyForFiles(failure).orElse(usualRemedy);
    }
}
