package io.kanban.internal.engine.overview;

import io.kanban.NotFoundException;
import io.kanban.internal.engine.context.ReadContext;
import io.kanban.internal.store.overview.OutlineQueries;
import io.kanban.internal.store.overview.OutlineRow;
import io.kanban.internal.store.overview.TaskSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The kinds of tasks that are shown as one node when they are many. A fold is named like {@code subtasks:12}. */
enum FoldKind {
    /** Named after their spawner. */
    SUBTASKS,
    /** The subtasks from before their spawner was rerun, named after it. */
    EARLIER,
    /** Named after the first cell. */
    CELLS;

    /** Up to this many tasks are shown one by one. */
    static final int MOST_UNFOLDED = 8;

    private static final Pattern NAME = Pattern.compile("(subtasks|earlier|cells):([0-9]{1,18})");

    String nameFor(long id) {
        return name().toLowerCase(Locale.ROOT) + ":" + id;
    }

    /** @param of the spawner's title, or the matrix's name */
    String titleFor(String of) {
        return switch (this) {
            case SUBTASKS -> "Subtasks of " + of;
            case EARLIER -> "Earlier subtasks of " + of;
            case CELLS -> of;
        };
    }

    static FoldMembers members(ReadContext context, OutlineQueries queries, String fold) {
        Matcher name = NAME.matcher(fold);
        if (name.matches()) {
            FoldKind kind = valueOf(name.group(1).toUpperCase(Locale.ROOT));
            for (OutlineRow task : queries.byIds(List.of(Long.parseLong(name.group(2))))) {
                if (kind == CELLS && task.matrix() != null) {
                    return FoldMembers.cellsWith(context, queries, task);
                }
                if (kind != CELLS && context.transaction.format() >= 2) {
                    return kind == SUBTASKS
                            ? FoldMembers.subtasksOf(context, queries, task.id())
                            : new FoldMembers.Stored(queries, TaskSet.forgottenSubtasksOf(task.id()));
                }
            }
        }
        throw new NotFoundException(
                "no_task", "there is no fold '" + fold + "'", "A graph or a timeline gives the names of its folds.");
    }
}
