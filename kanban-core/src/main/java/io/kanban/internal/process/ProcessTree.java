package io.kanban.internal.process;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the processes of one attempt: those in its worker's session, those with its mark in their environment, the
 * descendants of both, and any that an earlier scan found. It is not thread-safe.
 */
public final class ProcessTree {
    /** The variable that carries an attempt's mark. */
    public static final String MARK_VARIABLE = "KANBAN_RUN_MARK";

    // Pids cannot wrap around in this time. For a worker that young, only the pids from its own to the newest need
    // scanning.
    private static final long YOUNG_TICKS = 25;
    private static final long WIDEST_RANGE = 256;
    private static final long SESSION_SLACK_TICKS = 200;
    private static final int ROUNDS = 4;
    private static final int EXEC_WAITS = 500;
    private static final long SELF = ProcessHandle.current().pid();

    private final String markEntry;
    private final LongPredicate unrelatedParent;
    private final Set<ProcessIdentity> known = new HashSet<>();
    private @Nullable ProcessIdentity leader;
    private long sessionOursUntil;
    private long earliestStart;

    /**
     * Creates a tree that knows only the attempt's mark.
     *
     * @param unrelatedParent pids whose children need no closer look, such as the keepers of other attempts
     */
    public ProcessTree(String mark, LongPredicate unrelatedParent) {
        this.markEntry = "\0" + MARK_VARIABLE + "=" + mark + "\0";
        this.unrelatedParent = unrelatedParent;
    }

    /**
     * The mark of the attempt that has this token. It is a hash, because a person may export the token itself in a shell
     * that must not be killed with the attempt.
     */
    public static String markOf(String token) {
        return UUID.nameUUIDFromBytes(token.getBytes(StandardCharsets.UTF_8)).toString();
    }

    /** Adds what the run file knows of the current phase. */
    public void learn(RunFile.Phase phase) {
        // Until the worker is recorded, its keeper's session stands for it. That holds the fork that becomes the
        // worker,
        // or the copier, which lives as long as the worker's output is open.
        ProcessIdentity worker = phase.worker();
        RunFile.Exit exit = phase.exit();
        leader = worker != null ? worker : exit == null ? phase.keeper() : null;
        earliestStart = worker == null ? 0 : worker.start();
        sessionOursUntil = Math.max(
                sessionOursUntil, Math.max(earliestStart, exit == null ? phase.startingTicks() : exit.ticks()));
    }

    /**
     * The live members, oldest first.
     *
     * @throws IOException if they cannot be told, which is not the same as there being none
     */
    public List<ProcessIdentity> survey() throws IOException {
        List<ProcessIdentity> members = Processes.HAS_PROC ? surveyProc() : surveyHandles();
        known.clear();
        known.addAll(members);
        return members;
    }

    private List<ProcessIdentity> surveyProc() throws IOException {
        long now = ProcStat.ticksNow();
        long newest = ProcStat.lastPid();
        Map<Long, ProcStat> candidates = new HashMap<>();
        Set<Long> members = new HashSet<>();
        long age = now - earliestStart;
        if (leader != null && earliestStart > 0 && age >= 0 && age < YOUNG_TICKS && isNear(leader.pid(), newest)) {
            for (long pid = leader.pid(); pid <= newest; pid++) {
                examine(pid, candidates, members);
            }
        } else {
            examineAll(candidates, members);
        }
        // A member may have forked and exited while we were scanning, so look at the pids given out since.
        for (int round = 0; round < ROUNDS; round++) {
            long newer = ProcStat.lastPid();
            if (newer == newest) {
                break;
            } else if (isNear(newest, newer)) {
                for (long pid = newest + 1; pid <= newer; pid++) {
                    examine(pid, candidates, members);
                }
            } else {
                examineAll(candidates, members);
            }
            newest = newer;
        }
        addSession(candidates, members, now);
        List<ProcStat> oldestFirst = new ArrayList<>(candidates.values());
        oldestFirst.sort(Comparator.comparingLong(ProcStat::start).thenComparingLong(ProcStat::pid));
        List<ProcessIdentity> found = new ArrayList<>();
        for (ProcStat process : oldestFirst) {
            if (members.contains(process.pid()) || members.contains(process.parent())) {
                members.add(process.pid());
                found.add(process.identity());
            }
        }
        return found;
    }

