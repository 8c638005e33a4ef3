package io.hivesync.model;

/**
 * One generation of a source table. It lasts through renames and through changes of shape that keep the rows. A table that is
 * made again, or copied to replace its mirror, gets a new id, and the rows of different ids never mix.
 *
 * @param source names the server, so that equal names on two servers stay apart
 * @param first its name when it began. A new copy of the very same table has had that since before.
 * @param created the sequence from which this id exists
 */
public record TableId(String source, Naming first, Sequence created) {
    public TableId(String source, TableName name, Sequence created) {
        this(source, new Naming(name, created), created);
    }

    public TableName firstName() {
        return first.name();
    }

    /** Returns its first target. A rename can change the target only from one {@link Target.Mirror} to another. */
    public Target target() {
        return first.target();
    }

    /** Names the source table among shards, as in {@code db1:3306/shop_00.orders_07}. */
    public String origin() {
        return source + '/' + firstName();
    }

    /** Returns the id as it is stored beside tombstones and progress. */
    public String key() {
        // A table's history may begin at the same sequence as its mirror.
        return firstName().digest(target().keepsPast() ? source + ' ' + target().mode() : source) + '-' + created;
    }

    /** Returns the sequence from which the generation with this {@link #key} exists. */
    public static Sequence createdOf(String key) {
        return Sequence.parse(key.substring(key.indexOf('-') + 1));
    }
}
