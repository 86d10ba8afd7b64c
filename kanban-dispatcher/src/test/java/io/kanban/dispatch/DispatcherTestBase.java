package io.kanban.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.internal.process.Executables;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Processes;
import io.kanban.internal.process.RunFile;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.BoardLocation;
import io.kanban.testing.MovableClock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real board, real workers, and dispatchers in this JVM. Whatever a test leaves running is ended after it. */
abstract class DispatcherTestBase {
    static final Duration PATIENCE = Duration.ofMinutes(2);
    /** Shell text that waits until the test calls {@link #release}. */
    static final String UNTIL_RELEASED = "while [ ! -e released ]; do sleep 0.02; done";

    Path folder;
    Board board;
    private final List<Dispatcher> dispatchers = new ArrayList<>();

    /** Null for the real time. */
    MovableClock clock() {
        return null;
    }

    Board openBoard() {
        BoardOpener opener = Kanban.at(folder.resolve("board"));
        return (clock() == null ? opener : opener.clock(clock())).openOrCreate();
    }

    @BeforeEach
    final void open(@TempDir Path temporary) throws IOException {
        folder = temporary.toRealPath();
        board = openBoard();
    }

    @AfterEach
    final void endEverything() throws IOException {
        try {
            dispatchers.forEach(Dispatcher::kill);
            eventually().until(() -> {
                List<LiveAttempts.LiveAttempt> live =
                        LiveAttempts.in(boardLocation().runState());
                live.forEach(attempt -> attempt.pids().forEach(DispatcherTestBase::kill));
                return live.stream().allMatch(attempt -> attempt.pids().isEmpty());
            });
        } finally {
            board.close();
        }
    }

    BoardLocation boardLocation() {
        return BoardInternals.of(board).boardLocation();
    }

    Dispatcher.Builder dispatcher() {
        return Dispatcher.on(board).workers(4).killGrace(Duration.ofMillis(200)).crashGrace(Duration.ZERO);
    }

    static Dispatcher.Builder withShellKeeper(Dispatcher.Builder builder, boolean shell) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put("KANBAN_SHELL_KEEPER", shell ? "1" : "0");
        return builder.environment(environment);
    }

    Dispatcher start() {
        return start(dispatcher());
    }

    Dispatcher start(Dispatcher.Builder builder) {
        Dispatcher dispatcher = builder.start();
        dispatchers.add(dispatcher);
        return dispatcher;
    }

    /** Runs all that can run, and ends the dispatcher. */
    void runAll() {
        runAll(dispatcher());
    }

    void runAll(Dispatcher.Builder builder) {
        try (Dispatcher dispatcher = start(builder)) {
            assertTrue(dispatcher.awaitIdle(PATIENCE), () -> "not idle: " + dispatcher.problem());
        }
    }

    /** A task with one attempt that starts in the test's folder. */
    NewTask.Builder shell(String text) {
        return NewTask.builder().shell(text).cwd(folder).maxAttempts(1).backoff(Duration.ZERO);
    }

    long add(NewTask.Builder task) {
        return board.tasks().create(task.build()).id();
    }

    Task task(long id) {
        return board.tasks().get(id);
    }

    Run run(long id) {
        List<Run> runs = board.tasks().runs(id);
        return runs.get(runs.size() - 1);
    }

    List<String> outcomes(long id) {
        return board.tasks().runs(id).stream()
                .map(run -> run.outcome().orElse("open"))
                .toList();
    }

    String log(long id) throws IOException {
        return Files.readString(boardLocation().logFile(id, run(id).number()));
    }

    ClaimRef claimOf(long id) {
        return BoardInternals.of(board).supervision().holding().stream()
                .filter(attempt -> attempt.task().id() == id)
                .map(attempt -> ClaimRef.of(id, attempt.token()))
                .findFirst()
                .orElseThrow();
    }

    RunFile runFile(long id) {
        return RunFile.of(boardLocation().runState(), run(id).id());
    }

    RunFile.Phase phase(long id) throws IOException {
        return runFile(id).read().orElseThrow().current();
    }

    /** The pid of the task's worker, once the board knows it. */
    long awaitWorker(long id) {
        eventually()
                .until(() -> !board.tasks().runs(id).isEmpty()
                        && run(id).holding()
                        && run(id).pid().isPresent());
        return run(id).pid().getAsLong();
    }

    void awaitStatus(long id, TaskStatus status) {
        eventually().untilAsserted(() -> assertEquals(status, task(id).status()));
    }

    /** The lines of a file in the folder, once it has this many. */
    List<String> awaitLines(String name, int count) throws IOException {
        Path file = folder.resolve(name);
        eventually().until(() -> Files.exists(file) && Files.readAllLines(file).size() >= count);
        return Files.readAllLines(file);
    }

    /** Shows that the dispatcher has looked at the board since now: it runs a task of the lowest priority. */
    void awaitAnotherTask() {
        awaitStatus(add(shell("true").priority(-100)), TaskStatus.DONE);
    }

    void release() throws IOException {
        Files.writeString(folder.resolve("released"), "");
    }

    static boolean isAlive(long pid) {
        return Processes.identify(pid).isPresent();
    }

    static void kill(long pid) {
        ProcessHandle.of(pid).ifPresent(ProcessHandle::destroyForcibly);
        eventually().until(() -> !isAlive(pid));
    }

    static ConditionFactory eventually() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(PATIENCE);
    }

    static void assertContains(String text, String part) {
        assertTrue(text.contains(part), () -> "'" + part + "' is not in: " + text);
    }

    static void assumeProgram(String name) {
        boolean found = Executables.tool(name).isPresent();
        assertTrue(found || System.getenv("CI") == null, name + " is not installed");
        assumeTrue(found, name + " is not installed");
    }
}
