package io.kanban.cli.warm;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import jdk.net.ExtendedSocketOptions;

/**
 * One connection from {@code lib/warm.bash}. The client sends its secret; the server answers with its own, and the
 * seconds to wait for an answer; then come one {@link Request} and one {@link Answer}.
 */
final class Conversation {
    private static final int SILENCE_MILLIS = 30_000;

    private final Socket socket;
    private final Endpoint endpoint;
    private final Runner runner;
    private final AtomicBoolean unauthenticated = new AtomicBoolean(true);
    private final Executor threads;
    private volatile boolean waits;

    Conversation(Socket socket, Endpoint endpoint, Runner runner, Executor threads) {
        this.threads = threads;
        this.socket = socket;
        this.endpoint = endpoint;
        this.runner = runner;
    }

    void hold() throws IOException {
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(SILENCE_MILLIS);
        if (!endpoint.isClientSecret(socket.getInputStream().readNBytes(Endpoint.SECRET_LENGTH))
                || !unauthenticated.getAndSet(false)) {
            return;
        }
        OutputStream out = socket.getOutputStream();
        out.write((endpoint.serverSecret() + Answer.digits(runner.answerLimit().toSeconds()))
                .getBytes(StandardCharsets.US_ASCII));
        runner.answer(Request.read(acknowledgingAtOnce()), this, new Answer(out));
    }

    /** Starts watching over a command that is about to wait on this thread. */
    WaitWatcher watch(Answer answer) {
        WaitWatcher watcher = new WaitWatcher(socket, answer);
        waits = true;
        try {
            threads.execute(watcher);
        } catch (RejectedExecutionException stopping) {
            hangUp();
            watcher.run();
        }
        return watcher;
    }

    /** Closes the connection of a command that waits. Its launcher goes on waiting in a JVM. */
    void closeIfWaiting() {
        if (waits) {
            hangUp();
        }
    }

    /** Acknowledges each packet at once. bash writes a line at a time, and each would wait 40 ms for a delayed ACK. */
    private InputStream acknowledgingAtOnce() throws IOException {
        if (!socket.supportedOptions().contains(ExtendedSocketOptions.TCP_QUICKACK)) {
            return socket.getInputStream();
        }
        return new FilterInputStream(socket.getInputStream()) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                socket.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
                return in.read(bytes, offset, length);
            }
        };
    }

    /** Closes the connection if the client has not authenticated. One that has may already have sent a command. */
    boolean closeIfUnauthenticated() {
        boolean dismissed = unauthenticated.getAndSet(false);
        if (dismissed) {
            hangUp();
        }
        return dismissed;
    }

    void hangUp() {
        try {
            socket.close();
        } catch (IOException alreadyBroken) {
            // Nothing more can be done for this client.
        }
    }
}
