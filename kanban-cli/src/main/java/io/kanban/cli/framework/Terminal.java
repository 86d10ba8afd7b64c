package io.kanban.cli.framework;

/** Which of a command's streams a person is watching. */
public interface Terminal {
    Terminal NONE = new Fixed(false, false, false, 80, 24);

    boolean onStdin();

    boolean onStdout();

    boolean onStderr();

    /** The window's columns, now. Finding out may start a process, so ask only for a stream on a terminal. */
    int width();

    /** The window's rows, now. */
    int height();

    /** A terminal that is described, not probed. */
    record Fixed(boolean onStdin, boolean onStdout, boolean onStderr, int width, int height) implements Terminal {}
}
