package io.kanban.it.launch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Json;
import io.kanban.it.Programs;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The packaged launcher against a real dispatcher. A command that has no Java can succeed only by the warm path. */
class WarmPathIT {
    private static final int NO_JAVA = 7;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private Background dispatcher;

    @BeforeEach
    void startDispatcher() {
        Kanban.openOrCreate(sandbox.board()).close();
        dispatcher = start();
    }

    @Test
    void aScriptWorksATaskWithoutJava() {
        withoutJava("create", "one\ntwo żółć").ok();
        String[] claim = withoutJava("claim").ok().text().split(" ", 2);
        withoutJava("complete", claim[0], "--token", claim[1], "--result", "ok").ok();

        Json task = withoutJava("show", "1", "--json").ok().json();
        assertEquals("one\ntwo żółć", task.get("title").text());
        assertEquals("done", task.get("status").text());
        withoutJava("show", "1").env("KANBAN_DIRECT", "1").run().expect(NO_JAVA);
    }

    @Test
    void bothWaysPrintTheSameBytes() {
        // Created hours ago, so that its age reads the same to both.
        Clock earlier = Clock.offset(Clock.systemUTC(), Duration.ofHours(-5));
        try (Board board = Kanban.at(sandbox.board()).clock(earlier).open()) {
            board.tasks()
                    .create(NewTask.titled("żółć \033[31m")
                            .body("long ".repeat(20_000))
                            .key("k")
                            .build());
        }
        String terminal = Programs.require("script").toString();

        for (String line : List.of(
                "kanban show k",
                "kanban --json show 1",
                "kanban create other --key k 2>&1",
                "kanban show 99 --json",
                "kanban create --priority high",
                "kanban create one --key $(printf '\\351')",
                "kanban show k | head -1; echo ${PIPESTATUS[0]}",
                "kanban list --json; kanban why k; kanban context k; kanban logs k; kanban result k",
                terminal + " -qec 'stty cols 50; kanban show k; kanban list' /dev/null")) {
            Result warm = sandbox.shell(line).env("JAVA_HOME", "/nowhere").run();
            Result cold = sandbox.shell(line).env("KANBAN_DIRECT", "1").run();
            assertEquals(cold, warm);
        }
    }

    @Test
    void aClaimThatCannotBePrintedIsReturnedInTheCallersName() {
        withoutJava("create", "one").ok();

        for (String format : List.of("", "--json")) {
            sandbox.shell("kanban claim " + format + " >/dev/full")
                    .env("JAVA_HOME", "/nowhere")
                    .env("USER", "cron")
                    .run()
                    .expect(74);
        }

        List<Json> runs =
                withoutJava("show", "1", "--json").ok().json().get("runs").items();
        assertEquals(
                List.of("cron released", "cron released"),
                runs.stream()
                        .map(run -> run.get("worker") + " " + run.get("outcome"))
                        .toList());
    }

    @Test
    void aTaskRunsWhereItWasCreatedAndReportsWithoutJava() throws IOException {
        Path below = Files.createDirectories(sandbox.dir().resolve("a/b c"));
        Path link = Files.createSymbolicLink(sandbox.home().resolve("link"), below);

        withoutJava("create", "--shell", "JAVA_HOME=/nowhere kanban complete --result \"$(pwd -P)\"")
                .in(link)
                .env("PWD", link.toString())
                .ok();

        sandbox.kanban("wait", "1").ok();
        assertEquals(
                below.toString(),
                withoutJava("show", "1", "--json").ok().json().get("result").text());
    }

    @Test
    void aStoppedOrKilledDispatcherIsPassedOverAndItsSuccessorHasNewSecrets() throws IOException {
        List<String> first = endpoint();
        dispatcher.signal("STOP");
        withoutJava("create", "while stopped").run().expect(NO_JAVA);
        dispatcher.kill();
        assertEquals("1", sandbox.kanban("create", "after the kill").ok().text());

        Files.delete(endpointFile());
        dispatcher = start();
        assertTrue(Collections.disjoint(first.subList(3, 5), endpoint()));
        assertEquals("2", withoutJava("create", "served again").ok().text());

        dispatcher.signal("TERM").finish();
        assertFalse(Files.exists(endpointFile()));
    }

    @Test
    void theWarmUpLeavesNothingOnTheBoardOrBesideIt() {
        dispatcher.signal("TERM").finish();
        dispatcher = sandbox.kanban("dispatch").unset("KANBAN_WARM_UP").start();

        String scratch = await().atMost(Command.PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(
                        () -> sandbox.shell(
                                        "readlink /proc/" + dispatcher.pid() + "/fd/* | grep -m1 'kanban-map-.*db$'")
                                .run()
                                .text(),
                        found -> !found.isEmpty());
        await().atMost(Command.PATIENCE)
                .until(() -> Files.notExists(Path.of(scratch).getParent().getParent()));

        assertEquals("1", withoutJava("create", "first").ok().text());
    }

    private Background start() {
        Background started = sandbox.kanban("dispatch").start();
        await().atMost(Command.PATIENCE).until(() -> !started.isAlive() || Files.exists(endpointFile()));
        assertTrue(started.isAlive(), started::err);
        // On a busy machine a new JVM can take longer to greet than the launcher waits.
        await().atMost(Command.PATIENCE).until(() -> withoutJava("stats").run().exit() == 0);
        return started;
    }

    private Command withoutJava(String... arguments) {
        return sandbox.kanban(arguments).env("JAVA_HOME", "/nowhere");
    }

    private Path endpointFile() {
        return sandbox.board().resolve("dispatcher.endpoint");
    }

    private List<String> endpoint() throws IOException {
        return List.of(Files.readString(endpointFile()).strip().split(" ", -1));
    }
}
