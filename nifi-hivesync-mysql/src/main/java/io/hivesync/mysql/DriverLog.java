package io.hivesync.mysql;

import org.mariadb.jdbc.util.log.Loggers;

/**
 * Silences the built-in driver, which logs each server error as a warning, with any key value that the error quotes.
 */
final class DriverLog {
    private DriverLog() {}

    /**
     * Must run before the first connection. The driver's only switch is a system property, which is restored at once
     * because other NARs' drivers read it too.
     */
    static void silence() {
        String before = System.setProperty(Loggers.NO_LOGGER_PROPERTY, "true");
        Loggers.init();
        if (before == null) {
            System.clearProperty(Loggers.NO_LOGGER_PROPERTY);
        } else {
            System.setProperty(Loggers.NO_LOGGER_PROPERTY, before);
        }
    }
}
