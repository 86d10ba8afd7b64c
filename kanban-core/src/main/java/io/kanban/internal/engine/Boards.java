package io.kanban.internal.engine;

import io.kanban.Board;
import io.kanban.internal.store.OpenSettings;
import org.jspecify.annotations.Nullable;

/** Opens boards. */
public final class Boards {
    private Boards() {}

    @SuppressWarnings("DoNotCallSuggester")
    public static Board open(OpenSettings settings, @Nullable String actor) {
        throw new UnsupportedOperationException("no engine yet for " + settings + " as " + actor);
    }
}
