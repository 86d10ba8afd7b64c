package io.kanban.cli.command.hook;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Hook;
import io.kanban.Task;
import io.kanban.TaskStatus;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Tree;
import io.kanban.dispatch.Dispatcher;
import io.kanban.testing.Receiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The commands for hooks, and what {@code run} and {@code dispatch} do with deliveries. */
class HookCommandsTest extends CommandTest {
    private static final String UNTIL_RELEASED = "while [ ! -e released ] && [ -d \"$PWD\" ]; do sleep 0.02; done";
    private static final String FAILING =
            "{\"title\": \"load\", \"shell\": \"echo no such table; exit 3\", \"max_attempts\": 1}";

    private final Receiver receiver = new Receiver();

    @Override
    protected Clock boardClock() {
        return null;
    }

    @AfterEach
    void stopReceiver() {
        receiver.close();
    }

    @Test
    void aHookIsSetListedTestedAndRemovedWithoutItsPathEverShowing() throws IOException {
        Files.writeString(file("secret"), "whsec_c2VjcmV0\n");
        shell = shell.withTerminal(200);
        quiet(
                        "hook",
                        "set",
                        "team",
                        "--on",
                        "batch-failed,blocked",
                        "--gather",
                        "5m",
                        "--url",
                        receiver.url(),
                        "--secret-file",
                        "secret",
                        "--verbose")
                .ok()
                .says("delivers batch-failed,blocked", receiver.origin() + " (signed)");
        Tree listed = quiet("hook", "list", "--json").ok().json();
        assertEquals(List.of(receiver.origin()), listed.each("url"));
        assertEquals(List.of(file("secret").toString()), listed.each("secret_file"));
        assertEquals(List.of(300L), listed.each("gather_seconds"));

        quiet("hook", "test", "team").ok().says("Delivered");
        assertEquals("test", Tree.parse(receiver.posts().get(0).body()).get("type"));
        receiver.answer(404);
        String failed = quiet("hook", "test", "team", "--verbose")
                .exits(1)
                .says("answered 404")
                .lines()
                .get(0);
        quiet("hook", "list").ok().prints("failing").says("answered 404");
        quiet("hook", "deliveries", "team").ok().prints("This is a test");
        quiet("doctor").prints("hook team is failing", "kanban hook retry team");
        quiet("show", failed, "--json").ok();
        quiet("why", failed).ok().prints("answered 404");
        quiet("events", "--json").ok();
        quiet("export").ok();
        assertEquals(1L, quiet("hook", "retry", "team", "--json").ok().json().get("retried"));
        assertEquals(true, quiet("hook", "pause", "team", "--json").ok().json().get("paused"));
        quiet("hook", "rm", "team", "--json").ok();
        quiet("hook", "resume", "team").fails(5, "no hook 'team'");
    }

    @Test
    void mistakesAreNamed() {
        quiet("hook", "set", "team", "--url", receiver.url()).fails(2, "give --on");
        quiet("hook", "set", "team", "--on", "failed").fails(2, "exactly one of");
        quiet("hook", "set", "team", "--on", "failed", "--url", receiver.url(), "--", "true")
                .fails(2, "exactly one of");
        quiet("hook", "set", "team", "--on", "failure", "--to-lane", "x").fails(2, "'failure'", "batch-failed");
        quiet("hook", "set", "team", "--on", "failed", receiver.url()).exits(2);
        quiet("hook", "set", "team", "--on", "failed", "--uri", receiver.url()).exits(2);
        quiet("hook", "set", "team", "--on", "failed", "--uri=" + receiver.url())
                .exits(2);
        quiet("hook", "set", "team", "--on", "failed", "--url", receiver.url(), "--url", receiver.url())
                .exits(2);
        quiet("hook", "set", "--on", "failed", "--to-lane", "x", receiver.url()).exits(2);
        quiet("hook", "set", "team", "--on", "failed", "--url", receiver.url(), "--secret-file", "missing")
                .fails(2, "cannot be read");
        assertEquals(List.of(), board.hooks().list());
    }

