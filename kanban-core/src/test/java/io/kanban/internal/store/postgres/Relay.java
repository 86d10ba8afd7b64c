package io.kanban.internal.store.postgres;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;

/** The network between a board and the test's own server, with faults on demand. */
final class Relay implements AutoCloseable {
    private final int serverPort;
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final List<Link> links = new CopyOnWriteArrayList<>();
    private final AtomicReference<String> fatalText = new AtomicReference<>();

    private final AtomicInteger messagesLeft = new AtomicInteger();

    Relay(int serverPort) throws IOException {
        this.serverPort = serverPort;
        start(() -> {
            while (!listener.isClosed()) {
                links.add(new Link(listener.accept()));
            }
            return null;
        });
    }

    String through(String url) {
        return url.replace(":" + serverPort + "/", ":" + listener.getLocalPort() + "/");
    }

    /** From now on, the open connections' answers are not taken from the server. */
    void holdAnswers() {
        links.forEach(link -> link.holding = true);
    }

    /** Ends the open connections as their client sees them. The server is not told. */
    void cutClients() throws IOException {
        for (Link link : links) {
            link.cut = true;
            link.holding = true;
            link.client.close();
        }
    }

    /** Ends, once, the connection whose client next sends this text. */
    void cutAt(String text) {
        fatalText.set(text);
    }

    /** Passes so many more messages to the server, then ends the connection of the last one before it is answered. */
    void cutAfter(int messages) {
        messagesLeft.set(messages);
    }

    boolean hasCutAfterMessages() {
        return messagesLeft.get() <= 0;
    }

    boolean hasCut() {
        return fatalText.get() == null;
    }

    void refuseNewConnections() throws IOException {
        listener.close();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Link link : links) {
            link.released.countDown();
            link.client.close();
            link.server.close();
        }
    }

    private static void start(Callable<?> work) {
        Thread thread = new Thread(new FutureTask<>(work), "relay");
        thread.setDaemon(true);
        thread.start();
    }

    private final class Link {
        final Socket client;
        final Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        final CountDownLatch released = new CountDownLatch(1);
        volatile boolean holding;
        volatile boolean cut;

        Link(Socket client) throws IOException {
            this.client = client;
            start(() -> pump(client, server));
            start(() -> pump(server, client));
        }

        private Void pump(Socket from, Socket to) throws IOException, InterruptedException {
            byte[] buffer = new byte[8192];
            to.setTcpNoDelay(true);
            for (int count; (count = from.getInputStream().read(buffer)) > 0; ) {
                if (holding && from == server) {
                    released.await();
                }
                String fatal = fatalText.get();
                if (fatal != null
                        && new String(buffer, 0, count, StandardCharsets.ISO_8859_1).contains(fatal)
                        && fatalText.compareAndSet(fatal, null)) {
                    from.close();
                    break;
                }
                boolean last = from == client && messagesLeft.decrementAndGet() == 0;
                if (last) {
                    from.close();
                }
                to.getOutputStream().write(buffer, 0, count);
                if (last) {
                    break;
                }
            }
            if (!cut) {
                to.close();
            }
            return null;
        }
    }
}
