package io.hivesync.hadoop.metastore;

import static java.util.stream.Collectors.joining;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;

/** Reads the metastore's addresses from what the user typed, or else from the site's files. */
public final class MetastoreUris {
    private static final Pattern ADDRESS =
            Pattern.compile("(?i)(?:thrift://)?([\\w.-]+|\\[[\\da-f:]+])(?::(\\d{1,5}))?/?");
    private static final String USUAL_PORT = "9083";

    private MetastoreUris() {}

    /** Throws an {@link IllegalArgumentException} if there is no address or one is malformed. */
    public static String of(Configuration site, String typed) {
        if (!typed.isBlank()) {
            return Stream.of(typed.strip().split("[,;\\s]+"))
                    .map(MetastoreUris::complete)
                    .collect(joining(","));
        }
        String configured = MetastoreConf.getVar(site, MetastoreConf.ConfVars.THRIFT_URIS);
        if (configured.isBlank()) {
            throw new IllegalArgumentException("No metastore is named. Set Metastore URI, such as"
                    + " thrift://metastore.example.com:9083, or give a hive-site.xml that has hive.metastore.uris.");
        }
        return configured.replaceAll("\\s", "");
    }

    private static String complete(String typed) {
        Matcher address = ADDRESS.matcher(typed);
        if (!address.matches()) {
            throw new IllegalArgumentException("Metastore URI is no address of a metastore. Write it as in"
                    + " thrift://metastore.example.com:9083. It is not HiveServer2's JDBC URL.");
        }
        return "thrift://" + address.group(1) + ":" + Objects.requireNonNullElse(address.group(2), USUAL_PORT);
    }
}
