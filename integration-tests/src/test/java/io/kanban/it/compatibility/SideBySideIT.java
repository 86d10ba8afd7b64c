package io.kanban.it.compatibility;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.NewTask;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Sandbox;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Release 1 itself and today's build, at work on one board. */
class SideBySideIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private final Release old = Release.first();
    private final Release today = Release.today();

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void eachFinishesWhatTheOtherBegan(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            Background dispatcher = board.kanban(old, "dispatch").start();
            board.kanban(old, "create", "first", "--key", "first").ok();
            board.kanban(today, "create", "second", "--key", "second", "--after", "first")
                    .ok();
            board.kanban(today, "create", "--key", "last", "--after", "second", "--shell", "pwd; echo ran")
                    .ok();

            handOver(board, old, today);
            handOver(board, today, old);

            board.kanban(today, "wait", "last").ok();
            assertEquals(
                    List.of(sandbox.dir().toString(), "ran"),
                    board.kanban(today, "logs", "last").ok().lines());
            board.kanban(today, "status", "--check").ok();
            board.kanban(today, "stop").ok();
            dispatcher.finish().expect(0);
            board.kanban(today, "retry", "--force", "first").ok();
            assertEquals(
                    board.kanban(old, "events").ok().lines().size(),
                    board.kanban(today, "events").ok().lines().size());
            board.kanban(old, "doctor").ok();
            board.kanban(today, "doctor").ok();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void oneCompiledWorkerRunsOnBothLibrariesAndNoTaskIsDoubled(String database) {
        try (SharedBoard board = new SharedBoard(sandbox, database)) {
            List<Background> workers = List.of(board.startOldWorker(old, "old"), board.startOldWorker(today, "new"));

            await().atMost(Command.PATIENCE).until(() -> {
                board.library()
                        .tasks()
                        .createAll(Collections.nCopies(
                                100, NewTask.titled("t").lane("library").build()));
                return workers.stream().allMatch(worker -> worker.out().contains("handled "));
            });
            await().atMost(Command.PATIENCE).until(() -> count(board, TaskStatus.READY) == 0);

            List<String> handled = new ArrayList<>();
            workers.forEach(worker ->
                    handled.addAll(worker.closeInput().finish().expect(0).lines()));
            handled.removeIf(line -> !line.startsWith("handled "));
            assertEquals(handled.size(), Set.copyOf(handled).size());
            assertEquals(handled.size(), count(board, TaskStatus.DONE));
            assertEquals(0, handled.size() % 100);
        }
    }

    @Test
    void dispatchersAdoptEachOthersWorkers() {
        try (SharedBoard board = new SharedBoard(sandbox, "file")) {
            adopt(board, old, today, "up");
            adopt(board, today, old, "down");
        }
    }

    @Test
    void eachRestoresTheOthersBackup() {
        try (SharedBoard board = new SharedBoard(sandbox, "file")) {
            board.kanban(old, "create", "kept").ok();
            board.kanban(old, "backup", "old.backup").ok();
            board.kanban(today, "backup", "new.backup").ok();
            board.kanban(today, "create", "dropped").ok();

            board.kanban(today, "restore", "old.backup").ok();
            assertEquals("1", board.kanban(old, "list", "--ids").ok().text());
            board.kanban(old, "restore", "new.backup").ok();
            assertEquals("1", board.kanban(today, "list", "--ids").ok().text());
        }
    }

    private static long count(SharedBoard board, TaskStatus status) {
        return board.library().stats().counts().get(status);
    }

    private static void handOver(SharedBoard board, Release claimer, Release reporter) {
        String[] claim = board.kanban(claimer, "claim").ok().text().split(" ", -1);
        board.kanban(reporter, "complete", claim[0], "--token", claim[1], "--result", "out")
                .ok();
        assertEquals(Optional.of("out"), board.library().tasks().get(claim[0]).result());
    }

    private void adopt(SharedBoard board, Release starter, Release adopter, String key) {
        String script = "echo before; touch $0.started; until [ -e $0.go ]; do sleep 0.05; done; echo after";
        board.kanban(starter, "create", "--key", key, "--", "sh", "-c", script, key)
                .ok();
        Background first = board.kanban(starter, "dispatch").start();
        await().atMost(Command.PATIENCE).until(() -> Files.exists(sandbox.dir().resolve(key + ".started")));
        first.kill();

        Background second = board.kanban(adopter, "dispatch", "--until-idle").start();
        await().atMost(Command.PATIENCE)
                .until(() ->
                        board.library().stats().dispatchers().stream().anyMatch(each -> each.pid() == second.pid()));
        sandbox.write(key + ".go", "");

        second.finish().expect(0);
        board.awaitStatus(key, TaskStatus.DONE);
        List<Run> runs =
                board.library().tasks().runs(board.library().tasks().get(key).id());
        assertEquals(1, runs.size());
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertEquals(
                        List.of("before", "after"),
                        board.kanban(adopter, "logs", key).ok().lines()));
    }
}
