package io.kanban;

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
}
