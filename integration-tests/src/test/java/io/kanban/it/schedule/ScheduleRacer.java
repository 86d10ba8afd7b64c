package io.kanban.it.schedule;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.testing.MovableClock;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;

/** A host for {@link ScheduleProofIT} to kill. It ticks without pause, on a clock that jumps back and forth. */
public final class ScheduleRacer {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private ScheduleRacer() {}

    /** Takes the board, the minute to start at, the usual step in seconds, a seed, and the last minute. It prints each minute reached. */
    public static void main(String[] args) throws IOException {
        MovableClock clock = new MovableClock();
        long second = Long.parseLong(args[1]) * 60;
        int step = Integer.parseInt(args[2]);
        long end = Long.parseLong(args[4]) * 60;
        Random random = new Random(Long.parseLong(args[3]));
        try (Board board = Kanban.at(args[0]).clock(clock).open()) {
            System.out.println("ready");
            if (System.in.read() < 0) {
                return;
            }
            while (true) {
                second = Math.min(end, second + random.nextInt(2 * step));
                // Now and then the clock is set back, by less or by more than the three hours that count as a
                // correction.
                long shown = random.nextInt(8) == 0 ? Math.max(0, second - random.nextInt(6 * 3_600)) : second;
                clock.advance(Duration.between(clock.instant(), START.plusSeconds(shown)));
                BoardInternals.of(board).ticker().tick();
                System.out.println(second / 60);
                if (shown > 0 && random.nextInt(10) == 0) {
                    board.schedules().backfill("s", START.plusSeconds(Math.max(0, shown - 3_600) + 1), clock.instant());
                }
                makeRoom(board);
            }
        }
    }

    /** Ends the firings so far, as a worker would, and returns whether there were any. */
    static boolean makeRoom(Board board) {
        TaskQuery ready = TaskQuery.builder().status(TaskStatus.READY).build();
        boolean any = board.tasks().list(ready).findAny().isPresent();
        board.tasks().cancelAll(ready);
        return any;
    }
}
