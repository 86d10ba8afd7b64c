package io.kanban.contract;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.testing.MovableClock;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class StateMachineTest {
    @Property(tries = 60, seed = "20300101")
    void theBoardFollowsTheModel(@ForAll("histories") List<BoardModel.Step> steps) throws IOException {
        Path directory = Files.createTempDirectory("kanban-model");
        MovableClock clock = new MovableClock();
        try (Board board = Kanban.at(directory.resolve("board")).clock(clock).openOrCreate()) {
            new BoardModel(board, clock).run(steps);
        } finally {
            try (Stream<Path> files = Files.walk(directory)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    @Provide
    Arbitrary<List<BoardModel.Step>> histories() {
        Arbitrary<Integer> choice = Arbitraries.integers().between(0, 209);
        return Combinators.combine(Arbitraries.of(BoardModel.Move.class), choice, choice)
                .as(BoardModel.Step::new)
                .list()
                .ofMinSize(60)
                .ofMaxSize(250);
    }
}
