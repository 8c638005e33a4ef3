package io.hivesync.model;

/**
 * Places a batch in its delivery, which is all that capture sent under one number. A delivery that ends between two source
 * transactions is a cut, and a mirror is shown only as of a cut.
 *
 * @param previous the number of the delivery before, or 0 if there was none
 * @param size how many batches of the delivery have a cut
 * @param open whether the delivery ends inside a transaction, so that its cut is still to come
 * @param next the first transaction that capture had not read to its end
 */
public record Cut(long previous, int size, boolean open, Sequence next) {}
