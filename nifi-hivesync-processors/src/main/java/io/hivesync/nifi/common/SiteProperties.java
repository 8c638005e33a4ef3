package io.hivesync.nifi.common;

import io.hivesync.hadoop.files.HadoopSite;
import org.apache.nifi.components.PropertyDescriptor;
import org.apache.nifi.context.PropertyContext;
import org.apache.nifi.logging.ComponentLog;
import org.apache.nifi.processor.util.StandardValidators;

/** The properties of the services that reach a Hadoop site's metastore and files themselves. */
public final class SiteProperties {
    public static final PropertyDescriptor RESOURCES = Descriptors.anyText("Hive Configuration Resources")
            .description("A comma list of the cluster's hive-site.xml, core-site.xml and hdfs-site.xml.")
            .build();

    public static final PropertyDescriptor JARS = Descriptors.anyText("Extra Jars")
            .description(
                    "A comma list of jars, or folders of jars, for a file system other than HDFS and the local one."
                            + " For Hive and Hudi tables on S3 they are hadoop-aws and its AWS SDK bundle. Iceberg tables on S3 need none.")
            .build();

    public static final PropertyDescriptor INDEX_SIZE = Descriptors.withDefault("Key Index Size", "128 MB")
            .description(
                    "The heap for remembering where keys are, on each NiFi node. Keys beyond it are read from the files"
                            + " when they are needed.")
            .addValidator(StandardValidators.DATA_SIZE_VALIDATOR)
            .build();

    private SiteProperties() {}

    /** Connects to nothing yet. It refuses wrong settings with an {@link IllegalArgumentException}. */
    public static HadoopSite open(PropertyContext context, ComponentLog log) {
        return HadoopSite.open(
                Descriptors.text(context, RESOURCES),
                Descriptors.text(context, JARS),
                KerberosProperties.identity(context, KerberosProperties.SERVICE, log::warn));
    }
}
