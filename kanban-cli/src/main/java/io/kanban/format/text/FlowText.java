package io.kanban.format.text;

import io.kanban.Task;
import io.kanban.TaskFlow;
import java.util.ArrayList;
import java.util.List;

/** A few words for a person about a step or a wait. They hold users' text, and are not escaped. */
public final class FlowText {
    private FlowText() {}

    public static String state(TaskFlow.Step step) {
        return step.finishedAt().isPresent() ? "stored" : "begun";
    }

    /** Such as "signal shipped", with the wait's own name after it. */
    public static String subject(TaskFlow.StoredWait wait) {
        return wait.kind()
                + wait.signal().map(name -> " " + name).orElse("")
                + wait.name().map(name -> " (" + name + ")").orElse("");
    }

    /** What a task is suspended for, how many steps it has stored, and its progress. Empty if there is nothing to say. */
    public static String summary(Task task, TaskFlow flow) {
        List<String> parts = new ArrayList<>();
        if (task.suspended()) {
            flow.waits().stream()
                    .filter(wait -> wait.state().equals("pending"))
                    .reduce((earlier, later) -> later)
                    .ifPresent(wait -> parts.add("awaits " + subject(wait)));
        }
        long stored = flow.steps().stream()
                .filter(step -> step.finishedAt().isPresent())
                .count();
        if (stored > 0) {
            parts.add(SafeText.count(stored, "step") + " stored");
        }
        flow.progress().ifPresent(progress -> parts.add(progress.toString()));
        return String.join("; ", parts);
    }
}
