package io.kanban;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a worker needs to know before it starts on a task. {@code kanban context} prints it. */
public interface TaskBrief {
    /** The task. */
    Task task();

    /** How many parents the task has, of either kind. */
    int parentCount();

    /** Every parent, with its result, by rising id. The stream reads a page at a time and needs no closing. */
    Stream<Task> parents();

    /** Like {@link #parents()}, but only the last {@code most}. The others are not read. */
    Stream<Task> parents(int most);

    /** The runs that have ended, oldest first. */
    List<Run> earlierRuns();

    /** The last 40 lines that the last of those runs logged. Empty if it completed, or has no log. */
    Optional<String> logTail();

    /** The task's comments, oldest first. */
    List<Comment> comments();

    /** The task's attachments, oldest first. */
    List<Attachment> attachments();
}
