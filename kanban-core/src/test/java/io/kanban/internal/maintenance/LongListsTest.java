package io.kanban.internal.maintenance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import io.kanban.internal.model.Definition;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** The limits on a task's lists and on a filter's, and tasks that were stored without them. */
class LongListsTest extends MaintenanceTestBase {
    private static List<String> names(int count) {
        return IntStream.range(0, count).mapToObj(i -> "n" + i).toList();
    }

    private static void assertRefused(String words, Executable call) {
        String message = assertThrows(InvalidInputException.class, call).getMessage();
        assertTrue(message.contains(words), message);
    }

    @Test
    void eachListOfATaskHasALimit() {
        NewTask.Builder full = NewTask.titled("full").labels(names(1_000)).resources(names(1_000));
        names(1_000).forEach(name -> full.env(name, "x"));
        long id = create(full.label("n0").resource("n0").env("n0", "again"));
        assertEquals(names(1_000), board.tasks().get(id).labels());
        assertRefused("1,000 labels", () -> full.label("more"));
        assertRefused("1,000 resources", () -> full.resource("more"));
        assertRefused("1,000 variables", () -> full.env("more", "x"));
        assertRefused("1,000 labels", () -> board.tasks().edit(id, task -> task.label("more")));
        assertEquals(names(1_000), board.tasks().create(full.build()).labels());
    }

    @Test
    void theVariablesTogetherHaveALimit() {
        String large = "x".repeat(1_000_000);
        NewTask.Builder task =
                NewTask.titled("env").env("A", large).env("B", large).env("B", large);
        assertRefused("2 MiB", () -> task.env("C", large));
        long id = create(task.env("A", null).env("C", large));
        assertEquals(List.of("B", "C"), List.copyOf(board.tasks().get(id).env().keySet()));
    }

    @Test
    void aStoredTaskOverTheLimitsOpensRunsAndCanBeEdited() {
        Definition stored = new Definition();
        stored.title = "crowded";
        stored.labels = names(40_000);
        stored.resources = names(1_200);
        stored.env = names(1_200).stream().collect(Collectors.toMap(Function.identity(), name -> "x".repeat(2_000)));
        long id = board.tasks().create(stored.toNewTask()).id();

        board.tasks().edit(id, task -> task.title("renamed").env("n1", "shorter"));
        assertEquals(40_000, board.tasks().get(id).labels().size());
        board.tasks().edit(id, task -> task.labels(names(39_999)));
        assertEquals(names(39_999), board.tasks().get(id).labels());
        assertRefused("1,000 labels", () -> board.tasks().edit(id, task -> task.label("more")));
        assertEquals(TaskStatus.DONE, board.claims().complete(claim(id), null).status());
    }

    @Test
    void aClaimNamesALimitedNumberOfLanes() {
        long id = create(NewTask.titled("wanted").lane("n7"));
        ClaimRequest.Builder request = ClaimRequest.builder();
        names(10_000).forEach(request::lane);
        assertRefused("10,000 lanes", () -> request.lane("more"));
        assertEquals(
                id, board.claims().claim(request.build()).orElseThrow().task().id());
    }

    @Test
    void aFilterHasLimitsThatTheDatabaseCanServe() {
        long id = create(NewTask.titled("wanted").lane("n7").labels(names(500)));
        TaskQuery.Builder filter = TaskQuery.builder();
        names(500).forEach(filter::label);
        names(10_000).forEach(filter::lane);
        assertEquals(
                id, board.tasks().list(filter.build()).findFirst().orElseThrow().id());
        assertRefused("500 labels", () -> filter.label("more"));
        assertRefused("10,000 lanes", () -> filter.lane("more"));
    }
}
