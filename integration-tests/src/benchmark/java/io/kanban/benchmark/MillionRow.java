package io.kanban.benchmark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.kanban.Board;
import io.kanban.Claim;
import io.kanban.ClaimRequest;
import io.kanban.CreatedTask;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.DispatchRequest;
import io.kanban.internal.spi.Supervision;
import io.kanban.it.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Whether the cost of an operation grows with the board. */
final class MillionRow {
    private static final List<String> OPERATIONS = List.of("create", "claim", "complete", "stats", "idle pass");
    private static final DispatchRequest ANYTHING = new DispatchRequest(List.of(), null, 4, Set.of());

    private MillionRow() {}

    static List<Figure> measure(Bench bench) throws IOException {
        int count = bench.scale().of(1_000_000);
        List<Figure> figures = new ArrayList<>();
        for (Backlog backlog : Backlog.values()) {
            Samples small = new Samples();
            Samples large = new Samples();
            try (Board smallBoard = fill(bench.sandbox(), backlog, "small", 1000);
                    Board largeBoard = fill(bench.sandbox(), backlog, "large", count)) {
                for (int round = 0; round < bench.scale().of(500); round++) {
                    work(smallBoard, small);
                    work(largeBoard, large);
                }
            }
            String worst = Collections.max(
                    OPERATIONS, Comparator.comparingDouble(name -> large.median(name) / small.median(name)));
            String work = "Beside " + Figure.number(count) + " " + backlog.description()
                    + ", the call that slows most: " + worst;
            figures.add(Figure.atMost(1.5, work, " ms", large.median(worst), "beside 1,000", small.median(worst)));
        }
        return figures;
    }

    private static Board fill(Sandbox sandbox, Backlog backlog, String size, int count) throws IOException {
        String name = backlog + "-" + size;
        Bench.seconds(backlog.importer(sandbox, name, count));
        Board board = Kanban.open(sandbox.dir().resolve(name));
        if (backlog == Backlog.PAUSED) {
            board.lanes().pause("paused");
        }
        return board;
    }

    private static void work(Board board, Samples millis) {
        CreatedTask created = timed(
                millis,
                "create",
                () -> board.tasks().create(NewTask.titled("job").build()));
        Claim claim = timed(
                millis, "claim", () -> board.claims().claim(ClaimRequest.any()).orElseThrow());
        assertEquals(created.id(), claim.task().id());
        timed(millis, "complete", () -> board.claims().complete(claim.ref(), null));
        timed(millis, "stats", board::stats);
        Supervision supervision = BoardInternals.of(board).supervision();
        assertFalse(timed(millis, "idle pass", () -> {
            assertEquals(List.of(), supervision.pass(List.of(), ANYTHING).claimed());
            return supervision.outlook(ANYTHING).claimable();
        }));
    }

    private static <T> T timed(Samples millis, String operation, Supplier<T> action) {
        long start = System.nanoTime();
        T result = action.get();
        millis.add(operation, (System.nanoTime() - start) / 1e6);
        return result;
    }
}
