package io.kanban.cli.warm;

import io.kanban.Board;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Serves commands on a scratch board, so that this JVM has loaded and compiled their code before a caller needs it. It
 * sends them through a socket, as the launcher does.
 */
public final class WarmUp {
    /** Enough for the compiler's thresholds, as {@code lib/cold.bash} sets them for a dispatcher. */
    private static final int ROUNDS = 25;

    /** The other commands run in this many of the rounds. */
    private static final int FULL_ROUNDS = 2;

    private static final String STDIN = "{\"title\": \"text\"}\n";
    private static final List<String> WHILE_CLAIMED = List.of(
            "heartbeat ID --token TOKEN",
            "progress 1/2 --task ID --token TOKEN",
            "step one --task ID --token TOKEN -- true",
            "signal ID go",
            "await --signal go --task ID --token TOKEN",
            "spawn text --triage --task ID --token TOKEN",
            "comment ID --file -",
            "context ID",
            "edit ID --priority 1",
            "show ID --json");
    private static final List<String> AFTERWARDS =
            List.of("result ID", "why ID", "logs ID", "list --limit 3", "show ID", "stats", "archive ID");

    private final Path board;
    private final int port;
    private final String secret;

    private WarmUp(Path board) throws IOException {
        this.board = board;
        String[] endpoint = Files.readString(board.resolve(Endpoint.FILE_NAME)).split(" ", -1);
        port = Integer.parseInt(endpoint[2]);
        secret = endpoint[3];
    }

    /** {@code scratch} is a new file board, which nothing else uses. */
    @SuppressWarnings("try") // The server is reached through its endpoint.
    public static void run(Board scratch) throws IOException {
        try (WarmServer server = WarmServer.start(scratch, scratch.location(), Map.of(), "warm-up")) {
            WarmUp client = new WarmUp(Path.of(scratch.location()));
            for (int round = 0; round < ROUNDS && !Thread.currentThread().isInterrupted(); round++) {
                client.workOneTask(round >= ROUNDS - FULL_ROUNDS);
            }
        }
    }

    private void workOneTask(boolean inFull) throws IOException {
        send("create text");
        String[] claim = send("claim").split("[ \n]", -1);
        List<String> lines = new ArrayList<>(inFull ? WHILE_CLAIMED : List.of());
        lines.add("complete ID --token TOKEN");
        lines.addAll(inFull ? AFTERWARDS : List.of());
        for (String line : lines) {
            send(line.replace("ID", claim[0]).replace("TOKEN", claim[1]));
        }
    }

    /** Returns the answer from the text of its first frame on. */
    private String send(String line) throws IOException {
        List<String> words = List.of(line.split(" ", -1));
        List<String> fields = new ArrayList<>(List.of(board.toString(), "", "", "1", "KANBAN_BOARD=" + board));
        fields.add(Integer.toString(words.size()));
        fields.addAll(words);
        fields.addAll(List.of("3", "-", "1", STDIN, ""));
        try (Socket socket = new Socket(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), port)) {
            socket.getOutputStream().write((secret + String.join("\0", fields)).getBytes(StandardCharsets.UTF_8));
            String answer = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            String frames =
                    answer.substring(Endpoint.SECRET_LENGTH + Answer.digits(0).length());
            if (!frames.endsWith("x" + Answer.digits(1) + "0") && !frames.startsWith("r")) {
                throw new IOException("`" + line + "` failed: " + frames);
            }
            return frames.substring(1 + Answer.digits(0).length());
        }
    }
}
