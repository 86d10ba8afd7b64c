package io.kanban.mcp;

import io.kanban.format.field.RequestArguments;
import java.util.List;
import java.util.function.Function;

/** A tool. Its action gives the reply's text, or throws a {@link io.kanban.KanbanException}. */
record Tool(
        String name,
        Effect effect,
        String description,
        List<ToolParameter> params,
        Function<RequestArguments, String> action) {
    /** What clients are told, so that they know which calls to ask their user about. */
    enum Effect {
        READS,
        ADDS,
        CHANGES
    }
}
