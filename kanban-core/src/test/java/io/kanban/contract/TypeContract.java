package io.kanban.contract;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.ClaimRequest;
import io.kanban.NewTask;
import io.kanban.TaskQuery;
import io.kanban.TaskStatus;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Who gets a task that has a type. */
abstract class TypeContract extends BoardContract {
    private long typed(String type) {
        return create(NewTask.titled("job").type(type));
    }

    private List<Long> claimTypes(String... types) {
        ClaimRequest.Builder request = ClaimRequest.builder();
        List.of(types).forEach(request::type);
        return claims.claimMany(request.build(), 100).stream()
                .map(claim -> claim.task().id())
                .toList();
    }

    @Test
    void aClaimTakesOnlyTheTypesThatItNamesBestFirst() {
        long mail = typed("mail");
        long plain = create("plain");
        long other = typed("command");
        long urgent = create(NewTask.titled("urgent").type("bill").lane("money").priority(1));

        assertEquals(List.of(mail, urgent), ids(TaskQuery.builder().type("mail").type("bill")));
        assertEquals(List.of(urgent, mail), claimTypes("mail", "bill"));
        assertEquals(List.of(plain), claimTypes());
        assertEquals(List.of(), dispatch(1));
        assertTrue(tasks.why(other).message().endsWith("takes type command"));
    }

    @Test
    void aTypedTaskIsDispatchedOnlyForACommandOfItsOwn() {
        board.lanes().set("default", lane -> lane.command(List.of("true")));
        long mail = typed("mail");
        long own = create(command().type("mail"));

        assertEquals(List.of(mail), claimTypes("mail"));
        assertEquals(1, dispatch(5).size());
        assertStatus(TaskStatus.RUNNING, own);
    }

    @Test
    void aClaimByIdChecksTheTypesOnlyIfItNamesSome() {
        long mail = typed("mail");

        assertRefused(
                "not_claimable",
                "has type mail",
                () -> claims.claimTask(mail, ClaimRequest.builder().type("bill").build()));
        assertEquals(mail, claim(mail).task().id());
    }
}
