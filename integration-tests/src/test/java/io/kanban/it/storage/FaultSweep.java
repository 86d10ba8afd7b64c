package io.kanban.it.storage;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.OutcomeUnknownException;
import io.kanban.TryLaterException;
import java.io.IOException;
import java.nio.file.Path;

/**
 * Opens a board, creates a task and closes the board, with a fault at the first write or sync; then at the second; and
 * so on until one round ends without reaching its fault. Each round leaves the files as a crash would, in a directory
 * named by its key, and prints what it was told. Arguments: the board, the plan, the fault, and whether it lasts.
 */
public final class FaultSweep {
    private FaultSweep() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path directory = Path.of(arguments[0]);
        Plan plan = new Plan(Path.of(arguments[1]));
        boolean struck = true;
        for (int n = 1; struck; n++) {
            String key = "round" + n;
            plan.strike(n, Integer.parseInt(arguments[2]), Boolean.parseBoolean(arguments[3]));
            struck = false;
            try (Board board = Kanban.open(directory)) {
                boolean failed = !create(board, key);
                snapshot(directory, key);
                if (failed) {
                    struck = plan.hasStruck();
                    plan.disarm();
                    create(board, key + "-after");
                }
            }
            struck |= plan.hasStruck();
            plan.disarm();
            Kanban.open(directory).close();
        }
    }

    private static boolean create(Board board, String key) {
        try {
            Churn.say("created "
                    + board.tasks().create(NewTask.titled(key).key(key).build()).id() + " " + key);
            return true;
        } catch (TryLaterException | OutcomeUnknownException failure) {
            Churn.say(failure.code() + " " + key);
            return false;
        }
    }

    /** By another process: copying here would drop this one's locks. */
    private static void snapshot(Path directory, String key) throws IOException, InterruptedException {
        ProcessBuilder copy =
                new ProcessBuilder("sh", "-ec", "mkdir $1; cp \"$0\"/board.* $1", directory.toString(), key);
        copy.environment().remove("LD_PRELOAD");
        if (copy.inheritIO().start().waitFor() != 0) {
            throw new IOException("could not copy the board");
        }
    }
}
