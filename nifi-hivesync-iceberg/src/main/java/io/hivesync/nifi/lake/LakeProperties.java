package io.hivesync.nifi.lake;

import io.hivesync.hadoop.files.HadoopSite;
import io.hivesync.iceberg.catalog.Lake;
import io.hivesync.nifi.common.Descriptors;
import io.hivesync.nifi.common.KerberosProperties;
import io.hivesync.nifi.common.SiteProperties;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.logging.ComponentLog;

/** The properties that say where a lake's catalog and its files are. */
final class LakeProperties {
    static final PropertyDescriptor URI = Descriptors.anyText("Catalog URI")
            .description(
                    "A Hive metastore, such as thrift://metastore.example.com:9083, or a REST catalog, such as https://catalog.example.com/api."
                            + " Without it, hive-site.xml must name the metastore.")
            .build();
    static final PropertyDescriptor WAREHOUSE = Descriptors.anyText("Warehouse Location")
            .description(
                    "The folder below which new tables are made, such as s3://lake/warehouse. Without it, the catalog chooses.")
            .build();
    static final PropertyDescriptor CREDENTIAL = Descriptors.anyText("OAuth2 Credential")
            .description("The client's id and secret for a REST catalog, as id:secret.")
            .sensitive(true)
            .build();
    static final PropertyDescriptor TOKEN_URI = Descriptors.anyText("OAuth2 Server URI")
            .description("Where tokens are asked for. Without it, the REST catalog is asked.")
            .build();
    static final PropertyDescriptor ENDPOINT = Descriptors.anyText("S3 Endpoint")
            .description("The address of an S3 server other than Amazon's. Its buckets are then addressed by path.")
            .build();
    static final PropertyDescriptor REGION = Descriptors.anyText("S3 Region")
            .description("Such as eu-central-1. Without it, the AWS SDK finds the region.")
            .build();
    static final PropertyDescriptor ACCESS_KEY = Descriptors.anyText("S3 Access Key")
            .description("Without it, the AWS SDK finds the credentials, as from the machine's role.")
            .build();
    static final PropertyDescriptor SECRET_KEY = Descriptors.anyText("S3 Secret Key")
            .description("The secret of S3 Access Key.")
            .sensitive(true)
            .build();

    static final List<PropertyDescriptor> ALL = List.of(
            URI,
            WAREHOUSE,
            SiteProperties.RESOURCES,
            KerberosProperties.SERVICE,
            SiteProperties.JARS,
            CREDENTIAL,
            TOKEN_URI,
            ENDPOINT,
            REGION,
            ACCESS_KEY,
            SECRET_KEY);

    private static final Map<PropertyDescriptor, String> IN_ICEBERG = Map.of(
            CREDENTIAL,
            "credential",
            TOKEN_URI,
            "oauth2-server-uri",
            ENDPOINT,
            "s3.endpoint",
            REGION,
            "client.region",
            ACCESS_KEY,
            "s3.access-key-id",
            SECRET_KEY,
            "s3.secret-access-key");
    private static final Pattern OF_REST = Pattern.compile("(?i)https?://");

    private LakeProperties() {}

    /** Connects to nothing yet. It refuses wrong settings with an {@link IllegalArgumentException}. */
    static Lake open(PropertyContext context, Map<PropertyDescriptor, String> all, ComponentLog log) {
        Map<String, String> properties = new HashMap<>();
        for (PropertyDescriptor property : all.keySet()) {
            String value = Descriptors.text(context, property).strip();
            if (!value.isEmpty() && (property.isDynamic() || IN_ICEBERG.containsKey(property))) {
                properties.put(IN_ICEBERG.getOrDefault(property, property.getName()), value);
            }
        }
        if (properties.containsKey(IN_ICEBERG.get(ENDPOINT))) {
            properties.putIfAbsent("s3.path-style-access", "true");
        }
        if (properties.containsKey(IN_ICEBERG.get(ACCESS_KEY)) != properties.containsKey(IN_ICEBERG.get(SECRET_KEY))) {
            throw new IllegalArgumentException(
                    "Only one of S3 Access Key and S3 Secret Key is set. Set both, or neither.");
        }
        String uri = Descriptors.text(context, URI).strip();
        String warehouse = Descriptors.text(context, WAREHOUSE);
        HadoopSite site = SiteProperties.open(context, log);
        return OF_REST.matcher(uri).lookingAt()
                ? Lake.overRest(site, uri, warehouse, properties)
                : Lake.inMetastore(site, uri, warehouse, properties);
    }
}
