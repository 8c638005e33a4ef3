package io.hivesync.hive.acid;

import java.util.BitSet;
import java.util.stream.LongStream;
import org.apache.hadoop.hive.common.ValidReaderWriteIdList;
import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.common.ValidWriteIdList;

/**
 * Says which writes and compactions of one table a transaction may see.
 *
 * @param transactions decides which compactions count
 * @param writes decides which rows count
 */
public record AcidSnapshot(ValidTxnList transactions, ValidWriteIdList writes) {
    /** Returns the snapshot of the transaction that has this write id, which sees its own rows too. */
    AcidSnapshot including(long own) {
        long highest = Math.max(own, writes.getHighWatermark());
        long[] unseen = LongStream.concat(
                        LongStream.of(writes.getInvalidWriteIds()),
                        LongStream.rangeClosed(writes.getHighWatermark() + 1, highest))
                .filter(write -> write != own)
                .toArray();
        BitSet aborted = new BitSet();
        long oldestOpen = Long.MAX_VALUE;
        for (int i = 0; i < unseen.length; i++) {
            aborted.set(i, writes.isWriteIdAborted(unseen[i]));
            oldestOpen = aborted.get(i) ? oldestOpen : Math.min(oldestOpen, unseen[i]);
        }
        return new AcidSnapshot(
                transactions, new ValidReaderWriteIdList(writes.getTableName(), unseen, aborted, highest, oldestOpen));
    }
}
