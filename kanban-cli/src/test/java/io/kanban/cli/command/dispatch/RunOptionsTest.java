package io.kanban.cli.command.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Run;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunOptionsTest extends CommandTest {
    @Override
    protected Clock boardClock() {
        return null;
    }

    @Test
    void quietIsSilentUnlessSomethingWentWrong() {
        assertEquals(new Result(0, "", ""), run("{'shell':'echo noise'}", "--quiet"));

        run("{'shell':'echo why; exit 78'}", "--quiet")
                .exits(1)
                .prints("1 failed", "why")
                .says("as batch");
    }

    @Test
    void outputPrintsEachAttemptAsItEnds() {
        String file = """
                {'key':'late','after':['early'],'shell':'printf $WHO'}
                {'key':'early','backoff':0,'shell':'echo try $KANBAN_ATTEMPT; [ $KANBAN_ATTEMPT = 2 ]'}
                """;

        Result result = run(file, "--output", "--quiet", "--batch", "b", "--env", "WHO=me");

        assertEquals(
                List.of(
                        "==> 2 b/early (failed) <==",
                        "try 1",
                        "==> 2 b/early (attempt 2, completed) <==",
                        "try 2",
                        "==> 1 b/late (completed) <==",
                        "me"),
                result.ok().lines());
    }

    @Test
    void aTimeoutEndsTheWorkersAndUsesNoAttempt() {
        run("{'shell':'exec sleep 600'}", "--timeout", "1s").exits(124).says("timed out");

        Task task = board.tasks().get(1);
        assertEquals(List.of(TaskStatus.READY, 0), List.of(task.status(), task.attempts()));
        assertTrue(board.tasks().runs(1).stream().noneMatch(Run::holding));
    }

    private Result run(String file, Object... options) {
        return shell.withStdin(file.replace('\'', '"'))
                .run(Stream.concat(Stream.of("run", "-"), Stream.of(options)).toArray());
    }
}
