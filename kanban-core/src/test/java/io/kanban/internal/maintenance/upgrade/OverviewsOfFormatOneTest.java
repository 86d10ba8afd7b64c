package io.kanban.internal.maintenance.upgrade;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.contract.StoredBoard;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.spi.Overviews;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A board of format 1 has no table of subtasks, so timelines and graphs use other SQL there. */
class OverviewsOfFormatOneTest {
    @ParameterizedTest
    @ValueSource(strings = {"file", "postgres"})
    void areReadWithoutAnUpgrade(String database, @TempDir Path home) throws IOException {
        StoredBoard stored = StoredBoard.of(1, database, home);
        try (Board board = stored.opener().open()) {
            long first = board.tasks()
                    .create(NewTask.titled("first").batch("old-1").build())
                    .id();
            long second = board.tasks()
                    .create(NewTask.titled("second").batch("old-1").after(first).build())
                    .id();
            board.tasks().cancel(List.of(first));
            Overviews overviews = BoardInternals.of(board).overviews();

            List<Overviews.Holder> holders = overviews.holders(second);

            assertEquals(first, holders.get(0).task().id());
            assertEquals(1, holders.get(0).holds());
            assertEquals(holders, overviews.timeline("old-1", 0, 10).causes());
            assertEquals(
                    List.of(new Overviews.Link(Long.toString(first), Long.toString(second), "after")),
                    overviews
                            .graph(TaskQuery.builder().batch("old-1").build(), null)
                            .links());
            assertEquals(
                    List.of(),
                    stored.notices().stream()
                            .filter(line -> line.contains(" to 2"))
                            .toList());
        }
    }
}
