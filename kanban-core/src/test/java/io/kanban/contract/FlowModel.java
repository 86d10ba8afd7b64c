package io.kanban.contract;

import io.kanban.TaskStatus;
import io.kanban.Wait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** One card's subtasks, steps, waits and signals in {@link BoardModel}, with no counts: each question walks the whole tree. */
final class FlowModel {
    /** The subtasks that the card has not forgotten. */
    final List<ModelCard> subtasks = new ArrayList<>();

    final Map<String, ModelCard> byKey = new HashMap<>();
    final Map<String, String> steps = new HashMap<>();
    final Set<String> stepsOfThisRun = new HashSet<>();

    /** The day on which each signal was sent. */
    final Map<String, Integer> signals = new HashMap<>();

    private final Map<String, Integer> waitsBegun = new HashMap<>();
    private final Map<String, String> answers = new HashMap<>();

    /** The wait that the card is suspended for, or null. Every wait in the model has a name. */
    Wait suspendedFor;

    private String key;
    boolean awaited;
    boolean cancelledWithSpawner;
    boolean succeeded;

    /** Whether a card, or a subtask that it stands for, has a status that passes the test. */
    static boolean standsFor(ModelCard card, Predicate<TaskStatus> test) {
        TaskStatus status = card.status();
        return status == TaskStatus.DONE
                ? card.flow.subtasks.stream().anyMatch(subtask -> !subtask.flow.awaited && standsFor(subtask, test))
                : test.test(status);
    }

    static boolean isOpen(ModelCard card) {
        return standsFor(card, status -> !status.isFinal());
    }

    static boolean isBroken(ModelCard card) {
        return standsFor(card, TaskStatus::isFinal);
    }

    boolean isSuspended(int day) {
        return suspendedFor != null && state(suspendedFor, day).equals("pending");
    }

    String ask(Wait wait, int day) {
        String name = wait.name().orElseThrow();
        waitsBegun.putIfAbsent(name, day);
        if (!answers.containsKey(name) && !state(wait, day).equals("pending")) {
            answers.put(name, state(wait, day));
            subtasks.forEach(subtask -> subtask.flow.awaited |= wait.subtasks());
        }
        return answers.getOrDefault(name, "pending");
    }

    /** Delays and timeouts are shorter than a day. */
    private String state(Wait wait, int day) {
        int began = waitsBegun.get(wait.name().orElseThrow());
        if (wait.subtasks()) {
            return subtasks.stream().anyMatch(FlowModel::isOpen)
                    ? "pending"
                    : subtasks.stream().anyMatch(FlowModel::isBroken) ? "failed" : "ok";
        }
        if (wait.delay().isPresent()) {
            return day > began ? "ok" : "pending";
        }
        Integer sent = signals.get(wait.signal().orElseThrow());
        if (wait.timeout().isPresent() && day > began && (sent == null || sent > began)) {
            return "timed_out";
        }
        return sent == null ? "pending" : "ok";
    }

    boolean anyUnfinishedBelow() {
        return subtasks.stream().anyMatch(subtask -> !subtask.status().isFinal() || subtask.flow.anyUnfinishedBelow());
    }

    /** A level at a time, since cancelling one may skip tasks of the next. */
    static void cancel(List<ModelCard> level) {
        if (level.isEmpty()) {
            return;
        }
        List<ModelCard> unfinished =
                level.stream().filter(card -> !card.status().isFinal()).toList();
        level.forEach(card -> card.flow.cancelledWithSpawner |=
                card.is(TaskStatus.DONE) || (unfinished.contains(card) && !card.is(TaskStatus.TRIAGE)));
        unfinished.forEach(card -> card.become(TaskStatus.CANCELLED));
        cancel(level.stream().flatMap(card -> card.flow.subtasks.stream()).toList());
    }

    void restore() {
        for (ModelCard subtask : subtasks) {
            if (subtask.flow.cancelledWithSpawner) {
                subtask.flow.cancelledWithSpawner = false;
                if (subtask.is(TaskStatus.CANCELLED) && !subtask.archived) {
                    subtask.flow.endIfSucceeded();
                    subtask.become(null);
                }
                subtask.flow.restore();
            }
        }
    }

    void endIfSucceeded() {
        if (succeeded) {
            subtasks.removeIf(subtask -> !isOpen(subtask));
            beginRound();
        }
    }

    /** Adds a subtask, in place of the one with its key that an earlier round left unfinished. */
    void add(String subtaskKey, ModelCard subtask) {
        List<ModelCard> replaced =
                subtasks.stream().filter(old -> subtaskKey.equals(old.flow.key)).toList();
        subtasks.removeAll(replaced);
        subtask.flow.key = subtaskKey;
        byKey.put(subtaskKey, subtask);
        subtasks.add(subtask);
        cancel(replaced);
    }

    void forget() {
        List<ModelCard> old = List.copyOf(subtasks);
        subtasks.clear();
        signals.clear();
        beginRound();
        cancel(old);
    }

    private void beginRound() {
        succeeded = false;
        byKey.clear();
        steps.clear();
        waitsBegun.clear();
        answers.clear();
    }
}
