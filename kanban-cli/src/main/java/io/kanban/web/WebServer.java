package io.kanban.web;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Handler;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.kanban.Board;
import io.kanban.BoardUnusableException;
import io.kanban.ConflictException;
import io.kanban.format.time.Zone;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The HTTP server. Closing it ends the requests that are waiting, and leaves the board open. */
public final class WebServer implements AutoCloseable {
    private static final int SPARE_THREADS = 64;

    private final WaitingRequests waiters = new WaitingRequests();
    private final OpenTransfers transfers = new OpenTransfers();
    private final GracefulHandler inFlight = new GracefulHandler(new SmallBodies());
    private final Activity activity;
    private final List<Route> routes;
    private final Javalin javalin;

    private WebServer(Board board, AccessCheck gate, ServerSocketChannel socket, Path directory, Zone zone) {
        activity = new Activity(board);
        Board views = BoardInternals.of(board).forViews();
        routes = Stream.of(
                        TaskRoutes.all(),
                        MoveRoutes.all(),
                        new BatchRoutes(views, waiters).all(),
                        new WorkerRoutes(waiters).all(),
                        FlowRoutes.all(),
                        new OverviewRoutes(views).all(),
                        FileRoutes.all(transfers),
                        new EventRoutes(waiters).all(),
                        BoardRoutes.all(activity),
                        ScheduleRoutes.all(),
                        HookRoutes.all(directory),
                        new PageRoutes(views, activity).all(),
                        Assets.all())
                .flatMap(List::stream)
                .toList();
        javalin = Javalin.create(config -> {
            configure(config, socket);
            config.jetty.modifyServer(server -> server.setHandler(inFlight));
            config.routes.before(gate::check);
            for (Route route : routes) {
                Handler handler =
                        http -> route.action().answer(new Exchange(http, route, board, directory, zone, transfers));
                config.routes.addHttpHandler(HandlerType.findOrCreate(route.method()), route.path(), handler);
                if (route.method().equals("GET") && !route.path().equals(EventRoutes.STREAM)) {
                    // Javalin would otherwise answer 200 without asking, even for a board that is not healthy.
                    config.routes.head(route.path(), handler);
                }
            }
        });
    }

    /**
     * Starts serving the board.
     *
     * @param directory where the commands of tasks that are created here start, unless they say otherwise
     * @param zone the zone of a time without an offset
     */
    public static WebServer start(Board board, ListenAddress address, AccessToken token, Path directory, Zone zone)
            throws IOException {
        ServerSocketChannel socket = listen(address);
        try {
            WebServer server = new WebServer(board, new AccessCheck(address, token), socket, directory, zone);
            server.javalin.start();
            server.activity.start();
            return server;
        } catch (RuntimeException failure) {
            socket.close();
            throw failure;
        }
    }

    /** Binding here gives a plain error for a port in use, where Javalin would log a trace and guess. */
    private static ServerSocketChannel listen(ListenAddress address) throws IOException {
        ServerSocketChannel socket = address.bound() instanceof Inet4Address
                ? ServerSocketChannel.open(StandardProtocolFamily.INET)
                : ServerSocketChannel.open();
        try {
            return socket.setOption(StandardSocketOptions.SO_REUSEADDR, true)
                    .bind(new InetSocketAddress(address.bound(), address.port()), WaitingRequests.MOST);
        } catch (IOException refused) {
            socket.close();
            String message = "cannot listen on " + address.host() + ":" + address.port() + ": " + refused.getMessage();
            if (message.contains("in use")) {
                throw new ConflictException("port_in_use", message, "Choose another with --port; 0 picks a free one.");
            }
            throw new BoardUnusableException("cannot_listen", message, "Choose another --host or --port.");
        }
    }

    private static void configure(JavalinConfig config, ServerSocketChannel socket) {
        config.startup.showJavalinBanner = false;
        config.startup.showOldJavalinVersionWarning = false;
        config.startup.startupWatcherEnabled = false;
        config.http.prefer405over404 = true;
        config.http.compressionStrategy = CompressionStrategy.NONE;
        config.jetty.threadPool = new QueuedThreadPool(WaitingRequests.MOST + OpenTransfers.MOST + SPARE_THREADS, 4);
        config.jetty.addConnector((server, http) -> connector(server, http, socket));
        config.jetty.modifyServer(server -> server.setErrorHandler(HttpErrors::answerUnparsed));
        config.routes.exception(Exception.class, HttpErrors::answer);
        config.routes.exception(HttpResponseException.class, HttpErrors::answer);
    }

    private static ServerConnector connector(Server server, HttpConfiguration http, ServerSocketChannel socket) {
        ServerConnector connector = new ServerConnector(server, new HttpConnectionFactory(http));
        try {
            connector.open(socket);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return connector;
    }

    public int port() {
        return javalin.port();
    }

    List<Route> routes() {
        return routes;
    }

    Activity activity() {
        return activity;
    }

    WaitingRequests waiters() {
        return waiters;
    }

    @Override
    public void close() {
        waiters.close();
        activity.close();
        // The waiters that were just interrupted have yet to write their answers.
        inFlight.shutdown().completeOnTimeout(null, 2, TimeUnit.SECONDS).join();
        javalin.stop();
    }
}
