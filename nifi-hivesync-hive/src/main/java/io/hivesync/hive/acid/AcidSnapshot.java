package io.hivesync.hive.acid;

import org.apache.hadoop.hive.common.ValidTxnList;
import org.apache.hadoop.hive.common.ValidWriteIdList;

/**
 * What a transaction may see of one table.
 *
 * @param transactions decides which compactions count
 * @param writes decides which rows count
 */
public record AcidSnapshot(ValidTxnList transactions, ValidWriteIdList writes) {}
