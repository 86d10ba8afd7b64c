package io.kanban.cli.command.work;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Running;
import io.kanban.cli.testing.Shell;
import io.kanban.cli.testing.Tree;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Claiming and reporting. */
public class WorkCommandsTest extends CommandTest {
    private long create(String title) {
        return board.tasks().create(NewTask.titled(title).key(title).build()).id();
    }

    private String claim(long id) {
        return board.claims().claimTask(id, ClaimRequest.any()).token();
    }

    private Shell workerOf(long id) {
        return shell.with("KANBAN_TASK", Long.toString(id)).with("KANBAN_TOKEN", claim(id));
    }

    private TaskStatus status(long id) {
        return board.tasks().get(id).status();
    }

    @Test
    void claimHeartbeatComplete() {
        long id = create("job");

        String[] claim = kanban("claim", "--worker", "w1", "--lease", "1m")
                .ok()
                .out()
                .strip()
                .split(" ", -1);
        Tree run = kanban("heartbeat", "job", "--token", claim[1], "--lease", "1h", "--note", "half", "--json")
                .ok()
                .json();
        Result completed = kanban("complete", claim[0], "--token", claim[1], "--result", "42");

        assertEquals(Long.toString(id), claim[0]);
        assertEquals("w1", run.get("worker"));
        assertEquals("2030-01-01T01:00:00.000Z", run.get("lease_expires_at"));
        assertEquals(new Result(0, "", ""), completed);
        assertEquals(Optional.of("42"), board.tasks().get(id).result());
        kanban("complete", id, "--token", claim[1]).ok();
        assertFalse((kanban("show", id, "--json").out()
                        + kanban("events", "--json").prints("half").out())
                .contains(claim[1]));
    }

    @Test
    void aClaimAsJson() {
        create("job");

        Tree claim = kanban("claim", "--json").ok().json();

        assertEquals(List.of("token", "lease_expires_at", "task"), claim.names());
        assertEquals("2030-01-01T00:15:00.000Z", claim.get("lease_expires_at"));
        assertEquals("running", claim.get("task.status"));
    }

    @Test
    void nothingToClaimIsExit3() {
        kanban("create", "--", "true").ok();
        create("elsewhere");

        kanban("claim", "--lane", "images", "--wait", "20ms").fails(3, "nothing to claim in images");
        kanban("claim").ok();
        assertEquals(
                "nothing_to_claim",
                Tree.parse(kanban("claim", "--json").fails(3).err()).get("error.code"));
        kanban("claim", 1).ok();
        kanban("claim", 1).fails(4);
        kanban("claim", 9).fails(5);
    }

    @Test
    void aWaitingClaimTakesANewTask() {
        try (Running claim = shell.start("claim", "--wait", "10m")) {
            claim.awaitWaiting();
            long id = create("late");
            claim.result().ok().prints(id + " ");
        }
    }

    @Test
    void aRunningTaskNeedsItsCurrentToken() {
        long id = create("job");
        String stale = claim(id);
        kanban("release", id, "--token", stale).ok();
        claim(id);

        for (String verb : List.of("heartbeat", "complete", "fail", "release")) {
            kanban(verb, id).fails(4, "token");
            kanban(verb, id, "--token", stale).fails(4);
            kanban(verb, id, "--token", "").fails(4);
        }
        kanban("block", id, "why").fails(4, "token");
        kanban("complete", id, "--force", "--token", stale).fails(2, "not both");
        assertEquals(TaskStatus.RUNNING, status(id));

        kanban("complete", id, "--force").ok();
        kanban("events", id).prints("forced=true");
    }

    @Test
    void aPersonMovesACardWithoutAToken() {
        long card = create("card");

        kanban("complete", card, "--token", "made-up").fails(4);
        kanban("complete", card).ok();
        kanban("complete", kanban("create", "--", "true").id()).fails(4);
        assertEquals(TaskStatus.DONE, status(card));
    }

