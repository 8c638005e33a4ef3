package io.hivesync.model;

/**
 * The name and the target that a source table has.
 *
 * @param since when it got them
 */
public record Naming(TableName name, Target target, Sequence since) {
    /** Makes the naming of a table that no rule applies to. */
    public Naming(TableName name, Sequence since) {
        this(name, new Target.Mirror(name), since);
    }

    public Route route() {
        return new Route(name, target);
    }
}
