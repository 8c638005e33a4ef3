package io.hivesync.sandbox.hive;

import com.google.common.collect.Maps;
import io.hivesync.sandbox.host.Resources;
import io.hivesync.sandbox.host.SiteXml;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;

/** Writes the configuration files of the Hive JVM. */
final class HiveSite {
    private HiveSite() {}

    static Map<String, String> read(String resource) throws IOException {
        Properties settings = new Properties();
        settings.load(new StringReader(Resources.read(HiveSite.class, resource)));
        return new TreeMap<>(Maps.fromProperties(settings));
    }

    static void write(HiveLine line, Path conf, Path data, Map<String, String> overrides) throws IOException {
        Map<String, String> settings = read("hive-site.properties");
        settings.putAll(read(line.engineSettings()));
        settings.replaceAll((name, value) -> value.replace("@dir@", data.toString()));
        settings.putAll(overrides);

        String xml = SiteXml.of(settings);
        Files.writeString(conf.resolve("hive-site.xml"), xml);
        Files.writeString(conf.resolve("tez-site.xml"), xml);
        // Hadoop looks here alone for whether it has Kerberos.
        Files.writeString(conf.resolve("core-site.xml"), SiteXml.of(overrides));
        // Log4j reads the first name as the JVM starts, and Hive the second a little later.
        Resources.copy(HiveSite.class, "log4j2.properties", conf);
        Files.copy(conf.resolve("log4j2.properties"), conf.resolve("hive-log4j2.properties"));
    }
}
