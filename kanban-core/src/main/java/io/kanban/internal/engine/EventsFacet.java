package io.kanban.internal.engine;

import io.kanban.Event;
import io.kanban.Events;
import io.kanban.internal.engine.context.ChangeWait;
import io.kanban.internal.engine.context.Engine;
import io.kanban.internal.engine.context.Pages;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.store.dao.EventReader;
import io.kanban.internal.text.Checks;
import io.kanban.internal.text.Required;
import java.time.Duration;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Implements {@link Events}. The board's internals can also be reached through it, for the sake of a wrapper of the
 * board that does not pass {@link io.kanban.Board#internals} on.
 */
final class EventsFacet implements Events, BoardInternals.Source {
    private final Engine engine;
    private final EngineBoard board;

    EventsFacet(EngineBoard board) {
        this.engine = board.engine();
        this.board = board;
    }

    @Override
    public BoardInternals boardInternals() {
        return board;
    }

    @Override
    public Stream<Event> since(long afterId) {
        return Pages.<Event>stream(last -> read(events -> events.pageAfter(last == null ? afterId : last.id())));
    }

    @Override
    public Stream<Event> ofTask(long taskId, long afterId) {
        engine.read(context -> context.task(taskId));
        return Pages.<Event>stream(
                last -> read(events -> events.pageOfTask(taskId, last == null ? afterId : last.id())));
    }

    @Override
    public long latestId() {
        return read(EventReader::latestId);
    }

    @Override
    public boolean awaitAfter(long afterId, Duration timeout) {
        Required.argument("timeout", timeout);
        ChangeWait waiter = new ChangeWait(engine, Checks.notNegative("timeout", timeout));
        while (latestId() <= afterId) {
            if (!waiter.pause()) {
                return false;
            }
        }
        return true;
    }

    private <T> T read(Function<EventReader, T> question) {
        return engine.store().read(transaction -> question.apply(new EventReader(transaction)));
    }
}
