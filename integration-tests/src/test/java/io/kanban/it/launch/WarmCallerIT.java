package io.kanban.it.launch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What stays with the caller's process on the warm path: its input, a step's program, and waiting. */
class WarmCallerIT {
    private static final int NO_JAVA = 7;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Board board;
    private Claim claim;
    private Background dispatcher;

    @BeforeEach
    void startDispatcher() {
        board = Kanban.openOrCreate(sandbox.board());
        board.tasks().create(NewTask.titled("one").build());
        claim = board.claims().claimTask(1, ClaimRequest.builder().build());
        dispatcher = sandbox.kanban("dispatch").start();
        await().atMost(Command.PATIENCE).until(() -> warm("kanban stats").run().exit() == 0);
    }

    @AfterEach
    void closeBoard() {
        board.close();
    }

    @Test
    void inputArrivesWholeFromEveryKindOfFile() throws IOException {
        byte[] bytes = randomFile("in put", 20_000);
        for (String line : List.of(
                "kanban attach 'in put' --name a",
                "mkdir below; cd below; kanban attach '../in put' --name a",
                "kanban attach - --name a <'in put'",
                "cat 'in put' | kanban attach - --name a",
                "cat 'in put' | kanban attach /dev/stdin --name a",
                "kanban attach <(cat 'in put') --name a")) {
            board.tasks().attach(1, "a", new byte[1]);
            warm(line).ok();
            assertArrayEquals(bytes, board.tasks().attachmentContent(1, "a"), line);
        }
        warm("echo body | kanban create two --body-file - --payload-file <(printf load)")
                .ok();
        assertEquals("body\n", board.tasks().get(2).body().orElseThrow());
        assertEquals("load", board.tasks().get(2).payload().orElseThrow());
        assertEquals(
                List.of("3", "4"),
                warm("printf 'a\\0b' | kanban spawn --each -0 --triage -- echo")
                        .ok()
                        .lines());
        assertEquals(
                "imported 1 task",
                warm("echo 'tasks: {a: {title: b}}' | kanban import -").ok().text());
    }

    @Test
    void aJvmGetsTheInputThatTheLauncherHadTaken() throws IOException {
        byte[] bytes = randomFile("large", 300_000);
        for (String line : List.of(
                "cat large | kanban attach - --name a",
                "kanban attach - --name a <large",
                "kanban attach <(cat large) --name a")) {
            board.tasks().attach(1, "a", new byte[1]);
            script(line).ok();
            assertArrayEquals(bytes, board.tasks().attachmentContent(1, "a"), line);
        }
        assertTrue(script("yes | kanban comment --file -").run().expect(2).err().contains("larger than the limit"));
        assertTrue(script("ln -s .kanban/board.db link; kanban attach link")
                .run()
                .expect(2)
                .err()
                .contains("own files"));

        Background reading = script("exec kanban comment --file -").start().send("before");
        await().atMost(Command.PATIENCE)
                .until(() -> Files.readString(Path.of("/proc/" + reading.pid() + "/wchan"))
                        .contains("pipe"));
        dispatcher.kill();
        reading.send("after").closeInput().finish().expect(0);
        assertEquals("before\nafter\n", board.tasks().comments(1).get(0).text());
    }

    @Test
    void aStepRunsInTheCallersProcessAsUnderAJvm() {
        sandbox.write("probe", """
                cat; echo "$MINE ${KANBAN_STEP_KEY:+key} ${LC_ALL-unset} $PWD"; echo complaint >&2
                grep SigIgn /proc/self/status; ls /proc/self/fd; env | grep -c ^KANBAN_LAUNCHER; exit 5
                """);
        List<String> lines = List.of(
                "echo in | MINE=mine kanban step NAME -- sh probe",
                "kanban step NAME -- sh -c 'kill -9 $$'",
                "kanban step NAME --json -- echo out | sed 's/.*replayed//'",
                "kanban step NAME -- seq 100000 | head -1; echo ${PIPESTATUS[0]}",
                "kanban step NAME -- echo out >/dev/full 2>/dev/null",
                "kanban step NAME -- head -c 2000000 /dev/zero 2>&1 >/dev/null | sed 's/.*was done//'");
        for (int i = 0; i < lines.size(); i++) {
            Result cold = script(lines.get(i).replace("NAME", "cold" + i))
                    .env("KANBAN_DIRECT", "1")
                    .run();
            Result warm = warm(lines.get(i).replace("NAME", "warm" + i)).run();
            assertEquals(
                    List.of(cold.exit(), cold.out(), cold.err()),
                    List.of(warm.exit(), warm.out(), warm.err()),
                    lines.get(i));
        }
    }

