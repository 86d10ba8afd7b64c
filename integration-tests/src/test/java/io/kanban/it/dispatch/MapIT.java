package io.kanban.it.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How {@code map} ends when it is not left to finish. */
class MapIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Path temporary;

    @BeforeEach
    void makeTemporaryFolder() throws IOException {
        temporary = Files.createDirectory(sandbox.dir().resolve("map-tmp"));
    }

    @Test
    void ctrlCEndsTheJobsAndLeavesNothing() throws IOException {
        Background map = startStuckJob();
        ProcessHandle job = job();

        Result result = map.signal("INT").finish().expect(130);

        assertEquals("quick\n", result.out());
        assertFalse(job.isAlive());
        assertEquals(List.of(), left());
        assertFalse(Files.exists(sandbox.home().resolve(".kanban")));
    }

    @Test
    void theTemporaryBoardGoesAfterAKill() throws IOException {
        Background map = startStuckJob();
        ProcessHandle job = job();
        try {
            map.signal("KILL").finish();

            await().atMost(Command.PATIENCE).until(() -> left().isEmpty());
        } finally {
            job.destroyForcibly();
        }
    }

    @Test
    void withABatchTheJobsThatAreLeftAreCancelled() throws IOException {
        Kanban.openOrCreate(sandbox.board()).close();
        Background map = startStuckJob("--batch", "m");
        ProcessHandle job = job();

        assertTrue(map.signal("TERM").finish().expect(143).err().contains("runs only what has not succeeded"));

        assertFalse(job.isAlive());
        try (Board board = Kanban.open(sandbox.board())) {
            assertEquals(2, board.tasks().batch("m").counts().get(TaskStatus.CANCELLED));
        }
    }

    @Test
    void anEndlessInputEndsWithItsReader() {
        Result result = sandbox.shell("yes | kanban map -- echo | head -n 1; echo ${PIPESTATUS[1]}")
                .env("TMPDIR", temporary.toString())
                .env("KANBAN_JAVA_OPTS", "-Xmx48m")
                .ok();

        assertEquals(List.of("y", "141"), result.lines());
        assertEquals(List.of(), left());
    }

    /** One job ends, the next never does, and the last waits for its slot. */
    private Background startStuckJob(String... options) {
        String script = "[ $1 = quick ] && exec echo $1; echo $$ >pid.new; mv pid.new pid; exec sleep 600";
        return sandbox.kanban("map", "-j1")
                .with(options)
                .with("--", "sh", "-c", script, "sh", ":::", "quick", "stuck", "waiting")
                .env("TMPDIR", temporary.toString())
                .under("env", "--default-signal=INT")
                .start();
    }

    private ProcessHandle job() throws IOException {
        Path pid = sandbox.dir().resolve("pid");
        await().atMost(Command.PATIENCE).until(() -> Files.exists(pid));
        return ProcessHandle.of(Long.parseLong(Files.readString(pid).strip())).orElseThrow();
    }

    private List<String> left() {
        return List.of(temporary.toFile().list());
    }
}
