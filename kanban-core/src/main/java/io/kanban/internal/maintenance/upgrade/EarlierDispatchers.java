package io.kanban.internal.maintenance.upgrade;

import io.kanban.internal.process.DispatcherView;
import io.kanban.internal.process.Liveness;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.EarlierProgram;
import io.kanban.internal.store.Transaction;
import io.kanban.internal.store.dao.DispatcherDao;
import io.kanban.internal.store.sqlite.files.FileHolders;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds release 1's dispatchers from the rows in which they announce themselves, which shows them on any host. */
final class EarlierDispatchers {
    private EarlierDispatchers() {}

    /** Adds the dispatchers to the programs that the back end sees, and names as such those that are among them. */
    static List<EarlierProgram> addTo(List<EarlierProgram> seen, Transaction transaction, boolean onServer) {
        List<EarlierProgram> programs = new ArrayList<>(seen);
        for (DispatcherDao.Announcement row :
                transaction.dao(DispatcherDao.class).all()) {
            Optional<ProcessIdentity> process = ProcessIdentity.decode(row.process());
            if (process.isEmpty() || row.process().endsWith(DispatcherDao.LATER_RELEASE)) {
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
}
