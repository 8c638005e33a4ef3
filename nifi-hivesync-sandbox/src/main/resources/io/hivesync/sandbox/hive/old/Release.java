import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hive.metastore.HiveMetaStore;

/** How Hive 2 and 3 are started. They were written for Java 8, and cast their class loader to a URLClassLoader. */
public final class Release {
    private Release() {}

    public static void main(String[] args) throws Throwable {
        List<URL> classPath = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(":")) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        ClassLoader loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        loader.loadClass("Release").getMethod("run", String[].class).invoke(null, (Object) args);
    }

    public static void run(String[] args) throws Throwable {
        Patches.apply();
        OldPatches.apply();
        HiveMain.run(args);
    }

    static void serveMetastore(int port) throws Throwable {
        HiveMetaStore.main(new String[] {"-p", String.valueOf(port)});
    }
}
