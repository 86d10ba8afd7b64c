package io.kanban.internal.outbox;

import io.kanban.Board;
import io.kanban.BoardDamagedException;
import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.NotFoundException;
import io.kanban.Outbox;
import io.kanban.internal.engine.tasks.DependencyResolver;
import io.kanban.internal.model.Definition;
import io.kanban.internal.process.Threads;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves rows from the outbox to the board. A row is deleted only after the board has it, and giving the board a row twice
 * changes nothing, so it needs no lock and can be killed at any point.
 */
public final class OutboxRelay {
    private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
    private static final long RETRY_MILLIS = 10_000;
    private static final int MOST_ERROR_CHARS = 250;

    private final OutboxTable table;
    private final Board board;
    private volatile boolean closed;

    public OutboxRelay(OutboxTable table, Board board) {
        this.table = table;
        this.board = board;
    }

    public int pass() {
        int moved = 0;
        long now = System.currentTimeMillis();
        List<OutboxTable.Row> page = table.due("0", now);
        while (!page.isEmpty() && !closed) {
            List<OutboxTable.Row> delivered = deliverTogether(page) ? page : deliverEach(page);
            if (!delivered.isEmpty()) {
                table.remove(delivered);
            }
            moved += delivered.size();
            page = table.due(page.get(page.size() - 1).id(), now);
        }
        return moved;
    }

    public Outbox.Relay start(Duration interval) {
        return new Background(interval);
    }

    /** One commit serves a page of plain tasks. A task with parents could name a later row's key, so it goes alone. */
    private boolean deliverTogether(List<OutboxTable.Row> page) {
        try {
            List<NewTask> tasks = new ArrayList<>();
            for (OutboxTable.Row row : page) {
                OutboxMessage message = decode(row);
                if (message.signal() != null
                        || message.tasks().stream().map(Definition::of).anyMatch(DependencyResolver::hasReferences)) {
                    return false;
                }
                tasks.addAll(message.tasks());
            }
            board.tasks().createAll(tasks);
            return true;
        } catch (InvalidInputException | ConflictException | NotFoundException oneIsRefused) {
            return false;
        }
    }

    private List<OutboxTable.Row> deliverEach(List<OutboxTable.Row> page) {
        List<OutboxTable.Row> delivered = new ArrayList<>();
        for (OutboxTable.Row row : page) {
            try {
                deliver(decode(row));
                delivered.add(row);
            } catch (InvalidInputException | ConflictException | NotFoundException refused) {
                String reason = Checks.storable(String.valueOf(refused.getMessage()), MOST_ERROR_CHARS);
                LOG.warn("The board refused row {} of the outbox: {}", row.id(), reason);
                table.postpone(row, System.currentTimeMillis() + RETRY_MILLIS, reason);
            }
        }
        return delivered;
    }

    private void deliver(OutboxMessage message) {
        OutboxMessage.Signal signal = message.signal();
        if (signal == null) {
            board.tasks().createAll(message.tasks());
        } else {
            board.tasks().signal(board.tasks().get(signal.task()).id(), signal.name(), signal.payload());
        }
    }

    private static OutboxMessage decode(OutboxTable.Row row) {
        try {
            return OutboxMessage.decode(row.content());
        } catch (BoardDamagedException | ClassCastException | ArithmeticException garbled) {
            throw Checks.invalid("its content is not what the outbox writes");
        }
    }

    private final class Background implements Outbox.Relay {
        private final ScheduledExecutorService thread =
                Executors.newSingleThreadScheduledExecutor(Threads.named("outbox"));
        private final AtomicBoolean woken = new AtomicBoolean();
        private boolean failing;

        @SuppressWarnings("FutureReturnValueIgnored") // A pass reports its own failures.
        Background(Duration interval) {
            thread.scheduleWithFixedDelay(this::run, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
        }

        @Override
        public void wake() {
            try {
                if (!woken.getAndSet(true)) {
                    thread.execute(this::run);
                }
            } catch (RejectedExecutionException afterClose) {
                // The row waits for the next relay.
            }
        }

        @Override
        public void close() {
            closed = true;
            thread.shutdown();
            try {
                thread.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
        }

        private void run() {
            woken.set(false);
            try {
                pass();
                failing = false;
            } catch (RuntimeException failed) {
                if (!failing) {
                    LOG.warn("The outbox cannot be relayed for now", failed);
                }
                failing = true;
            }
        }
    }
}
