package io.kanban.cli.warm;

import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;

/**
 * Watches the connection of a command that waits. It tells the launcher each second that the dispatcher is alive, and
 * interrupts the command when the launcher has gone, as after Ctrl-C.
 */
final class WaitWatcher implements Runnable {
    private static final int PERIOD_MILLIS = 1_000;

    private final Socket socket;
    private final Answer answer;
    private final Thread waiter = Thread.currentThread();
    private boolean finished;
    private boolean interrupted;

    /** Made by the thread that is about to wait. */
    WaitWatcher(Socket socket, Answer answer) {
        this.socket = socket;
        this.answer = answer;
    }

    @Override
    public void run() {
        try {
            socket.setSoTimeout(PERIOD_MILLIS);
            do {
                tellLauncher();
            } while (launcherStays());
        } catch (IOException gone) {
            // The wait ends either way.
        } finally {
            interrupt();
        }
    }

    private synchronized void tellLauncher() throws IOException {
        if (!finished) {
            answer.stillWaiting();
        }
    }

    private boolean launcherStays() throws IOException {
        try {
            return socket.getInputStream().read() >= 0;
        } catch (SocketTimeoutException silent) {
            return true;
        }
    }

    private synchronized void interrupt() {
        if (!finished) {
            interrupted = true;
            waiter.interrupt();
        }
    }

    /** Returns whether the wait was cut short. The waiting thread calls it, and is not interrupted afterwards. */
    synchronized boolean finish() {
        finished = true;
        Thread.interrupted();
        return interrupted;
    }
}
