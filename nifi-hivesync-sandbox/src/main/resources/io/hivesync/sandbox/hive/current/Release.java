import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.NotFoundException;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.metastore.txn.TxnStore;

/** How Hive 4 is started. */
public final class Release {
    private Release() {}

    public static void main(String[] args) throws Throwable {
        Patches.apply();
        if (HiveMain.isOnDerby()) {
            lockFirst();
            Housekeeper.watchCalls();
        }
        HiveMain.run(args);
    }

    /**
     * On Derby the metastore guards its transaction tables with one lock. A writer that waits for a table updates its row
     * before it takes that lock, and so deadlocks with a commit that holds the lock and reads the row. A rename never
     * takes it, and deadlocks with the commit of any other table.
     */
    private static void lockFirst() throws NotFoundException, CannotCompileException {
        CtClass handler = ClassPool.getDefault().get(TxnStore.class.getPackageName() + ".TxnHandler");
        for (String name : new String[] {"checkLock", "onRename"}) {
            CtMethod method = handler.getDeclaredMethod(name);
            method.insertBefore("dbProduct.lockInternal();");
            method.insertAfter("dbProduct.unlockInternal();", true);
        }
        handler.toClass(TxnStore.class);
    }

    static void serveMetastore(int port) throws Throwable {
        if (HiveMain.isOnDerby()) {
            Housekeeper.start();
        }
        HiveMetaStore.startMetaStore(
                port, HadoopThriftAuthBridge.getBridge(), MetastoreConf.newMetastoreConf(), true, null);
    }
}
