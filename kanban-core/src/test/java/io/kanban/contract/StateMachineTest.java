package io.kanban.contract;

import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.testing.MemoryFolders;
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
        Path directory = MemoryFolders.create("kanban-model");
        MovableClock clock = new MovableClock();
        try (Board board = Kanban.at(directory.resolve("board")).clock(clock).openOrCreate()) {
            new BoardModel(board, clock).run(steps);
        } finally {
            try (Stream<Path> files = Files.walk(directory)) {
                files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
            }
        }
    }

    /** Few kinds of move on few tasks, so that the sequences which could get round a gate come up often. */
    @Property(tries = 30, seed = "20300102")
    void noUnforcedMovesPassAGate(@ForAll("unforcedHistories") List<BoardModel.Step> steps) throws IOException {
        theBoardFollowsTheModel(steps);
    }

    /** Mostly claims and what a claimer does, so that trees of subtasks grow deep. */
    @Property(tries = 20, seed = "20300103")
    void flowsFollowTheModel(@ForAll("flowHistories") List<BoardModel.Step> steps) throws IOException {
        theBoardFollowsTheModel(steps);
    }

    @Provide
    Arbitrary<List<BoardModel.Step>> flowHistories() {
        Arbitrary<BoardModel.Move> ofAFlow = Arbitraries.of(
                BoardModel.Move.CLAIM,
                BoardModel.Move.CLAIM_BY_ID,
                BoardModel.Move.SPAWN,
                BoardModel.Move.SPAWN_CHILD,
                BoardModel.Move.AWAIT,
                BoardModel.Move.COMPLETE,
                BoardModel.Move.STEP,
                BoardModel.Move.CREATE_CHILD,
                BoardModel.Move.FORCE_RETRY);
        return historiesOf(Arbitraries.oneOf(ofAFlow, Arbitraries.of(BoardModel.Move.class)));
    }

    @Provide
    Arbitrary<List<BoardModel.Step>> unforcedHistories() {
        return historiesOf(Arbitraries.of(
                BoardModel.Move.CREATE_CHILD,
                BoardModel.Move.BLOCK,
                BoardModel.Move.UNBLOCK,
                BoardModel.Move.COMPLETE_UNCLAIMED,
                BoardModel.Move.CLAIM_BY_ID,
                BoardModel.Move.COMPLETE,
                BoardModel.Move.APPROVE,
                BoardModel.Move.CANCEL,
                BoardModel.Move.RETRY,
                BoardModel.Move.LINK));
    }

    @Provide
    Arbitrary<List<BoardModel.Step>> histories() {
        return historiesOf(Arbitraries.of(BoardModel.Move.class));
    }

    private static Arbitrary<List<BoardModel.Step>> historiesOf(Arbitrary<BoardModel.Move> moves) {
        Arbitrary<Integer> choice = Arbitraries.integers().between(0, 209);
        return Combinators.combine(moves, choice, choice)
                .as(BoardModel.Step::new)
                .list()
                .ofMinSize(60)
                .ofMaxSize(250);
    }
}
