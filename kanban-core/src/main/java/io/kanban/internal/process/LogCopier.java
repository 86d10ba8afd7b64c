package io.kanban.internal.process;

import java.io.File;
import java.io.IOException;
import java.util.Optional;

/**
 * The {@code tee} process that copies a command's output from a pipe to its log. It ends once every writer has closed
 * the pipe.
 *
 * @param pid 0 if the command wrote to the log directly
 * @param keeper the leader of the copier's session, used to tell the copier from a later process with the same pid
 */
public record LogCopier(long pid, ProcessIdentity keeper) {
    public boolean isAlive() {
        return stat().isPresent();
    }

    /**
     * Whether it still has output to copy. It sleeps only when the pipe is empty, so a sleeping copier has caught up.
     */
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
