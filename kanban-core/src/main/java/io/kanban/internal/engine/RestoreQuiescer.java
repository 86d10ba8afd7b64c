package io.kanban.internal.engine;

import io.kanban.Lane;
import io.kanban.internal.engine.context.WriteContext;
import io.kanban.internal.engine.runs.RunFinisher;
import io.kanban.internal.maintenance.backup.RestoreEffects;
import io.kanban.internal.model.RunEnd;
import io.kanban.internal.model.RunOutcome;
import io.kanban.internal.model.RunRow;
import io.kanban.internal.store.OpenSettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a restored board safe to use. The runs that the backup shows as open are long over, and its waiting tasks may
 * have been done since the backup was taken.
 */
public final class RestoreQuiescer {
    private RestoreQuiescer() {}

    public static RestoreEffects halt(OpenSettings settings, @Nullable String actor) {
        try (EngineBoard board = (EngineBoard) Boards.open(settings, actor)) {
            List<Long> interrupted = board.engine().write(RestoreQuiescer::interruptRuns);
            List<String> lanes = board.lanes().list().stream().map(Lane::name).toList();
            lanes.forEach(board.lanes()::pause);
            return new RestoreEffects(interrupted, lanes);
        }
    }

    private static List<Long> interruptRuns(WriteContext write) {
        List<Long> interrupted = new ArrayList<>();
        for (RunRow run : write.runs.holding()) {
            if (run.isOpen()) {
                RunFinisher.settle(
                        write,
                        write.lock(run.taskId),
                        run,
                        RunEnd.of(RunOutcome.INTERRUPTED, "the board was restored"));
                interrupted.add(run.taskId);
            }
            run.holding = false;
            write.save(run);
        }
        return interrupted.stream().sorted().toList();
    }
}
