package io.kanban.it.storage;

import io.kanban.Board;
import io.kanban.Diagnosis;
import io.kanban.Kanban;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;

/** Runs doctor, backup and gc in a loop until its input ends, and prints what each reports. */
public final class Caretaker {
    private Caretaker() {}

    public static void main(String[] arguments) {
        AtomicBoolean running = Churn.untilInputEnds();
        try (Board board =
                Kanban.at(arguments[0]).patience(Duration.ofMinutes(2)).open()) {
            while (running.get()) {
                Diagnosis diagnosis = board.maintenance().doctor();
                diagnosis.problems().stream()
                        .filter(problem -> !problem.level().equals("warning"))
                        .forEach(problem -> Churn.say("alarm " + problem.check() + ": " + problem.message()));
                board.maintenance().backup(Path.of("backup").toAbsolutePath());
                Churn.say("removed " + board.maintenance().gc(Duration.ZERO).tasks());
            }
        }
    }
}
