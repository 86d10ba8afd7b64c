package io.kanban.cli.command.transfer;

import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Output;
import io.kanban.format.field.InputErrors;
import io.kanban.internal.process.Threads;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A count of rows on a terminal's last line, once the work has taken a moment. A thread of its own draws it, so that a
 * paused terminal cannot hold up an import that has the write lock.
 */
final class ImportProgress implements AutoCloseable {
    private static final long TICK_MILLIS = 200;

    private final AtomicLong rows = new AtomicLong();
    private final CountDownLatch ended = new CountDownLatch(1);
    private final Thread painter;

    private ImportProgress(Output err, String activity, long total) {
        painter = Threads.named("progress").newThread(() -> paint(err, activity, total));
    }

    /**
     * With a {@code total} of 0 it shows a plain count. Rows beyond the total are shown as a further pass over the
     * file.
     */
    static ImportProgress show(CommandContext call, String activity, long total) {
        ImportProgress progress = new ImportProgress(call.err(), activity, total);
        if (!call.json() && call.err().takesEscapes()) {
            progress.painter.start();
        }
        return progress;
    }

    void advance() {
        rows.incrementAndGet();
    }

    private void paint(Output err, String activity, long total) {
        boolean drawn = false;
        try {
            while (!ended.await(TICK_MILLIS, TimeUnit.MILLISECONDS)) {
                long done = rows.get();
                // Before the first row, the user may still be typing it.
                if (done > 0) {
                    err.print(Output.ERASE_LINE + activity + " " + describe(done, total));
                    drawn = true;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (drawn) {
            err.print(Output.ERASE_LINE);
        }
    }

    private static String describe(long done, long total) {
        if (total == 0) {
            return InputErrors.count(done, "row");
        }
        long passesDone = (done - 1) / total;
        long percent = (done - passesDone * total) * 100 / total;
        return InputErrors.count(total, "row") + ": pass " + (passesDone + 1) + ", " + percent + "%";
    }

    @Override
    public void close() {
        ended.countDown();
        try {
            painter.join();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
