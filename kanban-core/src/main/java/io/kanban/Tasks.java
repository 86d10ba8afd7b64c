package io.kanban;

import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Creating, reading and moving tasks. An unknown id throws {@link NotFoundException}, and a move that the task's status
 * does not allow throws {@link ConflictException}. A method that takes several ids changes all of them or none.
 */
public interface Tasks {
    /** Creates a task. If its key exists, that task is returned unchanged. */
    CreatedTask create(NewTask task);

    /** Creates all of the tasks or none. They may name each other's keys as parents, in any order. */
    List<CreatedTask> createAll(List<NewTask> tasks);

    /**
     * Creating and signalling inside your own transaction, on a board in the same PostgreSQL database. The tasks appear,
     * and workers wake, when you commit. While the transaction is open it delays nobody else, except a create with one of
     * its keys. A board of format 1 is upgraded first, which alone takes another connection.
     *
     * @param connection one with auto-commit off
     * @throws InvalidInputException on a file board, for which there is {@link Outbox}
     */
    TransactionalTasks within(Connection connection);

    /** The task with this id. */
    Task get(long id);

    /** The task with this key, or with this id if the text is all digits. */
    Task get(String idOrKey);

    /** Like {@link #get(String)}, but empty if there is no such task. */
    Optional<Task> find(String idOrKey);

    /** Every match. The stream reads a page at a time, holds nothing open and needs no closing. */
    Stream<Task> list(TaskQuery query);

    /** How many tasks match, by status, ignoring the query's limit. Every status is present. */
    Map<TaskStatus, Long> count(TaskQuery query);

    /** Like {@link Board#stats}, for the matches and the lanes that have one. It reads every match, whatever the limit. */
    Stats stats(TaskQuery query);

    /**
     * Changes a task's definition: {@code change} gets a builder that holds the current one, and only the fields that
     * it alters are written. It is called again if somebody else changes one of those meanwhile. Of a running task, only title, body, labels and priority can change.
     */
    Task edit(long id, Consumer<NewTask.Builder> change);

    /** Like {@link #edit}, but a conflict unless the task's {@link Task#version} is still this one. */
    Task editIfVersion(long id, long version, Consumer<NewTask.Builder> change);

    /** Makes {@code child} wait until {@code parent} is done, and returns the child. A cycle is refused. */
    Task link(long parent, long child);

    /** Makes {@code child} wait until {@code parent} has ended in any way, and returns the child. */
    Task linkAny(long parent, long child);

    /** Removes a dependency, and returns the child. */
    Task unlink(long parent, long child);

    /** Lets tasks in triage run. */
    List<Task> promote(List<Long> ids);

    /** Lets blocked tasks run again, with an optional answer that is kept as a comment. */
    List<Task> unblock(List<Long> ids, @Nullable String comment);

    /**
     * Cancels unfinished tasks and their unfinished subtasks, and skips the tasks that depend on them. For a task that
     * has already ended, it only cancels those subtasks, and stops a dispatched worker that is still running.
     */
    List<Task> cancel(List<Long> ids);

    /** Gives failed or cancelled tasks fresh attempts, and restores their skipped descendants. */
    List<Task> retry(List<Long> ids);

    /** Like {@link #retry}, but also reruns done tasks; their unstarted children wait again. */
    List<Task> forceRetry(List<Long> ids);

    /** Like {@link #retry(List)}, with options. */
    List<Task> retry(List<Long> ids, RetryOptions options);

    /** Hides final tasks from lists. */
    List<Task> archive(List<Long> ids);

    /**
     * Cancels the matches that are unfinished.
     *
     * <p>Like the other methods that change all of a query's matches, it works in bounded memory and in many short
     * transactions, and passes over a task that does not allow the change when its turn comes. If it fails part of the
     * way, it throws {@link OutcomeUnknownException}, and can be called again for the rest.
     *
     * @throws NotFoundException if the query names a batch that does not exist
     */
    BulkChange cancelAll(TaskQuery query);

    /** Retries the matches that are failed or cancelled, and if forced those that are done. See {@link #cancelAll}. */
    BulkChange retryAll(TaskQuery query, RetryOptions options);

    /** Archives the matches that have ended. See {@link #cancelAll}. */
    BulkChange archiveAll(TaskQuery query);

    /** Edits each match as {@link #edit} does, but cannot set a key. See {@link #cancelAll}. */
    BulkChange editAll(TaskQuery query, Consumer<NewTask.Builder> change);

    /** Accepts a task in review. */
    Task approve(long id);

    /** Sends a task in review back to run again, using no attempt. The reason is kept as a comment. */
    Task requestChanges(long id, String reason);

    /** Adds a comment. */
    Comment comment(long id, String text);

    /** The task's comments, oldest first. */
    List<Comment> comments(long id);

    /** Stores up to 25 MiB with the task, under a plain file name. An attachment of that name is replaced. */
    Attachment attach(long id, String name, byte[] content);

    /** The task's attachments, oldest first. */
    List<Attachment> attachments(long id);

    /** The bytes of an attachment. */
    byte[] attachmentContent(long id, String name);

    /** The task's runs, oldest first. */
    List<Run> runs(long id);

    /** The ids of the tasks that depend on this one. */
    List<Long> children(long id);

    /**
     * The task's parents, and the subtasks that count as its parents, by rising id. Those are the subtasks, at any depth,
     * that a parent which is done has not awaited. The stream reads a page at a time and needs no closing.
     */
    Stream<Task> parents(long id);

    /** The subtasks that the task has spawned, by rising id. The stream reads a page at a time and needs no closing. */
    Stream<Task> subtasks(long id);

    /** The task's counts of subtasks, and its steps, waits, signals and progress. */
    TaskFlow flow(long id);

    /**
     * Stores a signal with the task, and wakes the task if it waits for it. It may come before the wait.
     *
     * @param payload up to 1 MiB of text for the wait's answer
     * @return false if the task has a signal of this name already, which stays as it is
     */
    boolean signal(long id, String name, @Nullable String payload);

    /** Why the task has its current status, and what it is waiting for. */
    Explanation why(long id);

    /** What a worker needs to know about the task: its parents' results, earlier attempts, comments and attachments. */
    TaskBrief context(long id);

    /** The output of one of {@link #runs}. A run that has no log gives an empty one. */
    RunLog log(Run run);

    /** How the tasks that are not archived went. It reads all of them. */
    Report report();

    /**
     * How the tasks of a batch went, archived ones too.
     *
     * @throws NotFoundException if no task is in the batch
     */
    Report report(String batch);

    /**
     * A batch's counts and verdict.
     *
     * @throws NotFoundException if no task is in the batch
     */
    Batch batch(String name);

    /** Every batch, newest first. The stream counts each batch as it reaches it, and needs no closing. */
    Stream<Batch> batches();

    /** Continues {@link #batches()} after the batch that has this {@link Batch#firstTaskId}. */
    Stream<Batch> batches(long startAfter);

    /**
     * Waits until every matching task has ended or cannot go on without a person. Archived tasks are included. The
     * query must not filter by status.
     *
     * @param timeout null to wait without limit
     * @throws NotFoundException if one of the query's ids, or its batch, does not exist
     */
    WaitResult await(TaskQuery query, @Nullable Duration timeout);
}
