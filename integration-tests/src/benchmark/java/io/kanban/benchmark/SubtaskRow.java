package io.kanban.benchmark;

import io.kanban.it.Command;
import java.util.List;

/** Whether a subtask costs more when its spawner has more of them. Each is spawned, run and gathered, in a heap of 256 MB. */
final class SubtaskRow {
    private SubtaskRow() {}

    static List<Figure> measure(Bench bench) {
        int few = bench.scale().of(10_000);
        int many = bench.scale().of(100_000);
        return List.of(Figure.atMost(
                1.5,
                "each of " + Figure.number(many) + " subtasks",
                " ms",
                millisEach(bench, many),
                "each of " + Figure.number(few),
                millisEach(bench, few)));
    }

    private static double millisEach(Bench bench, int count) {
        bench.sandbox().write("subtasks.yaml", """
                tasks:
                  spawn:
                    run: |
                      seq %d | kanban spawn --each -- sh -c 'printf x > "$KANBAN_RESULT_FILE"' > /dev/null
                      kanban await --subtasks
                      [ "$(kanban result --subtasks | wc -l)" = %<d ]
                """.formatted(count));
        String board = "board-" + count;
        bench.sandbox().kanban("init", "--board", board).ok();
        Command run = bench.sandbox().kanban("run", "subtasks.yaml", "--board", board, "--workers", "4");
        return 1_000 * Bench.seconds(run.env("KANBAN_JAVA_OPTS", "-Xmx256m")) / count;
    }
}
