package io.kanban.cli.command.server;

import io.kanban.Board;
import io.kanban.cli.framework.CommandContext;
import io.kanban.cli.framework.Signals;
import io.kanban.cli.framework.Subcommand;
import io.kanban.format.ExitCode;
import io.kanban.format.time.Zone;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.web.AccessToken;
import io.kanban.web.ListenAddress;
import io.kanban.web.WebServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "It prints the address to open, and runs until it is stopped. It runs no tasks: start `kanban dispatch` too.",
            "Whoever has the token can run commands as you. It is KANBAN_SERVE_TOKEN, else a random one that the board keeps in the file serve.token."
        },
        footer = {"kanban serve", "kanban serve --port 0 --json", "kanban serve --allow-host board.example.com"})
public final class ServeCommand extends Subcommand {
    @Option(names = "--port", paramLabel = "N", description = "0 picks a free one. Default: 7411.")
    private int port = 7411;

    @Option(names = "--host", paramLabel = "HOST", description = "The address to listen on. Default: 127.0.0.1.")
    private String host = "127.0.0.1";

    @Option(
            names = "--allow-host",
            paramLabel = "NAME",
            description = "Another name by which clients reach the server, such as a proxy's. Repeatable.")
    private List<String> allowedHosts = new ArrayList<>();

    @Override
    public int run(CommandContext call) throws IOException {
        ListenAddress address = ListenAddress.of(host, port, allowedHosts);
        AccessToken given = AccessToken.fromVariable(call.invocation().variable(AccessToken.VARIABLE));
        Board board = call.boardToWrite();
        AccessToken token = given != null
                ? given
                : AccessToken.keptIn(BoardInternals.of(board).boardLocation().stateDirectory());
        BlockingQueue<Signals.Signal> signals = new LinkedBlockingQueue<>();
        try (WebServer server = WebServer.start(
                board,
                address,
                token,
                call.invocation().directory(),
                Zone.of(call.invocation().environment()))) {
            if (!address.isLoopback()) {
                call.notice("other machines can reach this server, and HTTP does not encrypt the token:"
                        + " put a TLS proxy or an SSH tunnel in front of it");
            }
            // Caught, so that the requests under way get their answers.
            Signals.onEach(signals::add);
            announce(call, address.url(server.port()), token, board);
            return signals.take() == Signals.Signal.INT ? Signals.Signal.INT.exitCode() : ExitCode.OK;
        } catch (InterruptedException stopped) {
            return ExitCode.OK;
        }
    }

    private static void announce(CommandContext call, String url, AccessToken token, Board board) {
        if (call.json()) {
            call.out()
                    .json(out -> out.writeStartObject()
                            .writeStringProperty("url", url)
                            .writeStringProperty("token", token.text())
                            .writeEndObject());
        } else {
            call.notice("serving " + board.location() + " until you press Ctrl-C. Open this address:");
            call.out().line(url + "/?token=" + token.text());
        }
        call.out().flush();
    }
}
