package io.kanban.cli.framework;

import java.io.InputStream;
import java.util.function.Supplier;

/**
 * The caller's own process, as a command sees it that a dispatcher runs. A method that hands work to the launcher ends
 * the command, by an exception that the command must let pass.
 */
public interface Launcher {
    /** A command that would read or change more tasks than this gets a JVM of its own. */
    int MOST_TASKS = 1_000;

    /** Has the launcher run the command again in a JVM. The command must not have changed anything. */
    void startJvm();

    /**
     * The content of a file, or of stdin for {@code -}. If the launcher has not sent it, it reads it and sends the
     * command again, so the command must not have changed anything.
     */
    InputStream read(String file);

    /** Has the launcher run a step's program, and send the command again with the outcome. */
    void runStep(String key, boolean passOutputOn);

    /** Has the launcher do nothing until it is killed. */
    void hold();

    /** Runs a wait that changes nothing. The thread is interrupted if the launcher leaves or the dispatcher stops. */
    <T> T whileWaiting(Supplier<T> wait);
}
