package io.kanban.internal.startup;

import io.kanban.internal.store.Handles;
import java.util.Calendar;
import org.slf4j.LoggerFactory;

/**
 * Sets Jdbi up on another processor, while a command reads its arguments and opens its database. Each of the two takes
 * about a third of a short command's time.
 */
public final class StorePreloader implements Runnable {
    private StorePreloader() {}

    public static void start() {
        // slf4j gives a stand-in to a thread that asks for a logger while another is setting it up.
        LoggerFactory.getILoggerFactory();
        Thread thread = new Thread(new StorePreloader(), "kanban-preload");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void run() {
        // SQLite's driver makes a calendar for its first connection, and that loads the JDK's data on locales.
        Calendar.getInstance().clear();
        Handles.prepare();
    }
}
