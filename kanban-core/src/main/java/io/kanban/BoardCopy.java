package io.kanban;

import java.util.List;

/** What {@link Kanban#copy} copied and verified. */
public interface BoardCopy {
    /** How many tasks, archived ones too. */
    long tasks();

    /** How many runs. */
    long runs();

    /** How many events. */
    long events();

    /** How many comments. */
    long comments();

    /** How many attachments. */
    long attachments();

    /** How many of this host's log files. */
    long logs();

    /** How many workspaces the source has on this host. They are not copied. */
    long workspacesLeft();

    /** Whether somebody wrote to the source during the copy, which then lacks that change. */
    boolean sourceChanged();

    /**
     * What the source's database has beyond a board's own tables and columns, and the copy therefore lacks, such as
     * {@code table notes} or {@code column tasks.colour}. Empty if nothing was left out.
     */
    default List<String> leftOut() {
        return List.of();
    }
}
