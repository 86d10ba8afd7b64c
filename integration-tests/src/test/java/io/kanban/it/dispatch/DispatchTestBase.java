package io.kanban.it.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.internal.process.Processes;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.time.Duration;
import java.util.List;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Dispatchers as real processes. The test arranges and looks through the library, which spares it many JVMs. */
abstract class DispatchTestBase {
    static final boolean LONG = "long".equals(System.getProperty("proof"));
    static final String UNTIL_RELEASED = "while [ ! -e released ]; do sleep 0.02; done";

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    Board board;

    @BeforeEach
    final void open() {
        board = Kanban.openOrCreate(sandbox.board());
    }

    @AfterEach
    final void close() {
        board.close();
    }

    Background dispatch(String... options) {
        return sandbox.kanban("dispatch").with(options).start().awaitOutput("dispatching");
    }

    NewTask.Builder shell(String text) {
        return NewTask.builder().shell(text).cwd(sandbox.dir()).backoff(Duration.ZERO);
    }

    long add(NewTask.Builder task) {
        return board.tasks().create(task.build()).id();
    }

    List<Run> runs(long id) {
        return board.tasks().runs(id);
    }

    List<String> outcomes(long id) {
        return runs(id).stream().map(run -> run.outcome().orElse("open")).toList();
    }

    /** The worker of an attempt, once the board knows it. */
    ProcessHandle awaitWorker(long id, int attempt) {
        eventually()
                .until(() -> runs(id).size() >= attempt
                        && runs(id).get(attempt - 1).pid().isPresent());
        return ProcessHandle.of(runs(id).get(attempt - 1).pid().getAsLong()).orElseThrow();
    }

    void awaitStatus(long id, TaskStatus status) {
        eventually()
                .untilAsserted(() -> assertEquals(status, board.tasks().get(id).status()));
    }

    /** Kills a worker so that nothing can record its exit. */
    static void killWithKeeper(ProcessHandle worker) {
        ProcessHandle keeper = worker.parent().orElseThrow();
        keeper.destroyForcibly();
        eventually().until(() -> !isAlive(keeper));
        worker.destroyForcibly();
    }

    static boolean isAlive(ProcessHandle process) {
        return Processes.identify(process.pid()).isPresent();
    }

    static long zombiesUnder(long pid) {
        return ProcessHandle.of(pid)
                .orElseThrow()
                .descendants()
                .filter(child -> !isAlive(child))
                .count();
    }

    static ConditionFactory eventually() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .atMost(Command.PATIENCE);
    }
}