    @Test
    void failReleaseAndBlock() {
        long id = create("job");

        Tree failed = workerOf(id).run("fail", "--error", "boom", "--json").ok().json();
        assertEquals(
                List.of("todo", 1L, "boom"),
                List.of(failed.get("status"), failed.get("attempts"), failed.get("last_error")));
        clock.advance(Duration.ofMinutes(1));
        workerOf(id).run("release", "--for", "1h").ok();
        assertEquals(TaskStatus.TODO, status(id));
        clock.advance(Duration.ofHours(1));
        workerOf(id).run("block", "Which region?").ok();
        assertEquals(Optional.of("Which region?"), board.tasks().get(id).lastError());
        kanban("unblock", id, "--comment", "The west.").ok();
        workerOf(id).run("fail", "--permanent").ok();

        assertEquals(TaskStatus.FAILED, status(id));
        assertEquals(
                List.of("failed", "deferred", "blocked", "failed"),
                kanban("show", id, "--json").json().at("runs").each("outcome"));
        assertEquals("The west.", board.tasks().comments(id).get(0).text());
    }

    @Test
    void aWorkersCommandsDefaultToItsTask() {
        create("other");
        long id = create("mine");
        Shell worker = workerOf(id);

        worker.run("comment", "a note").ok();
        worker.withStdin("bytes").run("attach", "-", "--name", "out.txt").ok();
        worker.run("context").ok().prints("mine", "a note", "out.txt");
        assertEquals(id, worker.run("show", "--json").json().get("id"));
        worker.run("heartbeat").ok();
        worker.withStdin("piped").run("complete", "--result-file", "-").ok();

        assertEquals(Optional.of("piped"), board.tasks().get(id).result());
        kanban("complete").fails(2, "KANBAN_TASK");
        kanban("comment", "words").fails(2, "ID and TEXT");
        worker.run("block", id).fails(2, "REASON is missing");
    }

    @Test
    void aWorkersTokenIsNotAppliedToAnotherTask() {
        long card = create("card");
        long mine = create("mine");
        Shell worker = workerOf(mine);

        worker.run("complete", card).ok();
        worker.run("complete", "mine").ok();

        assertEquals(List.of(TaskStatus.DONE, TaskStatus.DONE), List.of(status(card), status(mine)));
    }

    @Test
    void aTokenInTheEnvironmentNeedsNoTaskBesideIt() {
        long id = create("job");

        shell.with("KANBAN_TOKEN", claim(id)).run("complete", id).ok();

        assertEquals(TaskStatus.DONE, status(id));
    }

    @Test
    void aWorkerCannotApproveOrForceItsOwnTask() {
        long id = kanban("create", "job", "--key", "job", "--review").id();
        Shell worker = workerOf(id);

        worker.run("complete", "--force").fails(4, "own task");
        worker.run("complete").ok();
        worker.run("approve", "job").fails(4, "own task");
        kanban("request-changes", id, "Handle the empty list.").ok();
        kanban("context", id).prints("Handle the empty list.");
        workerOf(id).run("complete").ok();
        kanban("approve", id).ok();
        worker.run("retry", id, "--force").fails(4, "own task");

        assertEquals(TaskStatus.DONE, status(id));
    }

    @Test
    void attachmentsComeBackUnchanged() throws IOException {
        long id = create("job");
        Files.writeString(folder.resolve("notes.txt"), "red \033[31m\n");

        assertEquals(
                "notes.txt",
                kanban("attach", id, "./notes.txt", "--json").ok().json().get("name"));

        assertEquals(
                "red \033[31m\n",
                kanban("show", id, "--attachment", "notes.txt").ok().out());
        assertEquals(
                "red \\x1b[31m\n",
                shell.withTerminal(80)
                        .run("show", id, "--attachment", "notes.txt")
                        .out());
        kanban("show", id, "--attachment", "other").fails(5);
        shell.withStdin("x".repeat((25 << 20) + 1)).run("attach", id, "-").fails(2, "25 MiB");
    }

    @Test
    void twoDashesCanBeAValue() {
        long id = kanban("create", "t", "--body=--").id();
        assertEquals("--", board.tasks().get(id).body().orElseThrow());
    }
}
