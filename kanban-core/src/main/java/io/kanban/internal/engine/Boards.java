package io.kanban.internal.engine;

import io.kanban.Board;
import io.kanban.BoardCopy;
import io.kanban.internal.engine.arrivals.ArrivalIntake;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.maintenance.relocation.Relocation;
import io.kanban.internal.process.Processes;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.store.OpenSettings;
import io.kanban.internal.store.Store;
import io.kanban.internal.store.backend.Stores;
import org.jspecify.annotations.Nullable;

/** Opens boards. */
public final class Boards {
    private Boards() {}

    public static BoardCopy copy(Board source, Board target) {
        return new BoardCopier(engineOf(source), engineOf(target)).run();
    }

    public static Board open(OpenSettings settings, @Nullable String actor) {
        Store store = Stores.open(settings);
        new Relocation(store, settings.patience(), settings.notices()).onOpen();
        Engine engine = new Engine(
                store, actor != null ? actor : Processes.userName(settings.environment()), settings.clock() != null);
        store.onArrivals(() -> new ArrivalIntake(engine).run());
        return new EngineBoard(engine, settings.patience());
    }

    /** The store under a board that this library opened. */
    public static Store storeOf(Board board) {
        return engineOf(board).store();
    }

    /** The engine of a board that this library opened. */
    public static Engine engineOf(Board board) {
        return ((EngineBoard) BoardInternals.of(board)).engine();
    }
}
