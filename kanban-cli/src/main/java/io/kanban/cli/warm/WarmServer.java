package io.kanban.cli.warm;

import io.kanban.Board;
import io.kanban.internal.process.Threads;
import io.kanban.internal.spi.BoardInternals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.LoggerFactory;

/**
 * The dispatcher's server for the warm path. It listens on loopback, and gives each launcher its own thread, so that a
 * slow one does not delay the others.
 */
public final class WarmServer implements AutoCloseable {
    /** Bounds the threads and descriptors that clients can take from the dispatcher. */
    static final int MOST_CLIENTS = 256;

    private static final Duration LAST_ANSWERS = Duration.ofSeconds(5);

    private final ServerSocketChannel listener;
    private final Endpoint endpoint;
    private final Runner runner;
    private final Queue<Conversation> open = new ConcurrentLinkedQueue<>();
    private final ExecutorService threads = Executors.newCachedThreadPool(Threads.named("warm"));

    private WarmServer(ServerSocketChannel listener, Endpoint endpoint, Runner runner) {
        this.listener = listener;
        this.endpoint = endpoint;
        this.runner = runner;
    }

    /**
     * Serves a board, whose dispatcher lock the caller holds, to launchers of one build.
     *
     * @param location what the board was opened with, including any password
     * @param environment the variables that it was opened with
     */
    public static WarmServer start(Board board, String location, Map<String, String> environment, String build)
            throws IOException {
        Endpoint endpoint =
                new Endpoint(BoardInternals.of(board).boardLocation().stateDirectory());
        Runner runner = new Runner(board, location, environment);
        ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.INET);
        try {
            listener.bind(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 4096);
            endpoint.publish(build, listener.socket().getLocalPort());
        } catch (IOException failure) {
            listener.close();
            throw failure;
        }
        WarmServer server = new WarmServer(listener, endpoint, runner);
        server.threads.execute(server::acceptAll);
        return server;
    }

    private void acceptAll() {
        while (listener.isOpen()) {
            try {
                admit(new Conversation(listener.accept().socket(), endpoint, runner, threads));
            } catch (IOException closedOrOutOfDescriptors) {
                if (listener.isOpen()) {
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
                }
            }
        }
    }

    private void admit(Conversation newcomer) {
        open.add(newcomer);
        if (open.size() > MOST_CLIENTS) {
            // Drop the oldest client that has not authenticated. That is the new one if all the others have.
            open.stream()
                    .filter(Conversation::closeIfUnauthenticated)
                    .findFirst()
                    .ifPresent(open::remove);
        }
        try {
            threads.execute(() -> converse(newcomer));
        } catch (RejectedExecutionException closing) {
            end(newcomer);
        }
    }

    private void converse(Conversation conversation) {
        try {
            conversation.hold();
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(WarmServer.class).debug("A launcher's connection ended early", failure);
        } finally {
            end(conversation);
        }
    }

    private void end(Conversation conversation) {
        open.remove(conversation);
        conversation.hangUp();
    }

    /**
     * Lets running commands finish, so that a planned stop does not leave a caller unsure whether its write happened.
     */
    @Override
    public void close() {
        endpoint.withdraw();
        try {
            listener.close();
            threads.shutdown();
            open.removeIf(Conversation::closeIfUnauthenticated);
            open.forEach(Conversation::closeIfWaiting);
            threads.awaitTermination(LAST_ANSWERS.toMillis(), TimeUnit.MILLISECONDS);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        } finally {
            open.forEach(this::end);
        }
    }
}
