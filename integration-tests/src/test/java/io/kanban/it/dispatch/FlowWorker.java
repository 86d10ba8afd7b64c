package io.kanban.it.dispatch;

import io.kanban.Kanban;
import io.kanban.NewTask;
import io.kanban.Wait;
import io.kanban.WaitAnswer;
import io.kanban.worker.Outcome;
import io.kanban.worker.TaskContext;
import io.kanban.worker.Worker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/** A library worker for {@link FlowProofIT}, which does what that test's script does. It runs until it is killed. */
public final class FlowWorker {
    private FlowWorker() {}

    public static void main(String[] arguments) {
        Worker.on(Kanban.at(System.getenv("KANBAN_BOARD")).open())
                .concurrency(2)
                .lease(Duration.ofSeconds(20))
                .start(FlowWorker::handle);
    }

    private static Outcome handle(TaskContext job) throws IOException {
        if (job.task().spawner().isPresent()) {
            return Outcome.done(job.task().title());
        }
        String receipt = job.step("charge", key -> {
            String line = job.task().id() + " " + job.run().number() + " " + key + "\n";
            Files.writeString(Path.of("charges"), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            return key;
        });
        WaitAnswer shipped = job.await(Wait.forSignal("shipped"));
        if (shipped.isPending()) {
            return Outcome.suspended();
        }
        for (String part : List.of("a", "b")) {
            job.spawn(NewTask.titled(part)
                    .resource("printer")
                    .maxAttempts(1_000)
                    .backoff(Duration.ZERO)
                    .build());
        }
        if (job.await(Wait.forSubtasks()).isPending()) {
            return Outcome.suspended();
        }
        String parts =
                job.subtasks().map(subtask -> subtask.result().orElse("?")).collect(Collectors.joining());
        return Outcome.done(receipt + " " + shipped.payload().orElseThrow() + " " + parts);
    }
}
