package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.TaskStatus;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.it.Background;
import io.kanban.it.storage.Proof;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Shell scripts that use the real commands under a real dispatcher. */
class FlowIT extends DispatchTestBase {
    @Test
    void aSuspendedScriptRunsNoFurtherLineAndAStoredStepSurvivesAKill() throws IOException {
        long order = add(shell("""
                trap 'echo trapped >> marks' TERM
                receipt=$(kanban step charge -- sh -c 'echo charged >> marks; echo R1')
                [ -e killed ] || { touch killed; kill -9 $$; }
                where=$(kanban await --signal shipped) || echo returned >> marks
                printf '%s' "$receipt $where $KANBAN_BATCH $KANBAN_KEY" > "$KANBAN_RESULT_FILE"
                """).batch("b").key("order"));
        long other = add(shell("true").priority(-1));
        Background dispatcher = dispatch("--workers", "1");

        awaitStatus(other, TaskStatus.DONE);
        eventually()
                .until(() -> outcomes(order).equals(List.of("failed", "suspended"))
                        && BoardInternals.of(board).supervision().holding().isEmpty());
        assertEquals(List.of(), LiveAttempts.in(sandbox.board().resolve("run")));
        dispatcher.kill();
        board.tasks().signal(order, "shipped", "home");
        sandbox.kanban("dispatch", "--until-idle").ok();

        assertEquals(Optional.of("R1 home b b/order"), board.tasks().get(order).result());
        assertEquals(List.of("charged"), Files.readAllLines(sandbox.dir().resolve("marks")));
    }

    @Test
    void theResultFileCountsOnlyForASuccessThatWasNotReported() {
        String file = "\"$KANBAN_RESULT_FILE\"";
        long exact = add(shell("printf 'a\\n\\n' > " + file).verify("true"));
        long reported = add(shell("echo file > " + file + "; kanban complete --result reported"));
        long retried = add(shell("[ $KANBAN_ATTEMPT = 2 ] || { echo stale > " + file + "; exit 1; }"));
        Map<Long, String> refused = Map.of(
                add(shell("head -c 1048577 /dev/zero | tr '\\0' x > " + file)), "1 MiB",
                add(shell("printf '\\377' > " + file)), "UTF-8",
                add(shell("mkfifo " + file)), "plain file",
                add(shell("ln -s \"$KANBAN_BOARD/board.db\" " + file)), "plain file");
        sandbox.kanban("dispatch", "--until-idle").run();

        assertEquals(Optional.of("a\n\n"), board.tasks().get(exact).result());
        assertEquals(Optional.of("reported"), board.tasks().get(reported).result());
        assertEquals(List.of("failed", "completed"), outcomes(retried));
        assertEquals(Optional.empty(), board.tasks().get(retried).result());
        refused.forEach((id, cause) -> {
            assertEquals(List.of("failed"), outcomes(id));
            assertTrue(board.tasks().get(id).lastError().orElseThrow().contains(cause), cause);
        });
    }

    /** 100,000 subtasks with {@code -Dproof=long}. Every JVM has a heap of 256 MB. */
    @Test
    void manySubtasksAreSpawnedRunAndGathered() {
        int count = LONG ? 100_000 : 300;
        sandbox.write("many.yaml", """
                tasks:
                  discover:
                    run: seq %d | kanban spawn --each -- sh -c 'printf %%s "$1" > "$KANBAN_RESULT_FILE"' sh > /dev/null
                  merge:
                    after: [discover]
                    run: kanban result --parents > gathered
                """.formatted(count));
        long began = System.nanoTime();
        sandbox.kanban("run", "many.yaml", "--workers", "4")
                .env("KANBAN_JAVA_OPTS", "-Xmx256m")
                .start()
                .finish(Duration.ofHours(1))
                .expect(0);
        Proof.report(count + " subtasks in "
                + Duration.ofNanos(System.nanoTime() - began).toSeconds() + " s");
        sandbox.shell("seq " + count + " | cmp - gathered").ok();
    }
}
