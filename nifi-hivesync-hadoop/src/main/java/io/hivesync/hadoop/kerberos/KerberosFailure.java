package io.hivesync.hadoop.kerberos;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.ietf.jgss.GSSContext;
import org.ietf.jgss.GSSException;
import org.ietf.jgss.GSSManager;
import org.ietf.jgss.GSSName;
import org.ietf.jgss.Oid;

/** Turns a Kerberos failure into a cause and a remedy. */
public final class KerberosFailure {
    static final String NO_LOGIN = "The server asks for Kerberos. Set \"Kerberos User Service\".";

    private static final String SETTINGS = "java.security.krb5.conf";
    private static final String NAME_SETTINGS = "nifi.kerberos.krb5.file in nifi.properties";
    private static final String MECHANISM = "1.2.840.113554.1.2.2";
    private static final String PRINCIPAL_NAME = MECHANISM + ".1";

    private record Symptom(Pattern text, String remedy) {
        Symptom(String text, String remedy) {
            this(Pattern.compile(text, Pattern.CASE_INSENSITIVE), remedy);
        }
    }

    private static final List<Symptom> OF_KDC = List.of(
            new Symptom(
                    "there is no krb5.conf",
                    "Put the cluster's krb5.conf on every node, set " + NAME_SETTINGS + " to it, and restart NiFi."),
            new Symptom(
                    "unable to obtain (password|principal)",
                    "The keytab cannot be read, or has no key for this principal. Check its path and rights on every node,"
                            + " and compare the principal with klist -k, letter case included."),
            new Symptom(
                    "checksum failed|pre-?authentication|integrity check",
                    "The key or password is not the one that the KDC has. Export the keytab again, or correct the password."),
            new Symptom("client not found", "The KDC does not know this principal. Correct it, or have it created."),
            new Symptom(
                    "server not found",
                    "The KDC does not know the server's principal. Correct it, and name the server by the host name in its principal."),
            new Symptom("revoked|password has expired", "Have the KDC's administrator unlock or renew the account."),
            new Symptom("clock skew", "Set the clocks of NiFi, the KDC and the server right."),
            new Symptom("encryption type|etype", "Export the keytab with AES keys, and allow them in krb5.conf."),
            new Symptom(
                    "cannot locate|cannot get kdc|kerberos realm|krb5.conf loading",
                    "Correct the principal's realm, or give krb5.conf a default_realm and that realm's kdc."),
            new Symptom(
                    "ConnectException|UnknownHost|SocketException|timed out|unreachable|KDC reply",
                    "The KDC does not answer. Start it, or correct kdc in krb5.conf."));

    private static final List<Symptom> OF_HDFS = List.of(
            new Symptom("SIMPLE authentication is not enabled|client cannot authenticate", NO_LOGIN),
            new Symptom(
                    "Kerberos server principal|server's Kerberos principal|invalid Kerberos principal",
                    "Give the cluster's core-site.xml and hdfs-site.xml, with dfs.namenode.kerberos.principal."),
            new Symptom(
                    "common protection layer",
                    "Give the cluster's core-site.xml, whose hadoop.rpc.protection must match the NameNode's."),
            new Symptom(
                    "fall back to SIMPLE",
                    "This HDFS has no Kerberos, and the configuration files say that it has. Give its own core-site.xml."));

    private KerberosFailure() {}

    /** Returns the remedy if a file system's failure was caused by Kerberos. */
    public static Optional<String> remedyForFiles(IOException failure) {
        String text = textOf(failure);
        return remedy(OF_HDFS, text).or(() -> text.contains("GSS") ? Optional.of(remedy(failure)) : Optional.empty());
    }

    // Without krb5.conf, Java would ask DNS for a KDC and report only that it found none.
    static void requireSettings() {
        String named = System.getProperty(SETTINGS);
        List<String> places = named != null
                ? List.of(named)
                : List.of(System.getProperty("java.home") + "/conf/security/krb5.conf", "/etc/krb5.conf");
        if (System.getProperty("java.security.krb5.kdc") == null
                && places.stream().map(Path::of).noneMatch(Files::isReadable)) {
            throw new IllegalStateException("there is no krb5.conf to read at " + places.get(places.size() - 1));
        }
    }

    static String ofLogin(Exception failure) {
        Throwable cause = failure instanceof ExecutionException ? requireNonNull(failure.getCause()) : failure;
        return "Cannot log in to Kerberos: " + firstLine(cause) + ". " + remedy(cause);
    }

    /** Repeats the client's half of a handshake, as the current user. */
    static String ofHandshake(String serverPrincipal) {
        try {
            GSSManager gss = GSSManager.getInstance();
            GSSName server = gss.createName(serverPrincipal, new Oid(PRINCIPAL_NAME));
            GSSContext context = gss.createContext(server, new Oid(MECHANISM), null, GSSContext.DEFAULT_LIFETIME);
            context.initSecContext(new byte[0], 0, 0);
            context.dispose();
            return "The server refuses a ticket for " + serverPrincipal + ". Check that this is the server's principal,"
                    + " that its keytab is current, and that the clocks agree.";
        } catch (GSSException e) {
            return "There is no ticket for " + serverPrincipal + ": " + firstLine(e) + ". " + remedy(e);
        }
    }

    private static String remedy(Throwable failure) {
        return remedy(OF_KDC, textOf(failure))
                .orElse(
                        "Check the Kerberos User Service and krb5.conf, by trying the same login with kinit on NiFi's host.");
    }

    private static Optional<String> remedy(List<Symptom> symptoms, String text) {
        return symptoms.stream()
                .filter(symptom -> symptom.text().matcher(text).find())
                .map(Symptom::remedy)
                .findFirst();
    }

    private static String textOf(Throwable failure) {
        return ExceptionUtils.getThrowableList(failure).toString();
    }

    private static String firstLine(Throwable failure) {
        String message = Objects.toString(failure.getMessage(), failure.toString());
        return message.lines().findFirst().orElse("").strip();
    }
}
