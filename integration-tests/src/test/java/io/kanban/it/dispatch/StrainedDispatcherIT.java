package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.kanban.TaskStatus;
import io.kanban.internal.process.FieldFile;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.it.Background;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A dispatcher that is suspended, or short of descriptors or of disk, blames no task for it and says what is wrong. */
class StrainedDispatcherIT extends DispatchTestBase {
    @Test
    void jobsThatEndInTimeUnderASuspendedDispatcherAreCompletedAndVerified() {
        Duration timeout = Duration.ofSeconds(8);
        Background dispatcher = dispatch("--workers=10");
        List<Long> ids = LongStream.range(0, 9)
                .mapToObj(n -> n % 3 == 0 ? shell(UNTIL_RELEASED).verify("true") : shell(UNTIL_RELEASED))
                .map(task -> add(task.timeout(timeout).maxAttempts(1)))
                .toList();
        long late = add(shell("sleep 600").timeout(timeout).maxAttempts(1));
        ids.forEach(id -> awaitWorker(id, 1));
        awaitWorker(late, 1);
        dispatcher.signal("STOP");
        Instant pastEveryDeadline = Instant.now().plus(timeout);
        sandbox.write("released", "");
        eventually().until(() -> LiveAttempts.in(sandbox.board().resolve("run")).size() == 1);
        eventually().until(() -> Instant.now().isAfter(pastEveryDeadline));
        dispatcher.signal("CONT");

        eventually().until(() -> board.stats().counts().get(TaskStatus.RUNNING) == 0);
        ids.forEach(id -> assertEquals(List.of("completed"), outcomes(id), "task " + id));
        assertEquals(List.of("timed_out"), outcomes(late));
    }

    @Test
    void aLackOfDescriptorsCostsNoAttemptAndClosesNoFile() throws IOException {
        List<Long> ids = LongStream.range(0, 80)
                .mapToObj(
                        n -> shell("until [ -e released ]; do sleep 0.5; done").maxAttempts(1))
                .map(this::add)
                .toList();
        // The workers need more descriptors than there are.
        Path input = sandbox.write("input", "");
        Background dispatcher = sandbox.shell("ulimit -n 128 && exec kanban dispatch --workers 80 <input")
                .start();
        eventually()
                .pollInterval(Duration.ofMillis(200))
                .until(() -> ids.stream()
                        .flatMap(id -> runs(id).stream())
                        .anyMatch(run -> run.error().isPresent()));
        sandbox.write("released", "");
        eventually()
                .until(() -> ids.stream()
                        .allMatch(id -> board.tasks().get(id).status().isFinal()));
        ids.forEach(id -> assertEquals(
                TaskStatus.DONE,
                board.tasks().get(id).status(),
                () -> board.tasks().get(id).lastError().orElse("")));
        // These are the JVM's words for a start that it was left to fail, which can close any of its descriptors.
        assertEquals(
                List.of(),
                ids.stream()
                        .flatMap(id -> runs(id).stream())
                        .flatMap(run -> run.error().stream())
                        .filter(error -> error.contains("Cannot run program"))
                        .toList());
        assertEquals(input, Files.readSymbolicLink(Path.of("/proc/" + dispatcher.pid() + "/fd/0")));
    }

    @Test
    void onAFullDiskEveryViewGivesItsProblemAndStopWorks() {
        Programs.require("unshare");
        String unshare = "unshare --map-root-user --mount ";
        assumeTrue(sandbox.shell(unshare + "true").run().exit() == 0, "this kernel gives users no namespaces");
        sandbox.write("full.sh", """
                set -e
                mkdir small && mount -t tmpfs -o size=4m tmpfs small
                export KANBAN_BOARD=$PWD/small/board
                kanban init
                kanban create --shell 'touch began; %s'
                kanban create --priority -1 -- true
                kanban dispatch --workers 1 --detach
                until [ -e began ]; do sleep 0.02; done
                cat /dev/zero >small/filler || true
                touch released
                while kanban status --check >status; do cat /dev/zero >>small/filler || true; done
                kanban why 2 >why
                kanban stats >stats
                kanban stop
                """.formatted(UNTIL_RELEASED));
        Result result = sandbox.shell(unshare + "sh full.sh").run();
        for (String view : List.of("status", "why", "stats")) {
            String text = sandbox.program("cat", view).ok().out();
            assertTrue(text.matches("(?s).*(is full|No space left).*"), view + ": " + text);
        }
        result.expect(0);
    }

    @Test
    void aProblemIsWithdrawnBeforeTheWorkThatFollowsItShows() throws IOException {
        Path logs = sandbox.board().resolve("logs");
        FieldFile status = new FieldFile(sandbox.board().resolve("dispatcher.status"), "kanban-status");
        dispatch();
        for (int round = 0; round < 3; round++) {
            sandbox.shell("rm -r .kanban/logs; touch .kanban/logs").ok();
            long id = add(shell("true"));
            eventually()
                    .until(() -> status.read()
                            .filter(fields -> fields.get("problem").contains("logs"))
                            .isPresent());
            Files.delete(logs);
            awaitStatus(id, TaskStatus.DONE);
            assertEquals("", status.read().orElseThrow().get("problem"));
        }
    }
}
