package io.kanban.internal.maintenance.upgrade;

import io.kanban.internal.process.DispatcherView;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.EarlierProgram;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.sqlite.files.FileHolders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds release 1's dispatchers from the rows in which they announce themselves, which shows them on any host. */
public final class EarlierDispatchers {
    private static final String MARK = " ";

    private record Announcement(String host, String process, long lastPassAt) {}

    private EarlierDispatchers() {}

    /**
     * What a dispatcher of this release stores as its process. Format 1 has no column for a dispatcher's release, but
     * every release ignores white space around a process, and release 1 writes none.
     */
    public static String marked(ProcessIdentity process) {
        return process.encode() + MARK;
    }

    /** Adds the dispatchers to the programs that the back end sees, and names as such those that are among them. */
    static List<EarlierProgram> addTo(List<EarlierProgram> seen, Transaction transaction, boolean onServer) {
        List<EarlierProgram> programs = new ArrayList<>(seen);
        for (Announcement row : announcements(transaction)) {
            Optional<ProcessIdentity> process = ProcessIdentity.decode(row.process());
            if (process.isEmpty() || row.process().endsWith(MARK)) {
                continue;
            }
            long pid = process.get().pid();
            Liveness liveness = Processes.probe(process.get());
            boolean holdsLock = liveness == Liveness.ALIVE && programs.removeIf(program -> program.pid() == pid);
            // A live process that lacks a file board's lock serves the board that this one was copied from.
            boolean ruledOut =
                    liveness == Liveness.DEAD || (liveness == Liveness.ALIVE && !onServer && FileHolders.canBeSeen());
            boolean recent = DispatcherView.problemOf(null, Duration.ofMillis(transaction.now() - row.lastPassAt()))
                    .isEmpty();
            if (holdsLock || (recent && !ruledOut)) {
                programs.add(0, new EarlierProgram("the dispatcher with pid " + pid + " on " + row.host(), pid, true));
            }
        }
        return programs;
    }

    private static List<Announcement> announcements(Transaction transaction) {
        return transaction
                .handle()
                .createQuery("SELECT host, process, last_pass_at FROM dispatchers")
                .map((row, context) ->
                        new Announcement(row.getString("host"), row.getString("process"), row.getLong("last_pass_at")))
                .list();
    }
}
