package io.kanban;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A task as it was when it was read. */
public interface Task {
    /** A positive number that grows and is never reused. */
    long id();

    /** The unique name that deduplicates the task; in a batch {@code B} it starts with {@code B/}. */
    Optional<String> key();

    /** One line that says what the task is. */
    String title();

    /** The longer description. */
    Optional<String> body();

    /** The queue that the task is in. */
    String lane();

    /** The task's status. A task that waited only for a start time or a back-off is ready once that has passed. */
    TaskStatus status();

    /** Higher goes first; equal priorities go by id. */
    int priority();

    /** Free tags, for filtering. */
    List<String> labels();

    /** The group of tasks that it was created with. */
    Optional<String> batch();

    /** The kind of job, which a claim must name to get the task. */
    default Optional<String> type() {
        return Optional.empty();
    }

    /** The task's own program and arguments; empty if it has none, though its lane may have one. */
    List<String> command();

    /** The task's own working directory. */
    Optional<String> cwd();

    /**
     * The directory in which the command starts if the task has no workspace: the task's own, else its lane's, else the
     * one that it was created from. A worktree is made from the repository that contains this directory. Empty if the
     * task has no command and names no directory.
     */
    default Optional<String> directory() {
        return cwd();
    }

    /** The worker's input. */
    Optional<String> payload();

    /** The accepted output. */
    Optional<String> result();

    /** The parents that must be done first. */
    List<Long> after();

    /** The parents that must have ended first, in any way. */
    List<Long> afterAny();

    /** The task that spawned this one, if it is a subtask. */
    OptionalLong spawner();

    /** Whether it is {@code todo} because a run of it began a {@link Wait} that is not over. */
    boolean suspended();

    /** How many attempts are used up. */
    int attempts();

    /** How many attempts it may use: its own setting, else its lane's, else 3. */
    int maxAttempts();

    /** The first pause between attempts: its own setting, else its lane's, else a second. */
    Duration backoff();

    /** The longest that an attempt may take: its own setting, else its lane's. */
    Optional<Duration> timeout();

    /** The earliest start. */
    Optional<Instant> notBefore();

    /** Variables added to a dispatched worker's environment: its lane's, with its own over them. */
    Map<String, String> env();

    /** The resources of which a run takes one slot each. */
    List<String> resources();

    /** Whether success leads to review before done, because the task or its lane asks for that. */
    boolean review();

    /** Shell text that the dispatcher runs after the worker, and that must exit 0: its own, else its lane's. */
    Optional<String> verify();

    /** {@code scratch}, {@code worktree}, {@code worktree:REF}, {@code worktree:task:ID} or {@code worktree:parents}. Its own setting, else its lane's. */
    Optional<String> workspace();

    /** Shell text that runs once in a new workspace: its own setting, else its lane's. */
    default Optional<String> setup() {
        return Optional.empty();
    }

    /** The paths that are copied into a new workspace: its own setting, else its lane's. */
    default List<String> copy() {
        return List.of();
    }

    /** Whether what the worker left in its worktree is committed, because the task or its lane asks for that. */
    default boolean commit() {
        return false;
    }

    /** Why the last attempt failed, or why the task is blocked. */
    Optional<String> lastError();

    /** Whether lists hide it. */
    boolean archived();

    /** Grows with every change; see {@link Tasks#editIfVersion}. */
    long version();

    /** When it was created. */
    Instant createdAt();

    /** When it last changed. */
    Instant updatedAt();

    /** When it became final. */
    Optional<Instant> finishedAt();

    /** The task's own settings, without its lane's defaults, and with the key as it is stored. */
    NewTask definition();
}
