package io.kanban.cli.command.admin;

import io.kanban.Board;
import io.kanban.Hook;
import io.kanban.Lane;
import io.kanban.Schedule;
import io.kanban.cli.framework.CommandContext;
import io.kanban.format.text.SafeText;
import io.kanban.internal.spi.BoardInternals;
import io.kanban.internal.text.Checks;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds the names on a board that the completion scripts offer. */
final class BoardNames {
    private static final int MOST = 500;

    /** The user's shell is frozen until the answer comes. */
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private BoardNames() {}

    static List<String> startingWith(CommandContext call, String kind, String prefix) {
        Board board = call.obtain(call.opener().patience(PATIENCE), false);
        Stream<String> all = switch (kind) {
            case "keys" -> BoardInternals.of(board).keysStartingWith(prefix, MOST + 1).stream();
            case "batches" -> BoardInternals.of(board).batchNames();
            case "lanes" -> board.lanes().list().stream().map(Lane::name);
            case "schedules" -> board.schedules().list().stream().map(Schedule::name);
            case "hooks" -> board.hooks().list().stream().map(Hook::name);
            default -> throw Checks.invalid("--list: '" + kind + "' must be keys, batches, lanes, schedules or hooks");
        };
        List<String> names = new ArrayList<>(
                all.filter(name -> name.startsWith(prefix)).limit(MOST + 1).toList());
        if (names.size() > MOST) {
            // A shell inserts what all of its offers share, which may not fit those that were left out.
            names.set(MOST, prefix);
        }
        // A shell lists its offers as they are, so one that could disturb the terminal is left out.
        names.removeIf(name -> !SafeText.line(name).equals(name));
        return names;
    }
}
