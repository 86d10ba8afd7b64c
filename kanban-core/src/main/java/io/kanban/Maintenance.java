package io.kanban;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * Search, health checks, backups and the removal of old tasks. Every call is safe while others write to the board, in
 * this process or another. Operations that must work on a board that cannot be opened are on {@link BoardOpener}.
 */
public interface Maintenance {
    /** Like {@link #search(String, TaskQuery)}, for the best {@code limit} of all tasks, archived ones too. */
    List<SearchHit> search(String words, int limit);

    /**
     * The tasks that match the filter and contain every word, best first, as of this call. A word also matches longer
     * words that start with it, unless it is in double quotes, which keep a phrase together. Any text is a valid query.
     */
    List<SearchHit> search(String words, TaskQuery filter);

    /** Rebuilds and verifies the search index, and returns how many tasks it holds. */
    long reindex();

    /** Checks everything that can be checked. A problem is a finding, not an exception. */
    Diagnosis doctor();

    /** Like {@link #doctor}, without the checks that read the whole board. It lists those as skipped. */
    Diagnosis quickDoctor();

    /**
     * Writes the board and its attachments to one file, which appears only once it is verified and synced. It replaces
     * an earlier backup of this board, and no other file.
     *
     * @throws BoardDamagedException if the copy does not pass the checks
     * @throws InvalidInputException on PostgreSQL, which has its own tools
     */
    Backup backup(Path file);

    /**
     * Removes the tasks that became final at least this long ago, with their history, logs and attachments, and gives
     * the space back. It keeps a task that another still needs, or that has a workspace.
     */
    Cleanup gc(Duration olderThan);

    /** What {@link #gc} would remove. It changes nothing. */
    Cleanup previewGc(Duration olderThan);

    /**
     * Does all that {@code kanban gc} does: like {@link #gc}, but it first removes those tasks' workspaces on this host,
     * with their worktrees' branches. A workspace with uncommitted or unmerged work stays, and so does its task. Git
     * runs with this process's environment.
     */
    Cleanup fullGc(Duration olderThan);

    /** What {@link #fullGc} would remove. It changes nothing. */
    Cleanup previewFullGc(Duration olderThan);

    /**
     * Like {@link #gc(Duration)}, but it removes only tasks that match the filter, archived or not, and nothing that
     * belongs to no task. A batch stays unless all of it matches. The filter's order, start and limit are not used.
     */
    Cleanup gc(Duration olderThan, TaskQuery filter);

    /** What {@link #gc(Duration, TaskQuery)} would remove. It changes nothing. */
    Cleanup previewGc(Duration olderThan, TaskQuery filter);

    /** Like {@link #gc(Duration, TaskQuery)}, with the workspaces that {@link #fullGc(Duration)} removes. */
    Cleanup fullGc(Duration olderThan, TaskQuery filter);

    /** What {@link #fullGc(Duration, TaskQuery)} would remove. It changes nothing. */
    Cleanup previewFullGc(Duration olderThan, TaskQuery filter);

    /**
     * Writes the database afresh, which leaves no trace of removed text, and returns by how many bytes it shrank.
     * Writers wait until it is done.
     *
     * @throws InvalidInputException on PostgreSQL, which has its own tools
     */
    long compact();

    /**
     * Gives the board the newest format, which earlier releases cannot use. A file board is backed up first. The change
     * is all or nothing, and programs of this release carry on through it. A board that has that format is left alone.
     *
     * @throws ConflictException with the code {@code earlier_release}, while a program of an earlier release can be seen
     *     to have the board open
     */
    Upgrade upgrade();

    /** Like {@link #upgrade}, even if programs of an earlier release have the board open. Their next call fails. */
    Upgrade forceUpgrade();

    /** What {@link #upgrade} would do, and which programs stand in its way. It changes nothing. */
    Upgrade previewUpgrade();
}
