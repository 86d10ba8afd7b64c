import io.kanban.Board;
import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Task;
import io.kanban.worker.Outcome;
import io.kanban.worker.Worker;
import java.nio.file.Path;
import java.util.List;

/**
 * Counts the words of some lines in parallel, and then adds the counts up. After {@code mvn package}:
 *
 * <pre>java -cp 'kanban-cli/target/kanban/lib/*' examples/WordCount.java /tmp/word-board</pre>
 */
public final class WordCount {
    private static final List<String> LINES = List.of("one board", "many processes share it", "nothing is lost");

    private WordCount() {}

    public static void main(String[] args) {
        try (Board board = Kanban.openOrCreate(Path.of(args.length > 0 ? args[0] : ".kanban"))) {
            NewTask.Builder sum = NewTask.titled("sum").lane("words");
            for (String line : LINES) {
                Task count = board.tasks()
                        .create(NewTask.titled("count")
                                .lane("words")
                                .payload(line)
                                .build());
                sum.after(count.id());
            }
            long sumId = board.tasks().create(sum.build()).id();

            try (Worker worker =
                    Worker.on(board).lane("words").concurrency(4).start(job -> handle(board, job.task()))) {
                worker.awaitIdle();
            }
            System.out.println(board.tasks().get(sumId).result().orElseThrow() + " words");
        }
    }

    private static Outcome handle(Board board, Task task) {
        if (task.title().equals("count")) {
            return Outcome.done(String.valueOf(task.payload().orElseThrow().split(" ", -1).length));
        }
        int total = 0;
        for (long parent : task.after()) {
            total += Integer.parseInt(board.tasks().get(parent).result().orElseThrow());
        }
        return Outcome.done(String.valueOf(total));
    }
}
