package io.kanban.it.storage;

import io.kanban.Board;
import io.kanban.ClaimRequest;
import io.kanban.Kanban;
import io.kanban.KanbanException;
import io.kanban.NewTask;
import io.kanban.it.Command;
import io.kanban.it.Io;
import io.kanban.it.Sandbox;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * A writer that creates, claims and completes tasks, and prints each write once it is acknowledged. It ends when its
 * input does, or at the first error. Arguments: the board, its own name, the journal mode,
 * and optionally {@code stay-open}.
 */
public final class Churn {
    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);

    private Churn() {}

    static Command command(Sandbox sandbox, String name, String journalMode) {
        return QuickJvm.java(sandbox, Churn.class, sandbox.board().toString(), name, journalMode)
                .env("KANBAN_BUSY_TIMEOUT", "2m");
    }

    public static void main(String[] arguments) {
        AtomicBoolean running = untilInputEnds();
        Random random = new Random(arguments[1].hashCode());
        try {
            for (int round = 0; running.get(); ) {
                // Opening again now and then brings in recovery, and the checkpoint of the last process out.
                try (Board board =
                        Kanban.at(arguments[0]).journalMode(arguments[2]).openOrCreate()) {
                    for (int left = arguments.length > 3 ? Integer.MAX_VALUE : 1 + random.nextInt(100);
                            left > 0 && running.get();
                            left--) {
                        round++;
                        work(board, arguments[1] + "-" + round, random);
                    }
                }
            }
        } catch (KanbanException failure) {
            say("error " + failure.code() + " " + failure.getMessage());
            throw failure;
        }
    }

    /** One system call a line, so that a kill cannot lose a line in a buffer. */
    static void say(String line) {
        try {
            OUT.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException failed) {
            throw new UncheckedIOException(failed);
        }
    }

    static AtomicBoolean untilInputEnds() {
        AtomicBoolean running = new AtomicBoolean(true);
        Thread watcher = new Thread(() -> {
            Io.get(System.in::readAllBytes);
            running.set(false);
        });
        watcher.setDaemon(true);
        watcher.start();
        return running;
    }

    private static void work(Board board, String key, Random random) {
        NewTask.Builder task = NewTask.titled(key).key(key).payload("x".repeat(random.nextInt(10) == 0 ? 9_000 : 20));
        // Some tasks stay unfinished, so that gc has no excuse for them.
        say("created "
                + board.tasks()
                        .create(task.triage(random.nextInt(5) == 0).build())
                        .id() + " " + key);
        // The lease outlasts any test, so no task can rightly be claimed twice.
        board.claims()
                .claim(ClaimRequest.builder().lease(Duration.ofDays(1)).build())
                .ifPresent(claim -> {
                    say("claimed " + claim.task().id() + " " + claim.token());
                    board.claims().complete(claim.ref(), key);
                    say("completed " + claim.task().id() + " " + key);
                });
    }
}
