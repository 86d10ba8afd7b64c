package io.kanban.cli.warm;

import static io.kanban.cli.warm.WarmRoute.WENT_COLD;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.cli.testing.CommandTest;
import io.kanban.cli.testing.Result;
import io.kanban.cli.testing.Route;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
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
                "complete 1 --result-file -",
                "claim --wait 1s",
                "claim --pid=1",
                "comment 1 -",
                "create one --verbose",
                "list",
                "attach 1 f",
                "show 1 --attachment f",
                "--board create list"
            })
    void commandsThatNeedAProcessOfTheirOwnAreNot(String line) {
        assertEquals(new Result(WENT_COLD, "", ""), run(line));
        assertEquals(0, tasks());
    }

    @Test
    void theServerItselfRefusesALongCommand() throws IOException {
        Socket client = proven();
        client.getOutputStream()
                .write(String.join("\0", "/", "", "", "0", "1", "dispatch", "").getBytes(UTF_8));

        assertTrue(new String(client.getInputStream().readAllBytes(), UTF_8).endsWith("end declined\n"));
    }

    @Test
    void aZoneThatOnlyTheCallersJvmCouldTellGoesCold() {
        assertEquals(
                WENT_COLD, shell.with("TZ", "CET-1CEST").run("create", "one").exit());
        shell.with("TZ", "Asia/Tokyo").run("create", "one").ok();
    }

    @Test
    void aLargeTaskIsShownCold() {
        board.tasks().create(NewTask.titled("t").body("x".repeat(500_000)).build());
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
    @ValueSource(strings = {"", "0123456789abcdef0123456789abcdef"})
    void aServerThatDoesNotProveItselfIsSentNoArgument(String greeting) throws Exception {
        standIn(greeting, false);

        assertEquals(new Result(WENT_COLD, "", ""), run("create confidential"));
        assertEquals("", heard.get());
    }

    @Test
    void aWriteWithoutAnAnswerIsNotRepeated() throws Exception {
        standIn(endpoint[SERVER_SECRET] + "45\n", true);
        Result cutOff = run("create one");
        assertEquals(74, cutOff.exit());
        assertTrue(cutOff.err().contains("look before repeating"), cutOff::err);

        standIn(endpoint[SERVER_SECRET] + "1\n1 2\n7\n", false);
        Result frozen = run("create one --json");
        assertEquals(74, frozen.exit());
        assertEquals("", frozen.out());
        assertTrue(frozen.err().startsWith("{\"error\":{\"code\":\"outcome_unknown\""), frozen::err);
    }

    @Test
    void aReadWithoutAnAnswerGoesCold() throws Exception {
        standIn(endpoint[SERVER_SECRET] + "45\n1 4\nhalf", true);

        assertEquals(new Result(WENT_COLD, "", ""), run("stats"));
    }

    @Test
    void everyByteOfAnAnswerArrives() throws Exception {
        Answer answer = new Answer();
        answer.stream(1).write("\0 żółć\\n%s\0\0\n\n".getBytes(UTF_8));
        answer.stream(2).write(" notice \n".getBytes(UTF_8));
        standIn(endpoint[SERVER_SECRET] + "45\n" + new String(answer.exit(4), UTF_8), false);

        assertEquals(new Result(4, "\0 żółć\\n%s\0\0\n\n", " notice \n"), run("stats"));
    }

    @Test
    void aStoppingServerAnswersWhatItHasBegun() throws Exception {
        Socket client = proven();
        CompletableFuture<Void> stopped = CompletableFuture.runAsync(route::close);
        await().pollInterval(Duration.ofMillis(5)).until(() -> !Files.exists(file));

        client.getOutputStream()
                .write(String.join(
                                "\0", folder.toString(), "", "", "1", "KANBAN_BOARD=board", "2", "create", "late", "")
                        .getBytes(UTF_8));

        assertTrue(new String(client.getInputStream().readAllBytes(), UTF_8).endsWith("end 0\n"));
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
