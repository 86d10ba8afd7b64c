package io.kanban.dispatch;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.kanban.Board;
import io.kanban.Claims;
import io.kanban.Events;
import io.kanban.InvalidInputException;
import io.kanban.Kanban;
import io.kanban.Lanes;
import io.kanban.Maintenance;
import io.kanban.NewTask;
import io.kanban.Stats;
import io.kanban.TaskStatus;
import io.kanban.Tasks;
import io.kanban.internal.spi.MaintenanceInternals;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever takes a board takes a proxy or a wrapper of one. */
class WrappedBoardTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path directory;

    @Test
    void aProxyThatAlsoProxiesTheFacetsServes() {
        assertServes(board -> proxy(Board.class, board));
    }

    @Test
    void aWrapperWithOnlyTheMethodsOfReleaseOneServes() {
        assertServes(Wrapper::new);
    }

    @Test
    void aWrapperThatHidesItsBoardIsToldWhatToAdd() {
        try (Board board = Kanban.openOrCreate(directory)) {
            Board hiding = new Wrapper(proxy(Board.class, board));
            InvalidInputException refusal = assertThrows(
                    InvalidInputException.class, () -> Worker.on(hiding).start(job -> Outcome.done()));
            assertTrue(refusal.hint().orElseThrow().contains("internals()"));
        }
    }

    private void assertServes(UnaryOperator<Board> wrap) {
        try (Board board = wrap.apply(Kanban.openOrCreate(directory.resolve("board")));
                Board copy = wrap.apply(Kanban.openOrCreate(directory.resolve("copy")))) {
            board.tasks().create(NewTask.titled("handled").build());
            board.tasks().create(NewTask.builder().shell("true").cwd(directory).build());
            assertEquals(1, MaintenanceInternals.of(board).startDirectories().size());
            assertEquals(2, Kanban.copy(board, copy).tasks());
            Dispatcher dispatcher = Dispatcher.on(board).start();
            Worker worker = Worker.on(board).start(job -> Outcome.done());
            try (dispatcher;
                    worker) {
                await().atMost(PATIENCE).until(() -> board.stats().counts().get(TaskStatus.DONE) == 2);
            }
        }
    }

    private static <T> T proxy(Class<T> type, Object target) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (self, method, args) -> {
            Object result = method.invoke(target, args);
            boolean facet = type == Board.class && method.getReturnType().isInterface();
            return facet ? proxy(method.getReturnType(), result) : result;
        }));
    }

    private record Wrapper(Board board) implements Board {
        @Override
        public Tasks tasks() {
            return board.tasks();
        }

        @Override
        public Claims claims() {
            return board.claims();
        }

        @Override
        public Lanes lanes() {
            return board.lanes();
        }

        @Override
        public Events events() {
            return board.events();
        }

        @Override
        public Maintenance maintenance() {
            return board.maintenance();
        }

        @Override
        public Stats stats() {
            return board.stats();
        }

        @Override
        public String location() {
            return board.location();
        }

        @Override
        public Board actingAs(String actor) {
            return new Wrapper(board.actingAs(actor));
        }

        @Override
        public void close() {
            board.close();
        }
    }
}
