package io.hivesync.hadoop.files;

import io.hivesync.hadoop.kerberos.KerberosException;
import io.hivesync.hadoop.kerberos.KerberosFailure;
import io.hivesync.util.Redaction;
import java.io.IOException;

/** Turns a file system's failure into a cause and a remedy. */
public final class FileFailure {
    private FileFailure() {}

    /** Gives the usual remedy, which is the one for missing rights, unless Kerberos is the cause. */
    public static String of(IOException failure, String usualRemedy) {
        return failure instanceof KerberosException
                ? String.valueOf(failure.getMessage())
                : Redaction.firstLine(failure.getMessage()) + ". "
                        + KerberosFailure.remedyForFiles(failure).orElse(usualRemedy);
    }
}
