package io.kanban;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a worker needs to know before it starts on a task. {@code kanban context} prints it. */
public interface TaskBrief {
    /** The task. */
    Task task();

    /** How many parents the task has, of either kind, with the subtasks that count as its parents. */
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

    /** The comments that came with a request for changes, oldest first. They are among {@link #comments} too. */
    List<Comment> changeRequests();

    /** The comments with which a person unblocked the task, oldest first. They are among {@link #comments} too. */
    List<Comment> answers();

    /** The task's counts of subtasks, and its steps, waits, signals and progress. */
    TaskFlow flow();

    /** The last {@code most} of the task's subtasks, with their results, by rising id. */
    Stream<Task> subtasks(int most);
}
