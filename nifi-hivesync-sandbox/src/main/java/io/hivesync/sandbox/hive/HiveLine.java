package io.hivesync.sandbox.hive;

import io.hivesync.sandbox.host.Choices;
import io.hivesync.sandbox.host.StackException;
import java.util.Arrays;
import java.util.List;

/** The major versions of Hive. */
public enum HiveLine {
    FOUR("4", "4.0.1"),
    THREE("3", "3.1.3"),
    TWO("2", "2.3.10");

    private final String label;
    private final String version;

    HiveLine(String label, String version) {
        this.label = label;
        this.version = version;
    }

    public static HiveLine named(String label) throws StackException {
        return Choices.named("Hive", label, values());
    }

    public String version() {
        return version;
    }

    /** The scripts that make the metastore's schema, in order, as the metastore's archive names them. */
    List<String> schemaScripts() {
        return switch (this) {
            case FOUR -> scripts(version, "hive-schema-4.0.0");
            case THREE -> scripts(version, "hive-schema-3.1.0");
            case TWO ->
                scripts(
                        THREE.version,
                        "hive-schema-1.2.0",
                        "upgrade-1.2.0-to-2.0.0",
                        "upgrade-2.0.0-to-2.1.0",
                        "upgrade-2.1.0-to-2.2.0",
                        "upgrade-2.2.0-to-2.3.0");
        };
    }

    /** The script that makes the metastore's schema in MySQL, as the same archive names it. */
    String mysqlSchema() {
        return schemaScripts().get(0).replace("derby", "mysql");
    }

    private static List<String> scripts(String archive, String... names) {
        return Arrays.stream(names)
                .map(name -> "apache-hive-metastore-" + archive + "-bin/scripts/metastore/upgrade/derby/" + name
                        + ".derby.sql")
                .toList();
    }

    /** The resources that are compiled into this line's server. */
    List<String> ownSources() {
        return this == FOUR
                ? List.of("current/Release.java", "current/Housekeeper.java", "current/OnePassword.java")
                : List.of("old/Release.java", "old/OldPatches.java");
    }

    /** The resource with the settings of this line's execution engine. */
    String engineSettings() {
        return this == FOUR ? "current/engine.properties" : "old/engine.properties";
    }

    @Override
    public String toString() {
        return label;
    }
}
