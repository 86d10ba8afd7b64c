package io.kanban;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/**
 * What a hook matches, and where its deliveries go. It needs at least one kind, and exactly one of {@link #url},
 * {@link #toLane} and {@link #command}. Only the library implements it.
 */
public interface HookSettings {
    /**
     * Adds a kind of match: {@code done}, {@code failed}, {@code blocked}, {@code review}, {@code cancelled} or
     * {@code skipped} for a task that gets that status; {@code batch-done}, {@code batch-failed} or
     * {@code schedule-skipped}.
     */
    HookSettings on(String kind);

    /** Matches only the tasks of this lane, and the batches that have such a task. */
    HookSettings lane(String lane);

    /** Matches only the tasks with this label, and the batches that have such a task. */
    HookSettings label(String label);

    /** Waits this long after a match, a day at most, and then delivers one {@code digest} of all the matches since. */
    HookSettings gather(Duration window);

    /** Posts each payload to this http or https URL, as Standard Webhooks describes. */
    HookSettings url(String url);

    /** Signs the posts with the secret in this file. The board stores only the path, which is read at each attempt. */
    HookSettings secretFile(Path file);

    /** Puts the deliveries in this lane, for the program's own workers. */
    HookSettings toLane(String lane);

    /** Has a dispatcher run this program for each delivery, with the payload in {@code KANBAN_PAYLOAD_FILE}. */
    HookSettings command(List<String> argv);

    /** The directory in which the deliveries' commands start; by default this process's. */
    HookSettings cwd(Path directory);
}
