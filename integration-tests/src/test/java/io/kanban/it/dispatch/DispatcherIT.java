package io.kanban.it.dispatch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.Run;
import io.kanban.TaskStatus;
import io.kanban.internal.process.LiveAttempts;
import io.kanban.internal.process.Processes;
import io.kanban.internal.store.sqlite.files.BoardFiles;
import io.kanban.internal.store.sqlite.files.Quarantine;
import io.kanban.it.Background;
import io.kanban.it.Checkout;
import io.kanban.it.Result;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class DispatcherIT extends DispatchTestBase {
    @Test
    void theExamplePipelineFansOutAndGathers() {
        String example = Checkout.root().resolve("examples/pipeline.yaml").toString();
        Result run = sandbox.kanban("run", example, "--batch", "b").ok();

        assertTrue(run.out().contains("6 done"), run.toString());
        assertTrue(sandbox.kanban("result", "b/total").ok().out().startsWith("9592 primes up to 100000"));
    }

    @Test
    void theExampleInJsonLinesRuns() {
        Result run = sandbox.kanban(
                        "run",
                        Checkout.root().resolve("examples/pipeline.jsonl").toString())
                .ok();
        assertTrue(
                run.out().contains("5 done") && run.out().contains("1 task succeeded after a failed attempt"),
                run.toString());
        assertTrue(run.err().contains("retry"), run.toString());
    }

    @Test
    void workersOutliveTermAndKillAndKeepTheirExitCodes() {
        long surviving = add(shell(UNTIL_RELEASED));
        long ending =
                add(shell("while [ ! -e gap ]; do sleep 0.02; done; exit 42").maxAttempts(1));
        Background first = dispatch("--workers", "2");
        awaitWorker(surviving, 1);
        ProcessHandle endsInTheGap = awaitWorker(ending, 1);
        Background second = sandbox.kanban("dispatch", "--standby").start().awaitOutput("pid " + first.pid());
        first.signal("TERM").finish().expect(0);
        second.awaitOutput("adopting task " + ending).kill();
        sandbox.write("gap", "");
        eventually().until(() -> !isAlive(endsInTheGap));

        Background third = dispatch("--until-idle");
        awaitStatus(ending, TaskStatus.FAILED);
        sandbox.write("released", "");
        third.finish().expect(1);
        assertEquals(42, runs(ending).get(0).exitCode().orElseThrow());
        assertEquals(List.of("completed"), outcomes(surviving));
    }

    @Test
    void aCrashedWorkerIsRetriedAndTheGraceRunsFromTheCurrentRunsStart() {
        Duration grace = Duration.ofSeconds(3);
        long id = add(shell("[ $KANBAN_ATTEMPT = 3 ] || exec sleep 600"));
        Background first = dispatch("--crash-grace", "1h");
        ProcessHandle worker = awaitWorker(id, 1);
        // By then a grace that ran from the task's first start would be over.
        eventually()
                .until(() -> Instant.now().isAfter(runs(id).get(0).startedAt().plus(grace)));
        killWithKeeper(worker);

        worker = awaitWorker(id, 2);
        first.kill();
        killWithKeeper(worker);
        sandbox.kanban("dispatch", "--until-idle")
                .env("KANBAN_CRASH_GRACE_SECONDS", Long.toString(grace.toSeconds()))
                .ok();
        assertEquals(List.of("crashed", "crashed", "completed"), outcomes(id));
        Run missing = runs(id).get(1);
        Duration waited =
                Duration.between(missing.startedAt(), missing.endedAt().orElseThrow());
        assertTrue(waited.compareTo(grace.minusMillis(10)) >= 0, waited.toString());
    }

    @Test
    void ctrlCInterruptsTheWorkers() {
        long id = add(shell("exec sleep 600"));
        Background dispatcher =
                sandbox.kanban("dispatch").under("env", "--default-signal=INT").start();
        ProcessHandle worker = awaitWorker(id, 1);
        dispatcher.signal("INT").finish().expect(130);
        assertFalse(isAlive(worker));
        assertEquals(List.of("interrupted"), outcomes(id));
    }

    @Test
    void ctrlCOnADrainEndsOnlyTheWait() {
        long id = add(shell("exec sleep 600"));
        Background dispatcher = dispatch();
        ProcessHandle worker = awaitWorker(id, 1);
        dispatcher.kill();
        Background drain = sandbox.kanban("stop", "--drain")
                .under("env", "--default-signal=INT")
                .start();
        eventually().until(() -> board.stats().dispatchers().stream().anyMatch(one -> one.pid() == drain.pid()));

        drain.signal("INT").finish().expect(130);
        assertTrue(isAlive(worker));
    }

    @Test
    void aDetachedDispatcherGivesWorkersKanbanAndTheCallersLocale() {
        long id = add(shell("kanban complete --result \"${LC_ALL-unset} é\""));
        long pid = sandbox.kanban("dispatch", "--detach", "--json")
                .env("PATH", System.getenv("PATH"))
                .ok()
                .json()
                .get("pid")
                .number();
        assertEquals(pid, board.stats().dispatchers().get(0).pid());
        assertEquals(
                "600", sandbox.shell("stat -c %a .kanban/dispatcher.log").ok().text());
        awaitStatus(id, TaskStatus.DONE);
        assertEquals("unset é", board.tasks().get(id).result().orElseThrow());
        assertTrue(sandbox.kanban("dispatch", "--detach").run().expect(4).err().contains("pid " + pid));
        assertEquals(
                pid,
                sandbox.kanban("stop", "--drain", "--json")
                        .ok()
                        .json()
                        .get("pid")
                        .number());
        eventually().until(() -> Processes.identify(pid).isEmpty());
    }

    @Test
    void onADamagedBoardItKeepsReapingShowsUnhealthyAndResumes() throws IOException {
        long id = add(shell(UNTIL_RELEASED + "; sleep 600 &"));
        long next = add(shell("true").after(id));
        Background dispatcher = dispatch();
        ProcessHandle worker = awaitWorker(id, 1);
        board.close();
        byte[] header = replaceHeader(new byte[100]);

        sandbox.write("released", "");
        dispatcher.awaitOutput("damaged");
        eventually()
                .until(() -> !isAlive(worker)
                        && LiveAttempts.in(sandbox.board().resolve("run")).isEmpty());
        eventually().until(() -> zombiesUnder(dispatcher.pid()) == 0);
        eventually()
                .untilAsserted(() -> assertTrue(sandbox.kanban("status", "--check")
                        .run()
                        .expect(1)
                        .out()
                        .contains("damaged")));

        replaceHeader(header);
        Quarantine.clear(new BoardFiles(sandbox.board()));
        board = Kanban.open(sandbox.board());
        awaitStatus(next, TaskStatus.DONE);
        sandbox.kanban("status", "--check").ok();
        assertEquals(List.of("completed"), outcomes(id));
    }

    /** Returns the header that was there. This process must not have the board open. */
    private byte[] replaceHeader(byte[] header) throws IOException {
        try (RandomAccessFile database =
                new RandomAccessFile(sandbox.board().resolve("board.db").toFile(), "rw")) {
            byte[] old = new byte[header.length];
            database.readFully(old);
            database.seek(0);
            database.write(header);
            return old;
        }
    }
}
