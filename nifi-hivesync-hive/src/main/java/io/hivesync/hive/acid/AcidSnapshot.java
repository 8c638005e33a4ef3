package io.hivesync.hive.acid;

import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.common.ValidWriteIdList;

/**
 * Says which writes and compactions of one table a transaction may see.
 *
 * @param transactions decides which compactions count
 * @param writes decides which rows count
 */
public record AcidSnapshot(ValidTxnList transactions, ValidWriteIdList writes) {}
