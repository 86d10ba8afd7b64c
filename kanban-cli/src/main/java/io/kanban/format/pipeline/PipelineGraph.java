package io.kanban.format.pipeline;

import io.kanban.ConflictException;
import io.kanban.InvalidInputException;
import io.kanban.NotFoundException;
import io.kanban.format.Suggestions;
import io.kanban.format.field.InputErrors;
import io.kanban.format.field.RowField;
import io.kanban.format.field.Values;
import io.kanban.internal.text.Checks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the names under {@code after} and {@code after_any} refer to. It refuses a cycle, and says where it is. */
final class PipelineGraph {
    private static final int MOST_DEPENDENCIES = 1_000_000;
    private static final int NAMES_SHOWN = 10;
    private static final int MOST_CHECKED_FOR_TYPOS = 100;

    /** One reference. Its task is the entry that has this name or this cell, and null for a task on the board. */
    private record Parent(String name, @Nullable PipelineTask task, boolean mustSucceed, Position at) {
        boolean isWholeTask() {
            return task != null && task.name().equals(name);
        }
    }

    private final Map<String, PipelineTask> tasks = new LinkedHashMap<>();
    private final Map<String, List<Parent>> parents = new HashMap<>();
    private final Map<String, Set<String>> cellKeys = new HashMap<>();
    private final Set<String> onBoard = new HashSet<>();
    private long dependencies;

    PipelineGraph(List<PipelineTask> entries) {
        entries.forEach(task -> tasks.put(task.name(), task));
        for (PipelineTask task : entries) {
            List<Parent> its = new ArrayList<>(0);
            read(task, RowField.AFTER, its);
            read(task, RowField.AFTER_ANY, its);
            parents.put(task.name(), its);
        }
        refuseCycle();
    }

    /** The keys of the task's parents, a matrix written out, and whether each must succeed. */
    Map<String, Boolean> parentKeys(PipelineTask task) {
        Map<String, Boolean> keys = new LinkedHashMap<>();
        for (Parent parent : parentsOf(task.name())) {
            PipelineTask entry = parent.task();
            (entry != null && parent.isWholeTask() ? entry.keys() : Stream.of(parent.name()))
                    .forEach(key -> keys.merge(key, parent.mustSucceed(), Boolean::logicalOr));
        }
        return keys;
    }

    /** Where an error from the board should point. Most such errors are about a parent that is not in the file. */
    Position place(PipelineTask task) {
        return parentsOf(task.name()).stream()
                .filter(parent -> parent.task() == null)
                .map(Parent::at)
                .findFirst()
                .orElse(task.at());
    }

    private List<Parent> parentsOf(String name) {
        return parents.getOrDefault(name, List.of());
    }

    private void read(PipelineTask child, RowField field, List<Parent> into) {
        YamlNode value = child.fields().get(field);
        for (YamlNode item : value == null ? List.<YamlNode>of() : value.asItems()) {
            String text = item.asText("a name under " + field, "Write it like " + field + ": [build, test].")
                    .strip();
            for (String name : names(field, text, item, item == value)) {
                // A default such as `after: setup` is for the other tasks.
                if (name.equals(child.name()) && !child.fields().sets(field)) {
                    continue;
                }
                Parent parent = new Parent(name, owner(name, child, item.at()), field == RowField.AFTER, item.at());
                PipelineTask entry = parent.task();
                long each =
                        entry != null && parent.isWholeTask() ? entry.matrix().size() : 1;
                dependencies += each * child.matrix().size();
                if (dependencies > MOST_DEPENDENCIES) {
                    throw item.at()
                            .error(
                                    "with its matrices written out, the file passes the limit of 1,000,000 dependencies",
                                    "Put one task between the two matrices, like gate: {after: first, run: 'true'}.");
                }
                into.add(parent);
            }
        }
    }

    /** Text outside a list may hold several names, as a cell of a table does. */
    private List<String> names(RowField field, String text, YamlNode item, boolean alone) {
        try {
            return alone && !tasks.containsKey(text) && !text.endsWith("]")
                    ? Values.references(field.toString(), text)
                    : List.of(Checks.reference(field.toString(), text));
        } catch (InvalidInputException e) {
            throw item.at().error(e);
        }
    }

    private @Nullable PipelineTask owner(String name, PipelineTask child, Position at) {
        PipelineTask whole = tasks.get(name);
        if (whole != null) {
            return whole;
        }
        PipelineTask matrix = tasks.get(name.substring(0, Math.max(0, name.indexOf('['))));
        if (matrix == null) {
            refuseTypo(name, child, at);
            return null;
        }
        if (!cellKeys.computeIfAbsent(matrix.name(), unused -> matrix.keys().collect(Collectors.toSet()))
                .contains(name)) {
            throw missing(
                    at,
                    matrix.name() + " has no cell " + InputErrors.quoted(name),
                    "Its first is " + matrix.keys().findFirst().orElseThrow() + ".");
        }
        return matrix;
    }

    /** Any other name is looked for on the board. Names that differ only in their digits are seldom mistakes. */
    private void refuseTypo(String name, PipelineTask child, Position at) {
        if (Checks.isId(name) || onBoard.size() >= MOST_CHECKED_FOR_TYPOS || !onBoard.add(name)) {
            return;
        }
        List<String> others = tasks.keySet().stream()
                .filter(other -> !other.equals(child.name()))
                .toList();
        String near = Suggestions.nearest(name, others);
        if (near != null
                && Math.abs(near.length() - name.length()) <= 2
                && !near.replaceAll("\\d", "").equals(name.replaceAll("\\d", ""))) {
            throw missing(
                    at,
                    "there is no task " + InputErrors.quoted(name) + " in this file; did you mean " + near + "?",
                    "If you mean a task on the board, give its id.");
        }
    }

    private static NotFoundException missing(Position at, String cause, String fix) {
        return new NotFoundException("no_task", at + ": " + cause, at.hint(fix));
    }

    /** A search in depth, on a stack of its own, since a chain may be as long as the file. */
    private void refuseCycle() {
        Set<String> cleared = new HashSet<>();
        Map<String, Iterator<Parent>> open = new HashMap<>();
        Deque<String> path = new ArrayDeque<>();
        for (String root : tasks.keySet()) {
            path.push(root);
            while (!path.isEmpty()) {
                Iterator<Parent> rest = open.computeIfAbsent(
                        path.element(), name -> parentsOf(name).iterator());
                if (!rest.hasNext()) {
                    open.remove(path.element());
                    cleared.add(path.pop());
                    continue;
                }
                Parent parent = rest.next();
                PipelineTask next = parent.task();
                if (next != null && open.containsKey(next.name())) {
                    throw cycle(path, next.name(), parent.at());
                }
                if (next != null && !cleared.contains(next.name())) {
                    path.push(next.name());
                }
            }
        }
    }

    private static ConflictException cycle(Deque<String> path, String first, Position at) {
        List<String> between =
                path.stream().takeWhile(name -> !name.equals(first)).toList();
        List<String> shown = new ArrayList<>(List.of(first));
        shown.addAll(between.subList(0, Math.min(between.size(), NAMES_SHOWN)));
        if (between.size() > NAMES_SHOWN) {
            shown.add("(" + (between.size() - NAMES_SHOWN) + " more)");
        }
        shown.add(first);
        return new ConflictException(
                "cycle",
                at + ": these dependencies would form a cycle: " + String.join(" -> ", shown),
                at.hint("Leave one of them out."));
    }
}
