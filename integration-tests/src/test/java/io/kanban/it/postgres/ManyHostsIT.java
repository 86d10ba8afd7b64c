package io.kanban.it.postgres;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Command;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import io.kanban.testing.PostgresCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real dispatchers, each with a state directory of its own, on one server. */
@Tag("extended")
class ManyHostsIT {
    private static final int TASKS = 2_000;
    private static PostgresCluster cluster;

    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    private String schema;
    private Board board;

    @BeforeAll
    static void startCluster() {
        cluster = PostgresCluster.start();
    }

    @AfterAll
    static void stopCluster() {
        if (cluster != null) {
            cluster.close();
        }
    }

    @BeforeEach
    void createBoard() {
        schema = cluster.newSchema();
        board = Kanban.at(cluster.url(schema))
                .environment(Map.of("KANBAN_STATE_DIR", state("observer")))
                .patience(Command.PATIENCE)
                .openOrCreate();
    }

    @AfterEach
    void closeBoard() {
        board.close();
    }

    @Test
    void everyTaskGetsOneResultThoughAHostIsKilledAndTheServerCrashes() throws IOException {
        board.lanes().set("default", lane -> lane.lease(Duration.ofSeconds(8)).cwd(sandbox.dir()));
        String hold = "[ -e victim ] || { basename \"$KANBAN_STATE_DIR\" >v; mv v victim; sleep 600; }";
        long held = board.tasks()
                .create(NewTask.builder()
                        .shell("echo $KANBAN_TASK >>ran; " + hold)
                        .build())
                .id();
        Map<String, Background> dispatchers = new HashMap<>();
        for (String host : List.of("a", "b", "c")) {
            dispatchers.put(host, on(host, "dispatch", "--workers", "4").start());
        }
        Path victim = sandbox.dir().resolve("victim");
        eventually(() -> board.stats().dispatchers().size() == 3 && Files.exists(victim));
        assertEquals(
                3,
                on("observer", "status", "--json")
                        .ok()
                        .json()
                        .get("dispatchers")
                        .items()
                        .size());

        // The second half waits behind a gate, so that the faults strike mid-run on a machine of any speed.
        long gate = board.tasks().create(NewTask.titled("gate").build()).id();
        NewTask work = NewTask.builder().shell("echo $KANBAN_TASK >>ran").build();
        board.tasks().createAll(Collections.nCopies(TASKS / 2 - 1, work));
        board.tasks()
                .createAll(Collections.nCopies(
                        TASKS / 2, work.toBuilder().after(gate).build()));
        eventually(() -> done() >= 300);
        dispatchers.remove(Files.readString(victim).strip()).kill();
        board.claims()
                .complete(board.claims().claimTask(gate, ClaimRequest.any()).ref(), null);
        eventually(() -> done() >= 700);
        cluster.crashServer();
        cluster.startServer();
        eventually(() -> done() == TASKS + 1);

        assertEquals(
                List.of(TASKS + " " + TASKS),
                query(
                        "SELECT count(*) || ' ' || count(DISTINCT task_id) FROM runs WHERE outcome = 'completed' AND dispatched = 1"));
        assertEquals(
                List.of(Integer.toString(TASKS + 1)), query("SELECT count(*) FROM events WHERE kind = 'completed'"));
        assertEquals(
                List.of("3"),
                query("SELECT count(DISTINCT host_id) FROM runs WHERE outcome = 'completed' AND dispatched = 1"));
        assertEquals(
                TASKS,
                Set.copyOf(Files.readAllLines(sandbox.dir().resolve("ran"))).size());
        assertEquals("expired", board.tasks().runs(held).get(0).outcome().orElseThrow());
        on("observer", "doctor").ok();
        for (Background dispatcher : dispatchers.values()) {
            assertNoPassword(
                    dispatcher.signal("TERM").finish().expect(0).toString().replace(cluster.url(schema), ""));
        }
    }

    @Test
    void aDetachedDispatcherKeepsThePasswordOutOfSightAndItsTasksOnItsHost() throws IOException {
        String script =
                "echo on the first host; env >%1$s/env; touch %1$s/started; until [ -e %1$s/go ]; do sleep 0.1; done;"
                        + " kanban block 'a question'";
        long id = board.tasks()
                .create(NewTask.builder()
                        .workspace("scratch")
                        .shell(script.formatted(sandbox.dir()))
                        .build())
                .id();
        Result detached = sandbox.kanban("dispatch", "--detach", "--verbose", "--board", cluster.url(schema))
                .env("KANBAN_STATE_DIR", state("a"))
                .env("PGPASSWORD", cluster.password())
                .ok();
        eventually(() -> Files.exists(sandbox.dir().resolve("started")));
        ProcessHandle dispatcher =
                ProcessHandle.of(Long.parseLong(detached.text())).orElseThrow();
        List<String> commandLines = Stream.concat(Stream.of(dispatcher), dispatcher.descendants())
                .flatMap(process -> process.info().commandLine().stream())
                .toList();
        assertTrue(commandLines.stream().anyMatch(line -> line.contains("a question")), commandLines.toString());
        assertNoPassword(commandLines + detached.out() + detached.err());
        sandbox.write("go", "");
        on("a", "stop").ok();
        eventually(() -> !board.tasks().runs(id).get(0).holding());
        assertEquals(TaskStatus.BLOCKED, board.tasks().get(id).status());

        Result logs = on("b", "logs", Long.toString(id)).ok();
        assertTrue(logs.out().startsWith("on the first host"), logs.toString());
        assertTrue(logs.err().contains(board.tasks().runs(id).get(0).host()), logs.toString());
        board.tasks().unblock(List.of(id), null);
        on("b", "dispatch", "--until-idle").ok();
        assertEquals(1, board.tasks().runs(id).size());
        assertTrue(on("b", "why", Long.toString(id)).ok().out().contains("holds its workspace"));

        assertNoPassword(query("SELECT e::text FROM events e UNION ALL SELECT r::text FROM runs r")
                .toString());
        assertNoPassword(Files.readString(sandbox.dir().resolve("env")));
        try (Stream<Path> files = Files.walk(Path.of(state("a")))) {
            for (Path file : files.filter(Files::isRegularFile)
                    .filter(file -> !file.endsWith("passfile"))
                    .toList()) {
                assertNoPassword(file + ": " + new String(Files.readAllBytes(file), StandardCharsets.ISO_8859_1));
            }
        }
    }

    private Command on(String host, String... arguments) {
        return sandbox.kanban(arguments)
                .env("KANBAN_BOARD", cluster.url(schema))
                .env("KANBAN_STATE_DIR", state(host));
    }

    private String state(String host) {
        return sandbox.home().resolve(host).toString();
    }

    private long done() {
        return board.stats().counts().get(TaskStatus.DONE);
    }

    private List<String> query(String sql) {
        return cluster.query("SET search_path = " + schema + "; " + sql);
    }

    private static void assertNoPassword(String text) {
        assertFalse(text.contains(cluster.password()), text);
    }

    private static void eventually(Callable<Boolean> condition) {
        await().atMost(Command.PATIENCE).until(condition);
    }
}
