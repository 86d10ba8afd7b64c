package io.kanban.cli.command.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import org.junit.jupiter.api.Test;

class PipelineRunTest extends CommandTest {
    @Override
    protected Clock boardClock() {
        return null;
    }

    @Test
    void valuesArriveAsTypedAndAScriptStopsAtItsFirstFailure() throws IOException {
        String given = "it's \"$(touch pasted)\"\n`touch pasted` \\ *";
        Files.writeString(folder.resolve("p.yaml"), """
                params: {GIVEN: }
                defaults: {max_attempts: 1}
                tasks:
                  write:
                    matrix: {CELL: ["a\\nb '$(touch pasted)'"]}
                    run: printf '%%s|%%s' "$GIVEN" "$CELL" > seen
                  pipe: {run: "false | cat; touch went-on"}
                  long: {run: "#%s\\nfalse | cat\\ntouch went-on"}
                """.formatted("x".repeat(200_000)));

        shell.with("PATH", System.getenv("PATH"))
                .run("run", "p.yaml", "--env", "GIVEN=" + given, "--batch", "b")
                .exits(1);

        assertEquals(given + "|a\nb '$(touch pasted)'", Files.readString(folder.resolve("seen")));
        assertFalse(Files.exists(folder.resolve("pasted")) || Files.exists(folder.resolve("went-on")));
        assertEquals(TaskStatus.FAILED, board.tasks().get("b/pipe").status());
        assertEquals(
                board.tasks().get("b/pipe").lastError(),
                board.tasks().get("b/long").lastError());
    }
}