    private static boolean isNear(long from, long to) {
        return from > 0 && to >= from && to - from <= WIDEST_RANGE;
    }

    private void examineAll(Map<Long, ProcStat> candidates, Set<Long> members) throws IOException {
        String[] names = new File("/proc").list();
        if (names == null) {
            throw new IOException("cannot list /proc");
        }
        for (String name : names) {
            if (Character.isDigit(name.charAt(0))) {
                examine(Long.parseLong(name), candidates, members);
            }
        }
    }

    private void examine(long pid, Map<Long, ProcStat> candidates, Set<Long> members) throws IOException {
        Optional<ProcStat> process = pid == SELF ? Optional.empty() : visible(pid);
        if (process.isPresent() && process.get().start() >= earliestStart) {
            candidates.put(pid, process.get());
            if (known.contains(process.get().identity())
                    || (!unrelatedParent.test(process.get().parent()) && isMarked(pid))) {
                members.add(pid);
            }
        }
    }

    /**
     * Adds the processes in the worker's session, if the session is still the worker's. Its id is the worker's pid,
     * which an unrelated process may get once the session is empty.
     */
    private void addSession(Map<Long, ProcStat> candidates, Set<Long> members, long now) {
        if (leader == null) {
            return;
        }
        ProcStat samePid = candidates.get(leader.pid());
        if (samePid != null && samePid.start() != leader.start()) {
            return;
        }
        List<Long> session = new ArrayList<>();
        boolean ours = samePid != null;
        for (ProcStat process : candidates.values()) {
            if (process.session() == leader.pid() || process.pid() == leader.pid()) {
                session.add(process.pid());
                ours |= members.contains(process.pid()) || process.start() <= sessionOursUntil + SESSION_SLACK_TICKS;
            }
        }
        if (ours) {
            members.addAll(session);
            sessionOursUntil = Math.max(sessionOursUntil, now);
        }
    }

    private static Optional<ProcStat> visible(long pid) throws IOException {
        File stat = new File("/proc/" + pid + "/stat");
        try {
            return stat.exists() ? ProcStat.ofLive(pid) : Optional.empty();
        } catch (IOException failed) {
            if (stat.canRead()) {
                throw failed;
            }
            return Optional.empty();
        }
    }

    private boolean isMarked(long pid) throws IOException {
        String environment = environmentOf(pid);
        for (int wait = 0; environment.isEmpty() && wait < EXEC_WAITS; wait++) {
            if (!visible(pid).map(ProcStat::loading).orElse(false)) {
                environment = environmentOf(pid);
                break;
            }
            LockSupport.parkNanos(1_000_000);
        }
        return ("\0" + environment).contains(markEntry);
    }

    private static String environmentOf(long pid) throws IOException {
        File file = new File("/proc/" + pid + "/environ");
        try (InputStream in = new FileInputStream(file)) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        } catch (IOException goneOrForbidden) {
            // This throws if the read failed because of us, for example for lack of descriptors.
            visible(pid);
            return "";
        }
    }

    /** Without {@code /proc} there is only parentage, so an orphan is found only if an earlier survey saw it. */
    private List<ProcessIdentity> surveyHandles() {
        Set<ProcessIdentity> roots = new LinkedHashSet<>();
        if (leader != null) {
            roots.add(leader);
        }
        roots.addAll(known);
        return roots.stream()
                .filter(root -> Processes.probe(root) == Liveness.ALIVE)
                .flatMap(root -> ProcessHandle.of(root.pid()).stream())
                .flatMap(handle -> Stream.concat(Stream.of(handle), handle.descendants()))
                .flatMap(handle -> Processes.identify(handle.pid()).stream())
                .distinct()
                .toList();
    }
}