    @Test
    void aStepRunsOnceThoughTheDispatcherDiesMeanwhile() throws IOException {
        randomFile("output", 200_000);
        String step = " -- sh -c 'echo ran >>runs; cat output; $0' \"$then\" | cmp - output";
        warm("then=true; kanban step served" + step).ok();
        warm("kanban step served -- true").run().expect(4);
        nextRun();
        warm("kanban step served" + step).ok();

        script("set -o pipefail; then='kill -9 " + dispatcher.pid() + "'; kanban step orphaned" + step)
                .ok();
        nextRun();
        script("kanban step orphaned" + step).ok();

        assertEquals("ran\nran\n", Files.readString(sandbox.dir().resolve("runs")));
    }

    @Test
    void aStepOutlastsASignalAndStoresWhatItsProgramMakesOfIt() {
        String program =
                " -- sh -c 'trap \"echo tidied; exit 0\" TERM; seq $0; echo ready; while :; do sleep 0.05; done' ";
        for (String lines : List.of("1", "5000")) {
            Background step =
                    warm("exec kanban step s" + lines + program + lines).start().awaitOutput("ready");
            assertTrue(step.signal("TERM").finish().expect(0).out().endsWith("ready\ntidied\n"));
            nextRun();
            assertTrue(warm("kanban step s" + lines + " -- false").ok().out().endsWith("ready\ntidied\n"));
        }
        // Ctrl-C reaches the whole group. Now and then it comes while the launcher's helpers are still starting.
        warm("""
                for i in $(seq 100); do
                  setsid -w env --default-signal=INT kanban step "c$i" -- sh -c 'kill -INT 0; echo survived'
                  [ $? = 130 ] || exit 1
                done""").ok();
    }

    @Test
    void aWaitIsServedAndGoesOnInAJvmWhenTheDispatcherStops() {
        assertEquals(
                "Timed out waiting for 1 task: 1 running\n",
                warm("kanban wait 1 --timeout 50ms").run().expect(124).err());
        board.tasks().create(NewTask.titled("two").build());
        Background served = waiting(warm("exec kanban wait 2"));
        board.tasks().cancel(List.of(2L));
        served.finish().expect(1);

        Background outlasting = waiting(script("exec kanban wait 1"));
        dispatcher.signal("TERM").finish();
        board.claims().complete(claim.ref(), "done");
        outlasting.finish().expect(0);
    }

    @Test
    void aSuspendedWorkerGoesNoFurther() {
        board.tasks()
                .create(NewTask.builder()
                        .shell("JAVA_HOME=/nowhere kanban await --signal go; echo $? >>went-on")
                        .cwd(sandbox.dir())
                        .build());
        await().atMost(Command.PATIENCE)
                .until(() -> board.tasks().runs(2).stream().anyMatch(run -> !run.holding()));
        assertFalse(Files.exists(sandbox.dir().resolve("went-on")));
        assertEquals(TaskStatus.TODO, board.tasks().get(2).status());

        warm("kanban signal 2 go && kanban wait 2").ok();
    }

    @Test
    void aMissingProgramIsLeftToAJvmBeforeTheStepIsBegun() {
        warm("kanban step one -- no-such-program").run().expect(NO_JAVA);
        script("kanban step one -- no-such-program").run().expect(127);
    }

    /** Returns once the launcher is connected to the dispatcher. */
    private static Background waiting(Command command) {
        Background started = command.start();
        await().atMost(Command.PATIENCE).until(() -> Files.exists(Path.of("/proc/" + started.pid() + "/fd/9")));
        return started;
    }

    private void nextRun() {
        board.claims().release(claim.ref());
        claim = board.claims().claimTask(1, ClaimRequest.builder().build());
    }

    private byte[] randomFile(String name, int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        Files.write(sandbox.dir().resolve(name), bytes);
        return bytes;
    }

    private Command script(String text) {
        return sandbox.shell(text).env("KANBAN_TASK", "1").env("KANBAN_TOKEN", claim.token());
    }

    /** Without Java, a command can succeed only by the warm path. */
    private Command warm(String text) {
        return script(text).env("JAVA_HOME", "/nowhere");
    }
}
