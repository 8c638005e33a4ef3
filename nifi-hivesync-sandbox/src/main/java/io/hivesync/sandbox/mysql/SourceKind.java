package io.hivesync.sandbox.mysql;

import io.hivesync.sandbox.download.CondaPackages;
import io.hivesync.sandbox.host.Choices;
import io.hivesync.sandbox.host.StackException;

/** The servers that the stack can mirror. */
public enum SourceKind {
    MARIADB("mariadb"),
    MYSQL_8_0("mysql-8.0"),
    MYSQL_8_4("mysql-8.4"),
    MYSQL_9("mysql-9");

    private final String label;

    SourceKind(String label) {
        this.label = label;
    }

    /** MariaDB, unless only conda-forge is at hand, which has MySQL's server and not MariaDB's. */
    static SourceKind preferred() {
        return !MariaDbPrograms.areObtainable() && CondaPackages.tool().isPresent() ? MYSQL_8_4 : MARIADB;
    }

    public static SourceKind named(String label) throws StackException {
        return Choices.named("source", label, values());
    }

    @Override
    public String toString() {
        return label;
    }
}
