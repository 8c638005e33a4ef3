package io.hivesync.model.rules;

import io.hivesync.model.Placement;

/** A partition column as a rule asks for it, by the name of the column that it follows. */
public record PartitionRule(String name, String column, Placement.Unit unit) {
    @Override
    public String toString() {
        return (unit == Placement.Unit.VALUE ? column : unit.label() + "(" + column + ")") + " as " + name;
    }
}
