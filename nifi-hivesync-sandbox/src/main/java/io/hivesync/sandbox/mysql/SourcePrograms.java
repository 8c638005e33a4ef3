package io.hivesync.sandbox.mysql;

import java.io.IOException;
import java.nio.file.Path;

/** The programs of one kind of source server. Callers append their own arguments to each command. */
interface SourcePrograms {
    /** Fills a new data folder, with an administrator "root" that has no password. */
    void initialize(Path data) throws IOException;

    ProcessBuilder server();

    ProcessBuilder client();

    static SourcePrograms obtain(SourceKind source) throws IOException {
        return switch (source) {
            case MARIADB -> MariaDbPrograms.obtain();
            case MYSQL_8_0 -> MySqlPrograms.obtain("8.0");
            case MYSQL_8_4 -> MySqlPrograms.obtain("8.4");
            case MYSQL_9 -> MySqlPrograms.obtain("9");
        };
    }
}
