package io.kanban;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A null where the API allows none is refused by name. */
class NullArgumentTest {
    @TempDir
    Path directory;

    @Test
    void everyMethodNamesItsNullArgument() throws Exception {
        List<String> faults = new ArrayList<>();
        try (Board board = Kanban.openOrCreate(directory)) {
            Map<Class<?>, Object> api = new HashMap<>();
            api.put(Kanban.class, null);
            api.put(BoardOpener.class, Kanban.at(directory));
            api.put(Board.class, board);
            api.put(Tasks.class, board.tasks());
            api.put(Claims.class, board.claims());
            api.put(Lanes.class, board.lanes());
            api.put(Events.class, board.events());
            api.put(Hooks.class, board.hooks());
            api.put(ClaimRef.class, ClaimRef.forced(1));
            api.put(Completion.class, Completion.of(ClaimRef.forced(1)));
            api.put(Outcome.class, Outcome.done());
            api.put(Worker.Builder.class, Worker.on(board));
            api.put(Maintenance.class, board.maintenance());
            api.put(NewTask.class, NewTask.titled("task").build());
            api.put(NewTask.Builder.class, NewTask.builder());
            api.put(TaskQuery.Builder.class, TaskQuery.builder());
            api.put(ClaimRequest.Builder.class, ClaimRequest.builder());

            for (Map.Entry<Class<?>, Object> type : api.entrySet()) {
                for (Method method : type.getKey().getMethods()) {
                    if (method.getDeclaringClass() == type.getKey() && needsAnObject(method)) {
                        Throwable thrown = callWithNulls(method, type.getValue());
                        if (!(thrown instanceof InvalidInputException)
                                || !thrown.getMessage().endsWith(" must not be null")) {
                            faults.add(method + ": " + thrown);
                        }
                    }
                }
            }
        }
        assertEquals(List.of(), faults);
    }

    @Test
    void soIsANullInAList() {
        try (Board board = Kanban.openOrCreate(directory)) {
            List<Long> ids = Arrays.asList(1L, null);
            assertTrue(assertThrows(
                            InvalidInputException.class, () -> board.tasks().cancel(ids))
                    .getMessage()
                    .startsWith("ids"));
        }
    }

    private static boolean needsAnObject(Method method) {
        return Arrays.stream(method.getParameters())
                .anyMatch(parameter -> !parameter.getType().isPrimitive()
                        && !parameter.getAnnotatedType().isAnnotationPresent(Nullable.class));
    }

    private static Throwable callWithNulls(Method method, Object target) throws IllegalAccessException {
        Map<Class<?>, Object> primitives = Map.of(int.class, 1, long.class, 1L, boolean.class, true);
        try {
            method.invoke(
                    target,
                    Arrays.stream(method.getParameterTypes())
                            .map(primitives::get)
                            .toArray());
            return new AssertionError("accepted");
        } catch (InvocationTargetException thrown) {
            return thrown.getCause();
        }
    }
}
