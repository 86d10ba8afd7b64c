package io.kanban.it.commands;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.kanban.Board;
import io.kanban.ClaimRef;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.it.Background;
import io.kanban.it.Result;
import io.kanban.it.Sandbox;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Separate processes, with no dispatcher between them and the board. */
class CommandRacesIT {
    @RegisterExtension
    final Sandbox sandbox = new Sandbox();

    @Test
    void eightClaimersOfOneTaskGiveOneWinner() {
        createTask();

        List<Result> results = eightAtOnce("claim");

        assertEquals(
                List.of(0, 3, 3, 3, 3, 3, 3, 3),
                results.stream().map(Result::exit).sorted().toList(),
                results::toString);
        String[] claim =
                results.stream().map(Result::text).collect(Collectors.joining()).split(" ", -1);
        try (Board board = Kanban.open(sandbox.board())) {
            assertEquals(1, board.tasks().runs(1).size());
            assertEquals(
                    TaskStatus.DONE,
                    board.claims()
                            .complete(ClaimRef.of(Long.parseLong(claim[0]), claim[1]), null)
                            .status());
        }
    }

    @Test
    void eightCreatesWithOneKeyGiveOneBoardAndOneTask() {
        List<Result> results = eightAtOnce("create", "nightly", "--key", "nightly", "--json");

        results.forEach(
                result -> assertEquals(1, result.expect(0).json().get("id").number()));
        assertEquals(
                1,
                results.stream()
                        .filter(result -> result.out().contains("\"created\":true"))
                        .count());
        try (Board board = Kanban.open(sandbox.home().resolve(".kanban"))) {
            assertEquals(1, board.tasks().list(TaskQuery.all()).count());
        }
    }

    @Test
    void aStaleTokenIsRefused() {
        createTask();
        String stale = tokenOf(sandbox.kanban("claim", "--lease", "1ms").ok());
        String current = tokenOf(sandbox.kanban("claim", "--wait", "1m").ok());

        sandbox.kanban("complete", "1", "--token", stale, "--result", "late")
                .run()
                .expect(4);
        sandbox.kanban("complete", "1", "--result", "accepted")
                .env("KANBAN_TOKEN", current)
                .ok();

        try (Board board = Kanban.open(sandbox.board())) {
            assertEquals(Optional.of("accepted"), board.tasks().get(1).result());
            assertEquals(Optional.of("expired"), board.tasks().runs(1).get(0).outcome());
        }
    }

    private void createTask() {
        try (Board board = Kanban.openOrCreate(sandbox.board())) {
            board.tasks()
                    .create(NewTask.titled("contested").backoff(Duration.ZERO).build());
        }
    }

    private List<Result> eightAtOnce(String... arguments) {
        List<Background> started = Stream.generate(
                        () -> sandbox.kanban(arguments).start())
                .limit(8)
                .toList();
        return started.stream().map(Background::finish).toList();
    }

    private static String tokenOf(Result claim) {
        return claim.text().substring(claim.text().indexOf(' ') + 1);
    }
}
