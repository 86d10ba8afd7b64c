package io.kanban.dispatch.internal.attempt;

import io.kanban.internal.process.Executables;
import io.kanban.internal.process.Processes;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts keepers as they are needed, and keeps idle ones for reuse. */
final class KeeperPool {
    static final String WITNESS_PREFIX = "witness-";

    private static final Logger LOG = LoggerFactory.getLogger(KeeperPool.class);

    private final Map<String, String> environment;
    private final Path witness;
    private final Deque<Keeper> idle = new ArrayDeque<>();
    private final Set<Long> pids = ConcurrentHashMap.newKeySet();
    private volatile boolean triesPython;
    private boolean closed;

    KeeperPool(Map<String, String> environment, Path runDirectory) {
        this.environment = environment;
        this.triesPython = Set.of("", "0").contains(environment.getOrDefault("KANBAN_SHELL_KEEPER", ""));
        this.witness = runDirectory.resolve(
                WITNESS_PREFIX + Processes.current().pidNamespace().replaceAll("\\D", ""));
    }

    Keeper take() throws IOException {
        for (Keeper keeper; (keeper = nextIdle()) != null; ) {
            if (!keeper.isGone()) {
                return keeper;
            }
            discard(keeper);
        }
        Keeper keeper = start();
        pids.add(keeper.identity().pid());
        return keeper;
    }

    /** Takes back a keeper. One that is still at work is dismissed, and ends when its job does. */
    synchronized void giveBack(Keeper keeper) {
        if (closed || keeper.isAtWork()) {
            discard(keeper);
        } else {
            idle.push(keeper);
        }
    }

    void discard(Keeper keeper) {
        pids.remove(keeper.identity().pid());
        keeper.dismiss();
    }

    boolean isKeeper(long pid) {
        return pids.contains(pid);
    }

    Path witness() {
        return witness;
    }

    /** Dismisses all idle keepers but one, which is kept so that the next task starts at once. */
    synchronized void trim() {
        while (idle.size() > 1) {
            discard(idle.removeLast());
        }
    }

    synchronized void close() {
        closed = true;
        idle.forEach(this::discard);
        idle.clear();
    }

    private synchronized @Nullable Keeper nextIdle() {
        for (Keeper keeper : idle) {
            if (!keeper.isCopying()) {
                idle.remove(keeper);
                return keeper;
            }
        }
        // Every idle keeper is still copying the output of something that its job left behind, which may never end. Let
        // them go; the caller starts a new one.
        idle.forEach(this::discard);
        idle.clear();
        return null;
    }

    /** Tries Python until it fails where the shell then works. Whatever stops both is a passing fault of the host. */
    private Keeper start() throws IOException {
        if (triesPython) {
            try {
                return Keeper.start(shell(), KeeperProgram.PYTHON, witness);
            } catch (IOException unsuited) {
                LOG.debug("cannot start a Python keeper", unsuited);
            }
        }
        Keeper keeper = Keeper.start(shell(), KeeperProgram.SHELL, witness);
        triesPython = false;
        return keeper;
    }

    private ProcessBuilder shell() throws IOException {
        List<String> argv = new ArrayList<>(Executables.IN_NEW_SESSION);
        argv.addAll(DefaultSignals.prefix());
        argv.addAll(List.of("/bin/sh", "-s", "kanban-keeper"));
        ProcessBuilder shell = new ProcessBuilder(argv).directory(new File("/"));
        // Touch only the variables that differ. The others then keep their bytes, even if those are not valid text.
        Map<String, String> inherited = shell.environment();
        inherited.keySet().removeIf(name -> !environment.containsKey(name));
        environment.forEach((name, value) -> {
            if (!value.equals(System.getenv(name))) {
                inherited.put(name, value);
            }
        });
        return shell;
    }
}