    @Test
    void runGivesEachDeliveryAFirstAttemptAndWaitsForNoRetry() throws IOException {
        receiver.answer(503);
        kanban("hook", "set", "chat", "--on", "failed,batch-failed", "--url", receiver.url())
                .ok();
        kanban(
                        "hook",
                        "set",
                        "file",
                        "--on",
                        "failed",
                        "--gather",
                        "1h",
                        "--shell",
                        "cp \"$KANBAN_PAYLOAD_FILE\" alert")
                .ok();
        kanban("hook", "set", "broken", "--on", "batch-failed", "--", "false").ok();
        for (String hook : List.of("chat", "broken")) {
            kanban("lane", "set", "kanban.hook." + hook, "--backoff", "1h").ok();
        }
        Files.writeString(file("jobs.jsonl"), FAILING);

        quiet("run", "jobs.jsonl", "--batch", "nightly").exits(1);

        List<Tree> posts =
                receiver.posts().stream().map(post -> Tree.parse(post.body())).toList();
        assertEquals(
                List.of("batch-failed", "failed"),
                posts.stream().map(post -> post.text("type")).sorted().toList());
        Tree digest = Tree.parse(Files.readString(file("alert")));
        assertEquals(List.of("no such table\n"), digest.at("data.items").each("data.task.log_tail"));
        assertEquals(
                List.of(1L, 2L, 0L),
                board.hooks().list().stream().map(Hook::pending).toList());
        assertEquals(
                1, board.hooks().deliveries("broken").findFirst().orElseThrow().attempts());

        receiver.answer(200);
        kanban("hook", "retry", "chat").ok();
        kanban("hook", "retry", "broken").ok();
        kanban("dispatch", "--until-idle").ok().says("Nothing to run");
        assertEquals(
                List.of(1L, 0L, 0L),
                board.hooks().list().stream().map(Hook::pending).toList());
        assertEquals(
                2, board.hooks().deliveries("broken").findFirst().orElseThrow().attempts());
    }

    @Test
    void untilIdleRunsALanesCommandForADeliveryAndIsNotHeldByAReceiverThatHangs() throws IOException {
        receiver.hang();
        kanban("hook", "set", "chat", "--on", "cancelled", "--url", receiver.url())
                .ok();
        kanban("lane", "set", "kanban.hook.chat", "--timeout", "300ms").ok();
        kanban("hook", "set", "agents", "--on", "failed", "--to-lane", "agents").ok();
        kanban("lane", "set", "agents", "--backoff", "1h", "--shell", "touch tried; false")
                .ok();
        shell.withStdin("{\"title\": \"t\"}\n".repeat(100) + FAILING)
                .run("import", "-")
                .ok();
        board.tasks().cancel(LongStream.rangeClosed(1, 100).boxed().toList());

        assertEquals(
                List.of(101L),
                kanban("dispatch", "--until-idle", "--json").exits(1).json().get("unsuccessful"));

        assertTrue(Files.exists(file("tried")));
        assertEquals(100, board.hooks().get("chat").pending());
    }

    @Test
    void runWaitsOutAShortRetryAfterButNotALongOne() {
        kanban("hook", "set", "chat", "--on", "failed", "--url", receiver.url()).ok();
        kanban("lane", "set", "kanban.hook.chat", "--backoff", "1h").ok();
        receiver.answer(429, Map.of("Retry-After", "2"));
        kanban("hook", "test", "chat").exits(1);

        receiver.answer(429, Map.of("Retry-After", "600"));
        shell.withStdin(FAILING).run("run", "-").exits(1);
        assertEquals(2, receiver.posts().size());

        shell.withStdin(FAILING).run("run", "-").exits(1);
        assertEquals(2, receiver.posts().size());
        assertEquals(3, board.hooks().get("chat").pending());
    }

    @Test
    void commandsOfHooksAndWorkersDoNotTakeEachOthersSlots() throws IOException {
        kanban("hook", "set", "slow", "--on", "cancelled", "--shell", UNTIL_RELEASED)
                .ok();
        kanban("hook", "set", "quick", "--on", "cancelled", "--", "true").ok();
        for (int i = 0; i < 6; i++) {
            kanban("cancel", kanban("create", "doomed").id()).ok();
        }
        try (Dispatcher dispatcher = Dispatcher.on(board).workers(1).start()) {
            try {
                eventually(() -> count("slow", TaskStatus.RUNNING) == 4 && count("quick", TaskStatus.DONE) == 6);
                long work = kanban("create", "--shell", UNTIL_RELEASED).id();
                eventually(() -> board.tasks().get(work).status() == TaskStatus.RUNNING);
                kanban("hook", "test", "quick").ok();
                eventually(() -> count("quick", TaskStatus.DONE) == 7);
                assertEquals(2, count("slow", TaskStatus.READY));
            } finally {
                Files.writeString(file("released"), "");
            }
            assertTrue(dispatcher.awaitIdle(Duration.ofMinutes(2)));
        }
        assertEquals(6, count("slow", TaskStatus.DONE));
    }

    private long count(String hook, TaskStatus status) {
        return board.hooks()
                .deliveries(hook)
                .map(Task::status)
                .filter(status::equals)
                .count();
    }

    private Path file(String name) {
        return shell.directory().resolve(name);
    }

    /** Runs a command, and checks that it has kept quiet about the URL's path and query. */
    private Result quiet(Object... arguments) {
        Result result = kanban(arguments);
        assertFalse((result.out() + result.err()).contains(Receiver.PRIVATE), result::toString);
        return result;
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(20))
                .until(condition);
    }
}
