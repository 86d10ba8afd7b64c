package io.kanban.internal.model;

import io.kanban.InvalidInputException;
import io.kanban.NewTask;
import io.kanban.internal.cron.FiringName;
import io.kanban.internal.text.Checks;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The rules for a schedule's name and for the task that it creates. */
public final class ScheduleDefinition {
    /** Leaves room for the instant in the name of a batch. */
    private static final int MOST_NAME_CHARS = 200;

    private static final List<String> LOAD = List.of("kanban", "schedule", "load", "--");
    private static final Set<DefinitionField> BESIDE_A_FILE =
            Set.of(DefinitionField.TITLE, DefinitionField.ENV, DefinitionField.CWD, DefinitionField.LANE);

    private ScheduleDefinition() {}

    public static String name(String name) {
        Checks.name("schedule", Checks.atMost("schedule", name, MOST_NAME_CHARS));
        if (name.contains("@") || name.contains("/") || name.matches("\\.\\.?")) {
            throw Checks.invalid("a schedule's name cannot hold @ or /, or be . or .., and '" + name + "' does");
        }
        return name;
    }

    /** Checks the task that was given, or makes the one that loads the file. */
    public static NewTask task(@Nullable NewTask given, @Nullable Path file) {
        if (given == null && file == null) {
            throw Checks.invalid("a schedule needs a task or a file");
        }
        Definition task =
                given == null ? new Definition() : Definition.of(given).copy();
        refuseIf(task.batch != null, "a batch", "Each firing is a batch of its own.");
        refuseIf(task.notBefore != null, "a start time", "The schedule says when it starts.");
        refuseIf(
                !task.parents.isEmpty() || task.baseTask().isPresent(),
                "parents",
                "Put tasks that depend on one another in a pipeline file.");
        task.createdFrom = Objects.requireNonNullElse(task.createdFrom, System.getProperty("user.dir"));
        if (file != null) {
            makeLoader(task, file);
        }
        return task.completed().toNewTask();
    }

    /** The file that a task loads, if it is such a task. */
    public static @Nullable Path fileOf(Definition task) {
        return isLoad(task.command) && task.cwd != null
                ? Path.of(task.cwd).resolve(task.command.get(LOAD.size()))
                : null;
    }

    /** The task of one firing. It throws if the additions take the task over a limit. */
    public static NewTask forFiring(NewTask task, String schedule, Instant at, ZoneId zone) {
        return task.toBuilder()
                .batch(FiringName.batch(schedule, at))
                .env(FiringName.AT_VARIABLE, at.toString())
                .env(FiringName.DATE_VARIABLE, at.atZone(zone).toLocalDate().toString())
                .build();
    }

    private static void makeLoader(Definition task, Path file) {
        for (DefinitionField field : DefinitionField.ALL) {
            boolean loadsAlready = field == DefinitionField.COMMAND && isLoad(task.command);
            refuseBesideFile(!BESIDE_A_FILE.contains(field) && !field.hasDefaultIn(task) && !loadsAlready, field);
        }
        refuseBesideFile(task.triage, "triage");
        Path directory = Path.of(Objects.requireNonNullElse(task.cwd, task.createdFrom));
        // A relative path goes on working when the project is moved with its board.
        String path = file.startsWith(directory) && !file.equals(directory)
                ? file.subpath(directory.getNameCount(), file.getNameCount()).toString()
                : file.toString();
        task.cwd = directory.toString();
        task.command = Checks.command(List.of(LOAD.get(0), LOAD.get(1), LOAD.get(2), LOAD.get(3), path));
        task.title = Checks.storable("load " + path, Checks.MAX_LINE_CHARS);
    }

    private static boolean isLoad(List<String> command) {
        return command.size() == LOAD.size() + 1
                && command.subList(0, LOAD.size()).equals(LOAD);
    }

    private static void refuseBesideFile(boolean given, Object field) {
        if (given) {
            throw new InvalidInputException(
                    "invalid_input",
                    "a schedule with a file cannot also set " + field,
                    "Set it in the file. Only env, cwd and lane go with a file.");
        }
    }

    private static void refuseIf(boolean given, String what, String hint) {
        if (given) {
            throw new InvalidInputException("invalid_input", "a schedule's task cannot have " + what, hint);
        }
    }
}
