package io.hivesync.model;

/** A source table's name, with the target that it has under that name. */
public record Route(TableName name, Target target) {}
