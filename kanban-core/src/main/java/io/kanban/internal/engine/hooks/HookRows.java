package io.kanban.internal.engine.hooks;

import io.kanban.NotFoundException;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.store.hooks.HookDao;
import io.kanban.internal.store.hooks.HookRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and locks the hooks of a board of any format. One of format 1 has none. */
final class HookRows {
    private HookRows() {}

    static List<HookRow> all(ReadContext context) {
        return context.transaction.format() < HookRow.FORMAT
                ? List.of()
                : context.transaction.dao(HookDao.class).all();
    }

    static Optional<HookRow> find(ReadContext context, String name) {
        return context.transaction.format() < HookRow.FORMAT
                ? Optional.empty()
                : context.transaction.dao(HookDao.class).find(name);
    }

    static HookRow get(ReadContext context, String name) {
        return find(context, name)
                .orElseThrow(() -> new NotFoundException(
                        "no_hook", "there is no hook '" + name + "'", "`kanban hook list` shows the hooks."));
    }

    /** Keeps other writers from changing any hook until this write ends. */
    static HookDao lock(WriteContext write) {
        write.transaction.dialect().lock(HookDao.LOCK);
        return write.transaction.dao(HookDao.class);
    }

    /** @param reason null if a person asked for the pause */
    static void pause(WriteContext write, String name, @Nullable String reason) {
        lock(write).pause(name, reason);
        write.event(
                null,
                null,
                "hook_paused",
                reason == null ? Map.of("hook", name) : Map.of("hook", name, "reason", reason));
    }
}
