package io.hivesync.hudi.timeline;

import com.google.common.base.Strings;
import io.hivesync.hudi.files.HudiShape;
import io.hivesync.hudi.site.HudiSite;
import io.hivesync.model.HiveName;
import io.hivesync.model.Names;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.common.config.RecordMergeMode;
import org.apache.hudi.common.model.HoodieTableType;
import org.apache.hudi.common.model.HoodieTimelineTimeZone;
import org.apache.hudi.common.table.HoodieTableMetaClient;
import org.apache.hudi.common.table.HoodieTableVersion;
import org.apache.hudi.keygen.constant.KeyGeneratorType;

/** The folder of one table, and the settings under which Hudi's client works on it. */
public record HudiFolder(HudiSite site, String location) {
    private static final String PRIVATE = "/.hoodie/.aux/hivesync";

    /** Makes the folder a table with no commit. */
    public Timeline initialize(HiveName name, HoodieTableType type, HudiShape shape) throws IOException {
        // Hudi 0.14 and later read version 6. Its log files are shared between commits, so those come in version 8.
        HoodieTableVersion version =
                type == HoodieTableType.COPY_ON_WRITE ? HoodieTableVersion.SIX : HoodieTableVersion.EIGHT;
        boolean ordered = shape.schema().findField(Names.SEQUENCE) != null;
        KeyGeneratorType generator =
                shape.partitionNames().isEmpty() ? KeyGeneratorType.NON_PARTITION : KeyGeneratorType.COMPLEX;
        HoodieTableMetaClient.newTableBuilder()
                .setTableType(type)
                .setTableVersion(version)
                .setDatabaseName(name.database())
                .setTableName(name.withoutFirstCopy())
                .setRecordKeyFields(
                        Strings.emptyToNull(String.join(",", shape.table().key())))
                .setKeyGeneratorClassProp(generator.getClassName())
                .setOrderingFields(ordered ? Names.SEQUENCE : null)
                .setRecordMergeMode(
                        ordered ? RecordMergeMode.EVENT_TIME_ORDERING : RecordMergeMode.COMMIT_TIME_ORDERING)
                .setPartitionFields(Strings.emptyToNull(String.join(",", shape.partitionNames())))
                .setHiveStylePartitioningEnable(true)
                .setPopulateMetaFields(true)
                .setCommitTimezone(HoodieTimelineTimeZone.UTC)
                .initTable(site.engineFor(location).getStorageConf(), location);
        return timeline();
    }

    /** Reads the table's commits as they are now. */
    public Timeline timeline() {
        return new Timeline(
                this,
                HoodieTableMetaClient.builder()
                        .setConf(site.engineFor(location).getStorageConf())
                        .setBasePath(location)
                        .setLoadActiveTimelineOnLoad(true)
                        .build());
    }

    /** Returns where a file of this name lies that only HiveSync reads. */
    public Path privateFile(String name) {
        return new Path(privateFolder(), name);
    }

    public Path privateFolder() {
        return new Path(location + PRIVATE);
    }

    public String folderOf(String partition) {
        return partition.isEmpty() ? location : location + "/" + partition;
    }
}
