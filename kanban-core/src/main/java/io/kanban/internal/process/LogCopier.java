package io.kanban.internal.process;

import java.io.File;
import java.io.IOException;
import java.util.Optional;

/**
 * The process that appends what a command writes into its pipe to the log. It ends when the last writer has.
 *
 * @param pid 0 if the command wrote to the log itself
 * @param keeper leads the copier's session, which tells the copier from a later process with its pid
 */
public record LogCopier(long pid, ProcessIdentity keeper) {
    public boolean isAlive() {
        return stat().isPresent();
    }

    /** Whether output is still on its way. A copier sleeps only on an empty pipe, which a daemon may keep open. */
    public boolean isBehind() {
        return stat().filter(copier -> !copier.asleep()).isPresent();
    }

    private Optional<ProcStat> stat() {
        try {
            return pid == 0 || !Processes.isVisible(keeper) || !new File("/proc/" + pid).exists()
                    ? Optional.empty()
                    : ProcStat.ofLive(pid).filter(copier -> copier.session() == keeper.pid());
        } catch (IOException unreadable) {
            return Optional.empty();
        }
    }
}
