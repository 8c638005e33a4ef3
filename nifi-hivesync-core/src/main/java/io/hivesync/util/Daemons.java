package io.hivesync.util;

import java.util.concurrent.ThreadFactory;

/** Starts HiveSync's threads. They are daemons, so that none keeps NiFi from ending while a server hangs. */
public final class Daemons {
    private Daemons() {}

    public static Thread unstarted(String job, Runnable task) {
        Thread thread = new Thread(task, "HiveSync " + job);
        thread.setDaemon(true);
        return thread;
    }

    public static void start(String job, Runnable task) {
        unstarted(job, task).start();
    }

    public static ThreadFactory named(String job) {
        return task -> unstarted(job, task);
    }
}
