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

    /** How many workspaces this host has for the source. They stay where they are. */
    long workspacesLeft();

    /** Whether somebody wrote to the source during the copy, which then lacks that change. */
    boolean sourceChanged();
}
