package io.hivesync.hudi.site;

import io.hivesync.hadoop.files.HadoopSite;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hudi.hadoop.fs.HoodieWrapperFileSystem;

/**
 * Stands for a site's file system. Hudi asks Hadoop for one wherever it needs it, and would get it from a cache that all sites share,
 * as whichever user the thread has.
 */
public final class SiteFileSystem extends FilterFileSystem {
    /** Hudi copies its configuration often, and a class loader is the only object that a copy keeps. */
    static final class Carrier extends ClassLoader {
        private final HadoopSite site;

        Carrier(HadoopSite site) {
            super(SiteFileSystem.class.getClassLoader());
            this.site = site;
        }
    }

    private Configuration own = new Configuration(false);

    /** Returns a configuration under which each path of this scheme is the site's. */
    static Configuration configurationOf(Carrier carrier, String scheme) {
        Configuration configuration = new Configuration(false);
        configuration.setClassLoader(carrier);
        configuration.setClass("fs." + scheme + ".impl", SiteFileSystem.class, FileSystem.class);
        for (String uncached : List.of(scheme, HoodieWrapperFileSystem.HOODIE_SCHEME_PREFIX + scheme)) {
            configuration.setBoolean("fs." + uncached + ".impl.disable.cache", true);
        }
        return configuration;
    }

    @Override
    public void initialize(URI uri, Configuration configuration) throws IOException {
        own = configuration;
        fs = ((Carrier) configuration.getClassLoader()).site.fileSystem(new Path(uri));
    }

    @Override
    public Configuration getConf() {
        return own;
    }

    @Override
    public String getScheme() {
        return fs.getUri().getScheme();
    }

    @Override
    public void close() {
        // The site closes its file systems.
    }
}
