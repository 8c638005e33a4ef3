import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.CtMethod;
import javassist.NotFoundException;
import org.apache.hadoop.hive.metastore.HiveMetaStore;
import org.apache.hadoop.hive.metastore.api.GetOpenTxnsResponse;
import org.apache.hadoop.hive.metastore.conf.MetastoreConf;
import org.apache.hadoop.hive.metastore.security.HadoopThriftAuthBridge;
import org.apache.hadoop.hive.metastore.txn.TxnStore;
import org.apache.hive.common.util.HashCodeUtil;

/** How Hive 4 is started. */
public final class Release {
    private Release() {}

    public static void main(String[] args) throws Throwable {
        Patches.apply();
        if (HiveMain.isOnDerby()) {
            lockFirst();
            Housekeeper.watchCalls();
        } else {
            mendCleaningByWriteId();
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

    /**
     * The strict site has metastore.txn.use.minhistorywriteid=true, as Hive 4.2 has. With that, 4.0.1 forgets the write ids of
     * open transactions, and beside an older open one its cleaner takes every delta for aborted. The version says that this
     * is no longer Apache's build, since HiveSync refuses that.
     */
    private static void mendCleaningByWriteId() throws NotFoundException, CannotCompileException {
        ClassPool classes = ClassPool.getDefault();
        CtClass settings = classes.get(TxnStore.class.getPackageName() + ".TxnHandler$ConfVars");
        settings.getDeclaredMethod("useMinHistoryLevel").setBody("return useMinHistoryLevel && !useMinHistoryWriteId;");
        settings.toClass(TxnStore.class);
        CtClass lists = classes.get(TxnStore.class.getPackageName() + ".TxnUtils");
        lists.getDeclaredMethod("createValidTxnListForCleaner").insertBefore("if (!$3) $1 = Release.onlyAborted($1);");
        lists.toClass(TxnStore.class);
        CtClass version = classes.get(HashCodeUtil.class.getPackageName() + ".HiveVersionInfo");
        version.getDeclaredMethod("getVersion").insertAfter("$_ = $_.concat(\"-mended\");");
        version.toClass(HashCodeUtil.class);
    }

    public static GetOpenTxnsResponse onlyAborted(GetOpenTxnsResponse all) {
        List<Long> aborted = BitSet.valueOf(all.getAbortedBits()).stream()
                .mapToObj(all.getOpen_txns()::get)
                .toList();
        BitSet each = new BitSet();
        each.set(0, aborted.size());
        return new GetOpenTxnsResponse(all.getTxn_high_water_mark(), aborted, ByteBuffer.wrap(each.toByteArray()));
    }

    static void serveMetastore(int port) throws Throwable {
        if (HiveMain.isOnDerby()) {
            Housekeeper.start();
        }
        HiveMetaStore.startMetaStore(
                port, HadoopThriftAuthBridge.getBridge(), MetastoreConf.newMetastoreConf(), true, null);
    }
}
