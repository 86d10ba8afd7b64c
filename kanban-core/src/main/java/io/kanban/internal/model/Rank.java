package io.kanban.internal.model;

/** A task's place in the order of claims. The lesser goes first. */
public record Rank(int priority, long id) implements Comparable<Rank> {
    /** Goes before every task. */
    public static final Rank FIRST = new Rank(Integer.MAX_VALUE, 0);

    public static Rank of(TaskRow task) {
        return new Rank(task.definition.priority, task.id);
    }

    @Override
    public int compareTo(Rank other) {
        return priority != other.priority ? Integer.compare(other.priority, priority) : Long.compare(id, other.id);
    }
}
