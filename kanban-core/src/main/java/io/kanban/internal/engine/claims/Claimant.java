package io.kanban.internal.engine.claims;

import io.kanban.ClaimRequest;
import io.kanban.internal.engine.context.Tokens;
import io.kanban.internal.process.ProcessIdentity;
import io.kanban.internal.process.Processes;
import io.kanban.internal.text.Checks;
import org.jspecify.annotations.Nullable;

/**
 * Who claims, and on what terms.
 *
 * @param process for a dispatcher, itself; for anyone else, the process whose death frees the task
 * @param workerId set for a library worker, which supervises its runs
 */
public record Claimant(
        String worker,
        @Nullable Long leaseMillis,
        boolean dispatcher,
        @Nullable ProcessIdentity process,
        @Nullable String workerId) {
    public static Claimant of(ClaimRequest request, String actor) {
        ProcessIdentity process = null;
        if (request.pid().isPresent()) {
            long pid = request.pid().getAsLong();
            process = pid == ProcessHandle.current().pid()
                    ? Self.IDENTITY
                    : Processes.identify(pid)
                            .orElseThrow(() -> Checks.invalid("pid " + pid + " is not a live process here"));
        }
        Long lease = request.lease().isPresent() ? request.lease().get().toMillis() : null;
        return new Claimant(request.worker().orElse(actor), lease, false, process, null);
    }

    public static Claimant thisDispatcher() {
        return new Claimant("dispatcher", null, true, Self.IDENTITY, null);
    }

    /** Every run stores it, so it is short. It has no space, and so is never taken for a process's identity. */
    public static String newWorkerId() {
        return Tokens.next().substring(0, 16);
    }

    public Claimant asWorker(String id) {
        return new Claimant(worker, leaseMillis, false, process, id);
    }

    public static ProcessIdentity thisProcess() {
        return Self.IDENTITY;
    }

    private static final class Self {
        static final ProcessIdentity IDENTITY = Processes.current();
    }
}
