package io.kanban.cli.warm;

import io.kanban.Board;
import io.kanban.BoardOpener;
import io.kanban.cli.Cli;
import io.kanban.cli.framework.BoardChoice;
import io.kanban.cli.framework.BoardSource;
import io.kanban.cli.framework.Invocation;
import io.kanban.cli.framework.Launcher;
import io.kanban.cli.framework.Terminal;
import io.kanban.cli.framework.WindowSize;
import io.kanban.cli.warm.Answer.Ending;
import io.kanban.internal.process.Processes;
import io.kanban.internal.spi.BoardInternals;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One command while the dispatcher runs it. It stands in for the caller's streams, terminal and process. */
final class ServedCommand implements Launcher, BoardSource, Terminal {
    /** A command that only reads is stopped at its next output after this long. The launcher gives up a little later. */
    private static final long MOST_READING_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Runner runner;
    private final Request request;
    private final Conversation conversation;
    private final Answer answer;
    private final boolean onlyReads;
    private long began = System.nanoTime();
    private Semaphore turn;
    private volatile @Nullable HandedOver handedOver;

    /** Ends a command whose work the launcher takes over. */
    private static final class HandedOver extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final Ending ending;
        private final String text;

        HandedOver(Ending ending, String text) {
            super("the launcher takes over", null, false, false);
            this.ending = ending;
            this.text = text;
        }
    }

    /** It releases {@code turn}, which the caller has acquired. */
    ServedCommand(Runner runner, Request request, Conversation conversation, Answer answer, Semaphore turn) {
        this.runner = runner;
        this.request = request;
        this.conversation = conversation;
        this.answer = answer;
        this.turn = turn;
        onlyReads = request.onlyReads();
    }

    void run(Path directory) throws IOException {
        int exit;
        try {
            exit = Cli.run(new Invocation(
                    request.arguments(),
                    request.environment(),
                    directory,
                    new Stdin(),
                    new Printed(1),
                    new Printed(2),
                    this,
                    this,
                    this));
        } finally {
            turn.release();
        }
        // The command has reported the exception as a failure, which the launcher is not sent.
        HandedOver next = handedOver;
        if (next == null) {
            answer.end(Ending.EXIT, Integer.toString(exit));
        } else {
            answer.end(next.ending, next.text);
        }
    }

    private HandedOver handOver(Ending ending, String text) {
        HandedOver first = handedOver;
        if (first == null) {
            first = new HandedOver(ending, text);
            handedOver = first;
        }
        return first;
    }

    private HandedOver declined() {
        return handOver(Ending.DECLINED, "-");
    }

    @Override
    public void startJvm() {
        throw declined();
    }

    @Override
    public InputStream read(String file) {
        byte[] content = request.inputs().get(file);
        if (content == null) {
            throw handOver(Ending.INPUT, file);
        }
        return new ByteArrayInputStream(content);
    }

    @Override
    public void runStep(String key, boolean passOutputOn) {
        throw handOver(passOutputOn ? Ending.STEP : Ending.QUIET_STEP, key);
    }

    @Override
    public void hold() {
        throw handOver(Ending.HOLD, "-");
    }

    @Override
    public <T> T whileWaiting(Supplier<T> wait) {
        if (!runner.waiting().tryAcquire()) {
            throw declined();
        }
        turn.release();
        turn = runner.waiting();
        WaitWatcher watcher = conversation.watch(answer);
        try {
            return wait.get();
        } finally {
            began = System.nanoTime();
            if (watcher.finish()) {
                handedOver = declined();
            }
        }
    }

    /** An upgrade takes long and has notices for the caller, so a write that needs one is left to a JVM. */
    @Override
    public Board obtain(BoardChoice choice, BoardOpener opener, boolean create) {
        Board board = runner.boardFor(choice, request);
        if (board == null) {
            throw declined();
        }
        return BoardInternals.of(board.actingAs(Processes.userName(request.environment())))
                .beforeUpgrade(this::startJvm);
    }

    @Override
    public void release(Board lent) {
        // It stays open for the dispatcher.
    }

    @Override
    public boolean onStdin() {
        return request.terminals().contains("0");
    }

    @Override
    public boolean onStdout() {
        return request.terminals().contains("1");
    }

    @Override
    public boolean onStderr() {
        return request.terminals().contains("2");
    }

    @Override
    public int width() {
        return window().width();
    }

    @Override
    public int height() {
        return window().height();
    }

    /** Only help and previews ask for a size that the launcher has not sent, and they change nothing. */
    private WindowSize window() {
        return new WindowSize(request.environment(), () -> {
            if (request.window().isEmpty()) {
                throw declined();
            }
            return request.window();
        });
    }

    private final class Stdin extends InputStream {
        private @Nullable InputStream content;

        private InputStream content() {
            if (content == null) {
                content = ServedCommand.this.read("-");
            }
            return content;
        }

        @Override
        public int read() throws IOException {
            return content().read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return content().read(into, offset, length);
        }
    }

    /** Keeps a bounded amount of output. Beyond that a read is left to a JVM, and a write's output is sent as it comes. */
    private final class Printed extends OutputStream {
        private final int descriptor;

        Printed(int descriptor) {
            this.descriptor = descriptor;
        }

        @Override
        public void write(int value) throws IOException {
            write(new byte[] {(byte) value}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (handedOver != null) {
                return;
            }
            answer.add(descriptor, bytes, offset, length);
            if (onlyReads && (answer.isFull() || System.nanoTime() - began > MOST_READING_NANOS)) {
                // The command's last output is written where only a failure to write is expected.
                throw new IOException(declined());
            } else if (answer.isFull()) {
                answer.send();
            }
        }
    }
}
