package io.hivesync.mysql.capture.state;

/**
 * Asks for single events in source order, in place of batches.
 *
 * @param copyAgain whether a table may be copied a second time, although no event then tells of rows that have gone
 * @param firstId the number of the first event, where there is no state
 */
public record EventSettings(boolean beginAndCommit, boolean ddl, boolean copyAgain, long firstId) {}
