package io.kanban.cli.framework;

/** Tells which of a command's streams are terminals, and how large the window is. */
public interface Terminal {
    Terminal NONE = new Fixed(false, false, false, 80, 24);

    boolean onStdin();

    boolean onStdout();

    boolean onStderr();

    /** The window's columns, now. Finding out may start a process, so ask only for a stream on a terminal. */
    int width();

    /** The window's rows, now. */
    int height();

    /** A terminal with given values, which never change. */
    record Fixed(boolean onStdin, boolean onStdout, boolean onStderr, int width, int height) implements Terminal {}
}
