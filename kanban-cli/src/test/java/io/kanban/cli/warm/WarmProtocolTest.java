package io.kanban.cli.warm;

import static io.kanban.cli.warm.WarmRoute.WENT_COLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskStatus;
import io.kanban.cli.framework.Launcher;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Route;
import io.kanban.internal.store.BoardAddress;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.backend.Stores;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The launcher and the server, each also against a stand-in for the other. */
class WarmProtocolTest extends CommandTest {
    private static final int PORT = 2;
    private static final int CLIENT_SECRET = 3;
    private static final int SERVER_SECRET = 4;

    private final WarmRoute route = new WarmRoute();
    private final List<AutoCloseable> sockets = new CopyOnWriteArrayList<>();
    private FutureTask<String> heard;
    private Path file;
    private String[] endpoint;

    @Override
    protected Route route() {
        return route;
    }

    @BeforeEach
    void neverGoCold() throws IOException {
        shell = shell.withRunner(route::launch);
        file = Path.of(board.location(), "dispatcher.endpoint");
        endpoint = Files.readString(file).strip().split(" ", -1);
    }

    @AfterEach
    void closeSockets() throws Exception {
        for (AutoCloseable socket : sockets) {
            socket.close();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create one",
                "--json create -- cat - --wait --file",
                "claim",
                "heartbeat 9",
                "complete 9",
                "fail 9",
                "release 9",
                "block 9 why",
                "comment 9 text",
                "show 9",
                "list",
                "why 9",
                "context 9",
                "logs 9",
                "result 9",
                "wait 9",
                "await --for 1s --task 9",
                "signal 9 go",
                "edit 9 --priority 1",
                "link 8 9",
                "unlink 8 9",
                "promote 9",
                "unblock 9",
                "approve 9",
                "request-changes 9 why",
                "cancel --lane one",
                "retry 9",
                "archive 9",
                "import -",
                "attach 9 -",
                "complete 9 --result-file -",
                "--board board stats",
                "stats --board=./board"
            })
    void shortCommandsAreServed(String line) {
        assertNotEquals(WENT_COLD, run(line).exit());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "create one --body-file f",
                "create one --payload-file=f",
                "create one --body-file board/board.db",
                "create one --body-file board",
                "create one --env HOME",
                "cancel 1 --wait",
                "logs 1 --follow",
                "approve 1 --merge",
                "import - --format hermes",
                "claim --wait 1s",
                "claim --pid=1",
                "create one --verbose",
                "attach 1 f",
                "show 1 --attachment f",
                "--board create export"
            })
    void commandsThatNeedAProcessOfTheirOwnAreNot(String line) {
        assertEquals(new Result(WENT_COLD, "", ""), run(line));
        assertEquals(0, tasks());
    }

    @Test
    void theServerItselfRefusesALongCommand() throws IOException {
        Socket client = proven();
        client.getOutputStream()
                .write(String.join("\0", "/", "", "", "0", "1", "dispatch", "0", "")
                        .getBytes(UTF_8));

        assertTrue(new String(client.getInputStream().readAllBytes(), UTF_8).endsWith("d000000001-"));
    }

    @Test
    void aZoneThatOnlyTheCallersJvmCouldTellGoesCold() {
        assertEquals(
                WENT_COLD, shell.with("TZ", "CET-1CEST").run("create", "one").exit());
        shell.with("TZ", "Asia/Tokyo").run("create", "one").ok();
    }

    @Test
    void aLargeTaskIsShownCold() {
        board.tasks().create(NewTask.titled("t").body("x".repeat(600_000)).build());
        assertEquals(new Result(WENT_COLD, "", ""), run("show 1"));
    }

    @Test
    void anotherPatienceBuildOrBoardGoesCold() throws IOException {
        assertEquals(
                WENT_COLD,
                shell.with("KANBAN_BUSY_TIMEOUT", "1s").run("create", "one").exit());

        Kanban.openOrCreate(folder.resolve("copy")).close();
        Files.copy(file, folder.resolve("copy").resolve(file.getFileName()));
        assertEquals(new Result(WENT_COLD, "", ""), run("create one --board copy"));

        rewrite(0, "another-build");
        assertEquals(WENT_COLD, run("create one").exit());
        assertEquals(0, tasks());
    }

    @Test
    void theEndpointIsPrivateAndAWrongSecretLearnsNothing() throws IOException {
        assertEquals("rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(file)));

        Socket stranger = connect();
        stranger.getOutputStream().write(endpoint[SERVER_SECRET].getBytes(UTF_8));
        assertEquals(-1, stranger.getInputStream().read());
    }

    @Test
    void onlyLoopbackIsListenedOn() throws IOException {
        String port = ":%04X".formatted(Integer.parseInt(endpoint[PORT]));

        assertEquals(
                List.of("0100007F" + port),
                Files.readAllLines(Path.of("/proc/net/tcp")).stream()
                        .map(line -> line.strip().split(" +", -1))
                        .filter(fields -> fields[1].endsWith(port) && fields[3].equals("0A"))
                        .map(fields -> fields[1])
                        .toList());
    }

    @Test
    void slowClientsHoldNobodyUpAndHalfARequestRunsNothing() throws IOException {
        Socket slow = proven();
        slow.getOutputStream()
                .write(String.join("\0", folder.toString(), "", "", "1", "KANBAN_BOARD=board", "2", "create", "cut sh")
                        .getBytes(UTF_8));
        for (int silent = 0; silent < WarmServer.MOST_CLIENTS + 10; silent++) {
            connect();
        }
        proven().close();

        assertEquals(new Result(0, "1\n", ""), run("create one"));
        slow.shutdownOutput();
        slow.getInputStream().readAllBytes();
        assertEquals(1, tasks());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0123456789abcdef0123456789abcdef000000045"})
    void aServerThatDoesNotProveItselfIsSentNoArgument(String greeting) throws Exception {
        standIn(greeting, false);

        assertEquals(new Result(WENT_COLD, "", ""), run("create confidential"));
        assertEquals("", heard.get());
    }

    @Test
    void aWriteWithoutAnAnswerIsNotRepeated() throws Exception {
        standIn(endpoint[SERVER_SECRET] + "000000045", true);
        Result cutOff = run("create one");
        assertEquals(74, cutOff.exit());
        assertTrue(cutOff.err().contains("look before repeating"), cutOff::err);

        standIn(endpoint[SERVER_SECRET] + "000000001" + "10000000027\n", false);
        Result frozen = run("create one --json");
        assertEquals(74, frozen.exit());
        assertEquals("", frozen.out());
        assertTrue(frozen.err().startsWith("{\"error\":{\"code\":\"outcome_unknown\""), frozen::err);
    }

    @Test
    void aReadWithoutAnAnswerGoesCold() throws Exception {
        standIn(endpoint[SERVER_SECRET] + "000000045" + "1000000008half", true);

        assertEquals(new Result(WENT_COLD, "", ""), run("stats"));
    }

    @Test
    void everyByteOfAnAnswerArrives() throws Exception {
        String text = "\0 żółć\\n%s\0\0" + "00\1\177\\c\n\n";
        ByteArrayOutputStream frames = new ByteArrayOutputStream();
        Answer answer = new Answer(frames);
        answer.add(1, text.getBytes(UTF_8), 0, text.getBytes(UTF_8).length);
        answer.add(2, " notice \n".getBytes(UTF_8), 0, 9);
        answer.end(Answer.Ending.EXIT, "4");
        standIn(endpoint[SERVER_SECRET] + "000000045" + frames.toString(UTF_8), false);

        assertEquals(new Result(4, text, " notice \n"), run("stats"));
    }

    @Test
    void workOnManyTasksGoesColdBeforeItChangesAny() {
        board.tasks()
                .createAll(Collections.nCopies(
                        Launcher.MOST_TASKS + 1, NewTask.titled("t").build()));
        String rows = "{\"title\": \"t\"}\n".repeat(Launcher.MOST_TASKS + 1);

        for (String line : List.of(
                "cancel --lane default",
                "edit --in-lane default --priority 1",
                "archive --lane default",
                "retry --lane default",
                "logs --lane default")) {
            assertEquals(new Result(WENT_COLD, "", ""), run(line), line);
        }
        for (String input : List.of(rows, "tasks: {a: {run: x, matrix: {N: [1, 2]}}}")) {
            assertEquals(new Result(WENT_COLD, "", ""), shell.withStdin(input).run("import", "-"));
        }

        assertEquals(Launcher.MOST_TASKS + 1, tasks());
        assertEquals(TaskStatus.READY, board.tasks().get(1).status());
    }

    @Test
    void aWriteIsAnsweredHoweverMuchItPrints() {
        String body = "x".repeat(1_000_000);
        board.tasks().create(NewTask.titled("t").body(body).build());

        Result cancelled = run("cancel 1 --json");

        assertEquals(0, cancelled.exit());
        assertTrue(cancelled.out().contains(body));
    }

    @Test
    void aWaitEndsWithItsLauncherAndTheirNumberIsLimited() throws IOException {
        board.tasks().create(NewTask.titled("t").build());
        List<Socket> waiting = new ArrayList<>();
        for (int i = 0; i < Runner.MOST_WAITING; i++) {
            Socket client = proven();
            client.getOutputStream()
                    .write(String.join(
                                    "\0",
                                    folder.toString(),
                                    "",
                                    "",
                                    "1",
                                    "KANBAN_BOARD=board",
                                    "2",
                                    "wait",
                                    "1",
                                    "0",
                                    "")
                            .getBytes(UTF_8));
            assertTrue(new String(client.getInputStream().readNBytes(20), UTF_8).endsWith("w000000001-"));
            waiting.add(client);
        }
        assertEquals(WENT_COLD, run("wait 1 --timeout 1ms").exit());
        assertEquals(0, run("why 1").exit());

        waiting.get(0).close();

        await().until(() -> run("wait 1 --timeout 1ms").exit() == 124);
    }

    @Test
    @SuppressWarnings("try") // The server is reached through its endpoint.
    void anUpgradeIsLeftToAJvmWhichTellsTheCaller() throws IOException {
        Path old = folder.resolve("old");
        Stores.open(new OpenSettings(
                                new BoardAddress.Directory(old),
                                true,
                                null,
                                Duration.ofMinutes(1),
                                null,
                                Map.of(),
                                notice -> {})
                        .inFormat(1))
                .close();
        try (Board served = Kanban.at(old).open();
                WarmServer server = WarmServer.start(served, served.location(), Map.of(), WarmRoute.BUILD)) {
            run("create one --board old").ok();

            assertEquals(new Result(WENT_COLD, "", ""), run("signal 1 go --board old"));

            shell.withRunner(route::run)
                    .run("signal", 1, "go", "--board", "old")
                    .ok()
                    .says("upgraded the board");
            run("signal 1 again --board old").ok();
        }
    }

    @Test
    void theWarmUpRunsEachOfItsCommands() throws IOException {
        try (Board scratch = Kanban.openOrCreate(folder.resolve("scratch"))) {
            WarmUp.run(scratch);

            assertEquals(TaskStatus.DONE, scratch.tasks().get(1).status());
        }
    }

    @Test
    void aStoppingServerAnswersWhatItHasBegun() throws Exception {
        Socket client = proven();
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(route::close);
        await().pollInterval(Duration.ofMillis(5)).until(() -> !Files.exists(file));

        client.getOutputStream()
                .write(String.join(
                                "\0",
                                folder.toString(),
                                "",
                                "",
                                "1",
                                "KANBAN_BOARD=board",
                                "2",
                                "create",
                                "late",
                                "0",
                                "")
                        .getBytes(UTF_8));

        assertTrue(new String(client.getInputStream().readAllBytes(), UTF_8).endsWith("x0000000010"));
        stopped.get();
    }

    /** Points the endpoint at a server that sends a fixed text, and notes what it heard after the client's secret. */
    private void standIn(String says, boolean hangsUp) throws IOException {
        ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        sockets.add(listener);
        rewrite(PORT, Integer.toString(listener.getLocalPort()));
        heard = new FutureTask<>(() -> {
            try (Socket client = listener.accept()) {
                client.getInputStream().readNBytes(Endpoint.SECRET_LENGTH);
                client.getOutputStream().write(says.getBytes(UTF_8));
                return hangsUp
                        ? Request.read(client.getInputStream()).directory()
                        : new String(client.getInputStream().readAllBytes(), UTF_8);
            }
        });
        new Thread(heard).start();
    }

    private void rewrite(int field, String value) throws IOException {
        endpoint[field] = value;
        Files.writeString(file, String.join(" ", endpoint) + "\n");
    }

    private Socket connect() throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(endpoint[PORT]));
        sockets.add(socket);
        return socket;
    }

    private Socket proven() throws IOException {
        Socket socket = connect();
        socket.getOutputStream().write(endpoint[CLIENT_SECRET].getBytes(UTF_8));
        assertEquals(
                endpoint[SERVER_SECRET], new String(socket.getInputStream().readNBytes(Endpoint.SECRET_LENGTH), UTF_8));
        return socket;
    }

    private Result run(String line) {
        return kanban((Object[]) line.split(" ", -1));
    }

    private long tasks() {
        return board.stats().counts().values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }
}
