package io.hivesync.mysql;

import org.mariadb.jdbc.util.log.Loggers;

/** The built-in driver logs each error of the server as a warning, with any key that the error quotes. */
final class DriverLog {
    private DriverLog() {}

    /** It must come before the first connection. The driver's only switch is a system property, which other NARs' drivers read too. */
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
